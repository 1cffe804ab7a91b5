#include "harness/routines/match/judges/recall.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"

static bool is_match(const pair_distance *pair, double limit) {
    return !isnan(pair->score) && !((double)pair->nearest >= limit);
}

void count_recall(const match_inputs *inputs, int64_t query, const ranking *list, int64_t slots, double limit,
                  inexactness *seen) {
    int64_t *nearer = allocate(list->size, sizeof *nearer), matches = 0;
    for (int32_t image = 0; image < inputs->image_count; image++) {
        for (int32_t row = 0; row < inputs->images[image].train.rows; row++) {
            if (is_masked(&inputs->images[image], query, row))
                continue;
            const pair_distance pair = candidate_at(inputs, query, image, row).pair;
            matches += is_match(&pair, limit);
            for (int64_t slot = 0; slot < list->size; slot++)
                nearer[slot] += pair.score < list->entries[slot].pair.score;
        }
    }
    for (int64_t slot = 0; slot < list->size; slot++)
        seen->found += is_match(&list->entries[slot].pair, limit) && nearer[slot] < slots;
    seen->wanted += cvp_min(matches, slots);
    free(nearer);
}

#include "harness/routines/match/judges/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

candidate candidate_at(const match_inputs *inputs, int64_t query, int32_t image, int32_t row) {
    const void *descriptor = cvp_row(&inputs->images[image].train, row);
    return (candidate){measure_pair(inputs, query, descriptor), descriptor, inputs->images[image].first_position + row,
                       image, row};
}

ranking ranking_create(const match_inputs *inputs, int64_t capacity) {
    return (ranking){.ties_are_free = inputs->profile == PROFILE_PORTABLE,
                     .row_bytes = cvp_row_bytes(&inputs->query),
                     .entries = allocate(capacity, sizeof(candidate)),
                     .worst = allocate(capacity, sizeof(int64_t)),
                     .positions = allocate(capacity, sizeof(int64_t))};
}

void ranking_free(ranking *list) {
    free(list->entries);
    free(list->worst);
    free(list->positions);
}

static bool truly_precedes(const candidate *a, const candidate *b) {
    return a->pair.score < b->pair.score || (a->pair.score == b->pair.score && a->position < b->position);
}

/* Identical rows get identical sums, however those are rounded, so they tie even where nothing is exact. */
static bool must_precede(const ranking *list, const candidate *a, const candidate *b) {
    if (a->pair.rank_high < b->pair.rank_low)
        return true;
    if (list->ties_are_free || a->position >= b->position || a->pair.score > b->pair.score)
        return false;
    return (a->pair.exact && b->pair.exact) || memcmp(a->descriptor, b->descriptor, (size_t)list->row_bytes) == 0;
}

void ranking_append(ranking *list, const candidate *entry) {
    const int64_t slot = list->size++;
    const candidate *worst = slot > 0 ? &list->entries[list->worst[slot - 1]] : NULL;
    const bool is_worst = !worst || isnan(worst->pair.score) || truly_precedes(worst, entry);
    list->entries[slot] = *entry;
    list->worst[slot] = is_worst ? slot : list->worst[slot - 1];
    list->positions[slot] = entry->position;
}

/* What must precede also truly precedes, so the search ends where no earlier entry is truly worse: on a list in the
 * true order, at once. */
int64_t ranking_find_beaten(const ranking *list, const candidate *rival) {
    for (int64_t slot = list->size - 1; slot >= 0 && truly_precedes(rival, &list->entries[list->worst[slot]]); slot--)
        if (must_precede(list, rival, &list->entries[slot]))
            return slot;
    return -1;
}

static int compare_positions(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static int64_t last_slot_of(const ranking *list, int64_t position) {
    int64_t slot = list->size - 1;
    while (list->entries[slot].position != position)
        slot--;
    return slot;
}

int64_t ranking_seal(ranking *list) {
    qsort(list->positions, (size_t)list->size, sizeof *list->positions, compare_positions);
    for (int64_t i = 1; i < list->size; i++)
        if (list->positions[i] == list->positions[i - 1])
            return last_slot_of(list, list->positions[i]);
    return -1;
}

bool ranking_holds(const ranking *list, int64_t position) {
    return bsearch(&position, list->positions, (size_t)list->size, sizeof position, compare_positions) != NULL;
}

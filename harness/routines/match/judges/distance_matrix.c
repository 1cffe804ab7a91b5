#include "harness/routines/match/judges/distance_matrix.h"

#include <inttypes.h>
#include <math.h>

#include "harness/judges/parts.h"
#include "harness/routines/match/judges/pair_distance.h"

typedef struct matrix_trial {
    const match_inputs *inputs;
    const cvp_mat *got;
} matrix_trial;

static bool judge_image(const matrix_trial *trial, int64_t query, const match_image *image, finding *f) {
    const float *reported = cvp_row(trial->got, query);
    for (int64_t row = 0; row < image->train.rows; row++) {
        const int64_t slot = image->first_position + row;
        if (!is_masked(image, query, row)) {
            const pair_distance pair = measure_pair(trial->inputs, query, cvp_row(&image->train, row));
            if (!judge_pair_distance(&pair, reported[slot], query, slot, f))
                return false;
        } else if (reported[slot] != INFINITY) {
            return finding_object(
                f, HUGE_VAL, 0, "query %" PRId64 ", slot %" PRId64 ": the pair is masked, and holds %.9g, expected inf",
                query, slot, (double)reported[slot]);
        }
    }
    return true;
}

static void judge_queries(const void *context, int64_t begin, int64_t end, finding *f) {
    const matrix_trial *trial = context;
    for (int64_t query = begin; query < end; query++)
        for (int32_t image = 0; image < trial->inputs->image_count; image++)
            if (!judge_image(trial, query, &trial->inputs->images[image], f))
                return;
}

void judge_distance_matrix(const match_inputs *inputs, const cvp_mat *got, finding *f) {
    if (inputs->train_rows == 0)
        return;
    const matrix_trial trial = {inputs, got};
    const double steps = (double)inputs->query.rows * (double)inputs->train_rows * (double)inputs->query.cols;
    judge_in_parts(judge_queries, &trial, inputs->query.rows, steps, f);
}

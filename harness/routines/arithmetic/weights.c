#include "harness/routines/arithmetic/weights.h"

#include "harness/base/random.h"
#include "harness/routines/common/image_fills.h"

typedef enum weights {
    WEIGHTS_UNIT,
    WEIGHTS_FAINT,
    WEIGHTS_HOLES,
    WEIGHTS_SIGNED,
    WEIGHTS_LARGE,
    WEIGHTS_FEATHER,
    WEIGHTS_BINARY
} weights;

const char *const weight_names[] = {"unit", "faint", "holes", "signed", "large", "feather", "binary", NULL};

enum { RUNS_AT_LEAST = 8, LONGEST_RUN = 150 };

static void fill_drawn(const cvp_mat *map, weights kind, uint64_t key) {
    /* Faint weights are as small as the 1e-5 in the divisor. */
    static const double highest[] = {
        [WEIGHTS_UNIT] = 1, [WEIGHTS_FAINT] = 3e-5, [WEIGHTS_HOLES] = 1, [WEIGHTS_SIGNED] = 1, [WEIGHTS_LARGE] = 1e5};
    fill_between(map, kind == WEIGHTS_SIGNED ? -0.25 : 0, highest[kind], key);
    const uint64_t hole_key = random_key(key, "holes");
    for (int64_t i = 0; kind == WEIGHTS_HOLES && i < map->rows * map->cols; i++)
        ((float *)map->data)[i] *= (float)random_below(hole_key, (uint64_t)i, 2);
}

/* Runs of four kinds by turns. A feather's are 0, random, 1 and a half, and the other weight makes the sum exactly 1.
 */
static void fill_runs(float *first, float *second, int64_t count, weights kind, uint64_t key) {
    const int64_t length = cvp_min(cvp_ceil_div(count, RUNS_AT_LEAST), LONGEST_RUN);
    for (int64_t start = 0, run = random_below(key, (uint64_t)count, 4); start < count; start += length, run++) {
        for (int64_t i = start; i < cvp_min(start + length, count); i++) {
            const float feather[] = {0, (float)random_unit(key, (uint64_t)i), 1, 0.5F};
            first[i] = kind == WEIGHTS_FEATHER ? feather[run % 4] : (float)(run % 2);
            second[i] = kind == WEIGHTS_FEATHER ? 1 - first[i] : (float)(run % 4 > 1);
        }
    }
}

cvp_status add_weights(problem *p) {
    const weights kind = (weights)case_integer(&p->c, "weights");
    const uint64_t key = case_data_key(&p->c);
    const cvp_mat shape = shape_of(case_integer(&p->c, "rows"), case_integer(&p->c, "cols"), 1, CVP_F32);
    cvp_mat first, second;
    CVP_TRY(problem_add(p, "src_weight", ROLE_INPUT, shape, &first));
    CVP_TRY(problem_add(p, "other_weight", ROLE_INPUT, shape, &second));
    if (kind >= WEIGHTS_FEATHER) {
        fill_runs(first.data, second.data, shape.rows * shape.cols, kind, random_key(key, "weights"));
    } else {
        fill_drawn(&first, kind, random_key(key, "src_weight"));
        fill_drawn(&second, kind, random_key(key, "other_weight"));
    }
    return cvp_ok();
}

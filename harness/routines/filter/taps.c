#include "harness/routines/filter/taps.h"

#include <math.h>

#include "harness/base/random.h"

typedef enum tap_recipe { TAPS_UNIFORM, TAPS_DYADIC, TAPS_SPARSE, TAPS_LARGE, TAPS_FAINT } tap_recipe;

const char *const tap_names[] = {"uniform", "dyadic", "sparse", "large", "faint", NULL};

/* Uniform and dyadic taps add up to about 1, so that few integer outputs saturate. */
static double tap_at(tap_recipe recipe, uint64_t key, int64_t index, int64_t count) {
    const double unit = random_unit(key, (uint64_t)index);
    switch (recipe) {
    case TAPS_UNIFORM:
        return (3 * unit - 0.5) / (double)count;
    case TAPS_DYADIC:
        return ldexp((const double[]){-1, 1, 2, 3}[(int32_t)(4 * unit)], -ilogb((double)count) - 1);
    case TAPS_SPARSE:
        return index == random_below(key, (uint64_t)count, count) ? 0.5 : 0;
    case TAPS_FAINT:
        return (unit - 0.25) * 0x1p-40;
    default:
        return (unit - 0.5) * 0x1p26;
    }
}

cvp_status add_taps(problem *p, const char *name, int64_t rows, int64_t cols) {
    cvp_mat taps;
    CVP_TRY(problem_add(p, name, ROLE_INPUT, shape_of(rows, cols, 1, CVP_F32), &taps));
    const uint64_t key = random_key(case_data_key(&p->c), name);
    for (int64_t i = 0; i < rows * cols; i++)
        ((float *)taps.data)[i] = (float)tap_at((tap_recipe)case_integer(&p->c, "taps"), key, i, rows * cols);
    return cvp_ok();
}

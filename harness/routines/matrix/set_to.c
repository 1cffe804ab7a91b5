#include <math.h>
#include <string.h>

#include "core/base/types.h"
#include "cvparity/matrix.h"
#include "harness/judges/exact.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/image_masks.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/matrix/destination.h"

typedef enum value_set {
    GIVEN,
    SAME_BYTES,
    NOT_A_NUMBER,
    MINUS_ZERO,
    TIES,
    BEYOND,
    TINY,
    LATE_MINUS_ZERO,
    ZERO,
    GREY,
    WHITE,
    OPAQUE
} value_set;

static const char *const value_names[] = {"given", "same_bytes",      "nan",  "minus_zero", "ties",  "beyond",
                                          "tiny",  "late_minus_zero", "zero", "grey",       "white", "opaque",
                                          NULL};

static const double special_values[][4] = {
    [NOT_A_NUMBER] = {(double)NAN, 7, -(double)NAN, HUGE_VAL},
    [MINUS_ZERO] = {-0.0, 0, -0.0, 0},
    [TIES] = {2.5, 3.5, -0.5, 0x1p24 + 1},
    [BEYOND] = {1e300, -0x1p31 - 1, 65535.5, -HUGE_VAL},
    [TINY] = {0x1p-149, -0x1p-1074, 0x1.8p-149, 0x1p-150},
    [LATE_MINUS_ZERO] = {0, -0.0, 0, 0},
    [ZERO] = {0, 0, 0, 0},
    [GREY] = {100, 100, 100, 100},
    [WHITE] = {0},  /* every channel is then set to the type's highest */
    [OPAQUE] = {0}, /* the last one is */
};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"v0", PARAM_REAL, PARAM_CHANNELS, "1", -HUGE_VAL, HUGE_VAL, NULL, "the value of channel 0"},
    {"v1", PARAM_REAL, PARAM_CHANNELS, "2", -HUGE_VAL, HUGE_VAL, NULL, "the value of channel 1"},
    {"v2", PARAM_REAL, PARAM_CHANNELS, "3", -HUGE_VAL, HUGE_VAL, NULL, "the value of channel 2"},
    {"v3", PARAM_REAL, PARAM_CHANNELS, "4", -HUGE_VAL, HUGE_VAL, NULL, "the value of channel 3"},
    {"values", PARAM_CHOICE, PARAM_RECIPE, "given", 0, 0, value_names, "special values in place of v0 to v3"},
    IMAGE_MASK_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static void values_of(const test_case *c, double value[4]) {
    static const char *const keys[] = {"v0", "v1", "v2", "v3"};
    const value_set set = (value_set)case_integer(c, "values");
    for (int32_t channel = 0; channel < 4; channel++)
        value[channel] = set == GIVEN ? case_real(c, keys[channel]) : special_values[set][channel];
    for (int32_t channel = 0; channel < 4; channel++)
        if (set == WHITE || (set == OPAQUE && channel == case_integer(c, "cn") - 1))
            value[channel] = cvp_traits_of(case_depth(c, "type"))->highest;
    if (set == SAME_BYTES) {
        _Alignas(double) uint8_t bytes[4 * sizeof(double)];
        memset(bytes, 0xa5, sizeof bytes);
        cvp_traits_of(case_depth(c, "type"))->load(bytes, 4, value);
    }
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "mask=none,random", 4, 0);
        list_small_shapes(g, "type=u8/cn=3/mask=none,random");
        list_limit_shapes(g, "type=u8/mask=none,random");
        list_offsets(g, "type=u8/cn=3");
        list_crossed(g, "mask=random", 4);
        grid_add(g, "type=u8,f32/rows=5/cols=64/mask=random/" MIXED_LAYOUTS);
        /* One channel alone keeps the value from being a memset. */
        grid_add(g, "type=u8,s16/cn=4/rows=2/cols=19/v0=0,1/v1=0,1/v2=0,1/v3=0,1");
        grid_add(g, "type=f32,f64/cn=2,3,4/rows=2/cols=19/values=late_minus_zero");
        grid_add(g, ALL_DEPTHS "/cn=4/rows=5/cols=83/values=same_bytes,nan,minus_zero,ties,beyond,tiny/layout=roi");
        grid_add(g, "type=u8,f32/cn=1,3/rows=5/cols=83/v0=0/v1=0/v2=0,1/mask=none,random/layout=contiguous,roi");
        grid_add(g, "type=u16/cn=3/rows=37/cols=131/mask=sparse,last,zero,full,empty");
    } else if (kind == GRID_FULL) {
        list_depths_and_channels(g, "values=same_bytes", 4, 1);
        list_depths(g, "values=same_bytes/mask=random", 4, 2);
        list_depths(g, "mask=sparse,last,zero,full", 4, 3);
        grid_add(g, ALL_DEPTHS "/cn=1,4/rows=5/cols=83/values=nan,minus_zero,ties,beyond,tiny/layout=roi");
        list_large_shapes(g, "type=u8/cn=3", 3);
        list_large_shapes(g, "type=f32/mask=random", 4);
        list_offsets(g, "type=u8/mask=random");
        list_offsets(g, "type=s16/cn=3");
    } else if (kind == GRID_HUGE) {
        grid_add(g, "type=u8/cn=3/rows=37839/cols=37841");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/cn=3/" FULL_HD);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/cn=3");
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, "type=u8/cn=3");
        list_bench_sizes(g, "type=f32");
        grid_add(g, ALL_DEPTHS "/cn=1,2,3,4/" LARGEST_IMAGE);
        list_bench_depths(g, "mask=none", 4, 1);
        list_bench_depths(g, "mask=random", 4, 2);
    }
}

static cvp_status generate(problem *p) {
    const cvp_type type = case_depth(&p->c, "type");
    CVP_TRY(case_has_mask(&p->c) ? add_masked_destination(p, type) : add_image(p, "dst", ROLE_OUTPUT, type, NULL));
    return add_image_mask(p);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_set_to_args *args = untyped;
    values_of(&p->c, args->value);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    double value[4];
    values_of(&p->c, value);
    const exact_trial trial = destination_trial(p, got);
    judge_constant(&trial, value, p->profile, f);
}

static work estimate(const test_case *c) {
    return masked_write_work(c, 0);
}

const suite set_to_suite = {
    SUITE_OF(set_to),
    .summary = "one value per channel into every selected pixel",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse_mask_per_channel,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL "/v0=0,255,-1,0.5,128,256,65535/v1=0,255,1/v2=0,255,1/v3=0,255,1",
    .list_cases = list_cases,
    .generate = generate,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
};

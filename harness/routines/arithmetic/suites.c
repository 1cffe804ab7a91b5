/* The suites of `min`, `pow`, `lshift` and `blend_linear`. */
#include <math.h>

#include "core/base/types.h"
#include "harness/routines/arithmetic/grids.h"
#include "harness/routines/arithmetic/judge.h"
#include "harness/routines/arithmetic/weights.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"

#define LAST_PARAMS IMAGE_FILL_PARAM, IN_PLACE_PARAM, IMAGE_OFFSET_PARAM
/* clang-format off */
#define LAST_PARAMS_OF_TWO IMAGE_FILL_PARAM,                                                                           \
    {"in_place", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 2, NULL, "1: dst is the very memory of src; 2: of other"},       \
    IMAGE_OFFSET_PARAM
/* clang-format on */

static const param min_params[] = {DEPTH_PARAM, IMAGE_SIZE_PARAMS, LAST_PARAMS_OF_TWO, {0}};

static const param pow_params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"power", PARAM_REAL, 0, "2", -HUGE_VAL, HUGE_VAL, NULL, "the exponent"},
    LAST_PARAMS,
    {0},
};

static const param lshift_params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"count", PARAM_INTEGER, PARAM_CHANNELS, "1", 0, 31, NULL, "bits by which the first channel moves"},
    {"step", PARAM_INTEGER, PARAM_CHANNELS, "0", 0, 31, NULL,
     "added to the count for each further channel, modulo the width"},
    {"stepped", PARAM_INTEGER, PARAM_CHANNELS, NULL, 0, 3, NULL,
     "the only channel that adds the step, and does so once"},
    LAST_PARAMS,
    {0},
};

static const param blend_params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"weights", PARAM_CHOICE, PARAM_RECIPE, "unit", 0, 0, weight_names, "how the weights are made"},
    LAST_PARAMS_OF_TWO,
    {0},
};

static cvp_status refuse_lshift(const test_case *c) {
    const cvp_type type = case_depth(c, "type");
    if (case_integer(c, "count") >= INT64_C(8) * cvp_type_size(type))
        return cvp_fail(CVP_BAD_ARGUMENT, "count: must be below the width of %s", cvp_type_name(type));
    return cvp_ok();
}

static bool takes(const test_case *c, const char *name) {
    return cvp_operand_named(c->suite->contract, name) != NULL;
}

static cvp_status generate(problem *p) {
    CVP_TRY(generate_source(p));
    if (takes(&p->c, "other"))
        CVP_TRY(add_filled_image(p, "other", ROLE_INPUT, case_depth(&p->c, "type")));
    return takes(&p->c, "src_weight") ? add_weights(p) : cvp_ok();
}

/* With in_place=2 the two images change roles, so that the one that is overwritten is passed as `other`. */
static void order_images(const problem *p, const cvp_mat *inputs, cvp_mat *src, cvp_mat *other) {
    if (case_integer(&p->c, "in_place") != 2)
        return;
    *src = view_of(p, inputs, "other");
    *other = source_view(p, inputs);
}

static void finish_min(const problem *p, const cvp_mat *inputs, void *untyped) {
    cvp_min_args *args = untyped;
    order_images(p, inputs, &args->src, &args->other);
}

static void finish_blend(const problem *p, const cvp_mat *inputs, void *untyped) {
    cvp_blend_linear_args *args = untyped;
    order_images(p, inputs, &args->src, &args->other);
}

static void finish_lshift(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_lshift_args *args = untyped;
    const int32_t width = 8 * cvp_type_size(source_view(p, NULL).type);
    for (int32_t channel = 0; channel < CVP_COUNT(args->count); channel++) {
        const int32_t steps = case_has(&p->c, "stepped") ? channel == case_integer(&p->c, "stepped") : channel;
        const int64_t count = case_integer(&p->c, "count") + steps * case_integer(&p->c, "step");
        args->count[channel] = (int32_t)(steps ? count % width : count);
    }
}

static work estimate(const test_case *c) {
    const double image = image_bytes(c, case_depth(c, "type"));
    const double maps = takes(c, "src_weight") ? 2 * sizeof(float) * case_real(c, "rows") * case_real(c, "cols") : 0;
    return with_certain(c, WRITES_CERTAIN, memory_work((takes(c, "other") ? 2 : 1) * image + maps, image));
}

static void judge_min_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_min_args args;
    bind_into(p, NULL, got, &args);
    judge_min(&args, p->profile, f);
}

static void judge_pow_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_pow_args args;
    bind_into(p, NULL, got, &args);
    judge_pow(&args, p->profile, f);
}

static void judge_lshift_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_lshift_args args;
    bind_into(p, NULL, got, &args);
    judge_lshift(&args, f);
}

static void judge_blend_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_blend_linear_args args;
    bind_into(p, NULL, got, &args);
    judge_blend_linear(&args, p->profile, f);
}

static double pow_ns(const test_case *c) {
    return 40 * case_values(c);
}

static void settle_lshift(test_case *c) {
    case_set(c, "count", fmod(case_real(c, "count"), 8 * cvp_type_size(case_depth(c, "type"))));
}

#define SHARED_MEMBERS                                                                                                 \
    .judges_alone = true, .sweep_axis = "cols", .generate = generate, .add_outputs = add_like_source,                  \
    .estimate = estimate

const suite min_suite = {
    SUITE_OF(min),
    .summary = "the lesser of two matrices, value by value",
    .params = min_params,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL,
    .list_cases = list_min_cases,
    .finish_args = finish_min,
    .judge = judge_min_case,
    SHARED_MEMBERS,
};

const suite pow_suite = {
    SUITE_OF(pow),
    .summary = "each value to a power",
    .params = pow_params,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL
    "/power=2,0.5,3,-1,1,0,-0.5,-2,4,2.2,0.3333333333333333,1.5,5,8,-3,16,31,32,0.25,255,1e10",
    .extra_ns = pow_ns,
    .list_cases = list_pow_cases,
    .judge = judge_pow_case,
    SHARED_MEMBERS,
};

const suite lshift_suite = {
    SUITE_OF(lshift),
    .summary = "each value shifted left",
    .params = lshift_params,
    .refuse = refuse_lshift,
    .common_calls = common_formats,
    .usual = "type=u8/" USUAL_IMAGES "/count=1,0,2,4,7,8,15,16,24,31/step=1,3,8",
    .settle = settle_lshift,
    .list_cases = list_lshift_cases,
    .finish_args = finish_lshift,
    .judge = judge_lshift_case,
    SHARED_MEMBERS,
};

const suite blend_linear_suite = {
    SUITE_OF(blend_linear),
    .summary = "the weighted mean of two images",
    .params = blend_params,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL,
    .list_cases = list_blend_cases,
    .finish_args = finish_blend,
    .judge = judge_blend_case,
    SHARED_MEMBERS,
};

/* The suites of `min`, `pow`, `lshift` and `blend_linear`. */
#include <math.h>

#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/routines/arithmetic/grids.h"
#include "harness/routines/arithmetic/judge.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"

#define LAST_PARAMS IMAGE_FILL_PARAM, IN_PLACE_PARAM, IMAGE_OFFSET_PARAM
/* clang-format off */
#define LAST_PARAMS_OF_TWO IMAGE_FILL_PARAM,                                                                           \
    {"in_place", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 2, NULL, "1: dst is the very memory of src; 2: of other"},       \
    IMAGE_OFFSET_PARAM
/* clang-format on */

static const char *const weight_names[] = {"unit", "faint", "holes", "signed", "large", NULL};
typedef enum weights { WEIGHTS_UNIT, WEIGHTS_FAINT, WEIGHTS_HOLES, WEIGHTS_SIGNED, WEIGHTS_LARGE } weights;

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
    {"count", PARAM_INTEGER, 0, "1", 0, 31, NULL, "bits by which the first channel moves"},
    {"step", PARAM_INTEGER, 0, "0", 0, 31, NULL, "added to the count for each further channel, modulo the width"},
    {"stepped", PARAM_INTEGER, 0, NULL, 0, 3, NULL, "the only channel that adds the step, and does so once"},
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

static const char *const two_files[] = {"src", "other", NULL};
static const char *const blend_files[] = {"src", "other", "src_weight", "other_weight", NULL};

static cvp_status refuse_lshift(const test_case *c) {
    const cvp_type type = case_depth(c, "type");
    if (type != CVP_U8 && type != CVP_U16 && type != CVP_S32)
        return cvp_fail(CVP_BAD_ARGUMENT, "type=%s: lshift takes u8, u16 or s32", cvp_type_name(type));
    if (case_integer(c, "count") >= INT64_C(8) * cvp_type_size(type))
        return cvp_fail(CVP_BAD_ARGUMENT, "count: must be below the width of %s", cvp_type_name(type));
    return cvp_ok();
}

static cvp_status refuse_blend(const test_case *c) {
    const cvp_type type = case_depth(c, "type");
    if (type != CVP_U8 && type != CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "type=%s: blend_linear takes u8 or f32", cvp_type_name(type));
    return cvp_ok();
}

static cvp_status add_weights(problem *p, const char *name) {
    const weights kind = (weights)case_integer(&p->c, "weights");
    const uint64_t key = random_key(case_data_key(&p->c), name);
    cvp_mat map = image_shape(&p->c, CVP_F32);
    CVP_TRY(problem_add(p, name, ROLE_INPUT, shape_of(map.rows, map.cols, 1, CVP_F32), &map));
    /* Faint weights are as small as the 1e-5 in the divisor. */
    const double highest = kind == WEIGHTS_FAINT ? 3e-5 : kind == WEIGHTS_LARGE ? 1e5 : 1;
    fill_between(&map, kind == WEIGHTS_SIGNED ? -0.25 : 0, highest, key);
    for (int64_t i = 0; kind == WEIGHTS_HOLES && i < map.rows * map.cols; i++)
        ((float *)map.data)[i] *= (float)random_below(random_key(key, "holes"), (uint64_t)i, 2);
    return cvp_ok();
}

/* A routine's inputs are its files, in their order: images first, then weights. */
static cvp_status generate(problem *p) {
    const char *const *files = p->c.suite->files;
    const cvp_type type = case_depth(&p->c, "type");
    CVP_TRY(generate_source(p));
    for (int32_t i = 1; files[i]; i++)
        CVP_TRY(i == 1 ? add_filled_image(p, files[i], ROLE_INPUT, type) : add_weights(p, files[i]));
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    cvp_mat src, further;
    CVP_TRY(require_source(p, &src));
    for (const char *const *file = p->c.suite->files + 1; *file; file++)
        CVP_TRY(require_operand(p, *file, &further));
    return add_destination(p, src.type);
}

/* With in_place=2 the two images change roles, so that the one that is overwritten is passed as `other`. */
static cvp_mat image_argument(const problem *p, const cvp_mat *views, bool is_other) {
    const bool is_swapped = case_integer(&p->c, "in_place") == 2;
    return is_other != is_swapped ? view_of(p, views, "other") : source_view(p, views);
}

/* In these, inputs come from `views`, or are the problem's own if that is NULL. */
static cvp_min_args min_args(const problem *p, const cvp_mat *views, const cvp_mat *outputs) {
    return (cvp_min_args){sizeof(cvp_min_args), image_argument(p, views, false), image_argument(p, views, true),
                          view_of(p, outputs, "dst")};
}

static cvp_pow_args pow_args(const problem *p, const cvp_mat *views, const cvp_mat *outputs) {
    return (cvp_pow_args){sizeof(cvp_pow_args), source_view(p, views), view_of(p, outputs, "dst"),
                          case_real(&p->c, "power")};
}

static cvp_lshift_args lshift_args(const problem *p, const cvp_mat *views, const cvp_mat *outputs) {
    cvp_lshift_args args = {sizeof args, source_view(p, views), view_of(p, outputs, "dst"), {0}};
    const int32_t width = 8 * cvp_type_size(source_view(p, NULL).type);
    for (int32_t channel = 0; channel < CVP_COUNT(args.count); channel++) {
        const int32_t steps = case_has(&p->c, "stepped") ? channel == case_integer(&p->c, "stepped") : channel;
        const int64_t count = case_integer(&p->c, "count") + steps * case_integer(&p->c, "step");
        args.count[channel] = (int32_t)(steps ? count % width : count);
    }
    return args;
}

static cvp_blend_linear_args blend_args(const problem *p, const cvp_mat *views, const cvp_mat *outputs) {
    return (cvp_blend_linear_args){sizeof(cvp_blend_linear_args),     image_argument(p, views, false),
                                   image_argument(p, views, true),    view_of(p, views, "src_weight"),
                                   view_of(p, views, "other_weight"), view_of(p, outputs, "dst")};
}

static work estimate(const test_case *c) {
    const double image = image_bytes(c, case_depth(c, "type"));
    const double maps =
        c->suite->files == blend_files ? 2 * sizeof(float) * case_real(c, "rows") * case_real(c, "cols") : 0;
    return memory_work((c->suite->files == source_file ? 1 : 2) * image + maps, image);
}

static void *bind_min(const problem *p, const cvp_mat *views) {
    const cvp_min_args args = min_args(p, views, views);
    return copy_of_args(&args, sizeof args);
}

static void judge_min_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_min_args args = min_args(p, NULL, got);
    judge_min(&args, p->profile, f);
}

static void *bind_pow(const problem *p, const cvp_mat *views) {
    const cvp_pow_args args = pow_args(p, views, views);
    return copy_of_args(&args, sizeof args);
}

static void judge_pow_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_pow_args args = pow_args(p, NULL, got);
    judge_pow(&args, p->profile, f);
}

static void *bind_lshift(const problem *p, const cvp_mat *views) {
    const cvp_lshift_args args = lshift_args(p, views, views);
    return copy_of_args(&args, sizeof args);
}

static void judge_lshift_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_lshift_args args = lshift_args(p, NULL, got);
    judge_lshift(&args, f);
}

static void *bind_blend(const problem *p, const cvp_mat *views) {
    const cvp_blend_linear_args args = blend_args(p, views, views);
    return copy_of_args(&args, sizeof args);
}

static void judge_blend_case(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_blend_linear_args args = blend_args(p, NULL, got);
    judge_blend_linear(&args, p->profile, f);
}

#define SHARED_MEMBERS                                                                                                 \
    .judges_alone = true, .sweep_axis = "cols", .generate = generate, .add_outputs = add_outputs, .estimate = estimate

const suite min_suite = {
    .name = "min",
    .summary = "the lesser of two matrices, value by value",
    .params = min_params,
    .files = two_files,
    .list_cases = list_min_cases,
    .bind = bind_min,
    .judge = judge_min_case,
    SHARED_MEMBERS,
};

const suite pow_suite = {
    .name = "pow",
    .summary = "each value to a power",
    .params = pow_params,
    .files = source_file,
    .list_cases = list_pow_cases,
    .bind = bind_pow,
    .judge = judge_pow_case,
    SHARED_MEMBERS,
};

const suite lshift_suite = {
    .name = "lshift",
    .summary = "each value shifted left",
    .params = lshift_params,
    .files = source_file,
    .refuse = refuse_lshift,
    .list_cases = list_lshift_cases,
    .bind = bind_lshift,
    .judge = judge_lshift_case,
    SHARED_MEMBERS,
};

const suite blend_linear_suite = {
    .name = "blend_linear",
    .summary = "the weighted mean of two images",
    .params = blend_params,
    .files = blend_files,
    .refuse = refuse_blend,
    .list_cases = list_blend_cases,
    .bind = bind_blend,
    .judge = judge_blend_case,
    SHARED_MEMBERS,
};

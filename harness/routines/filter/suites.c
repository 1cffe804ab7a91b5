#include "harness/routines/common/suites.h"
#include "cvparity/filter.h"
#include "harness/routines/common/borders.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/filter/grids.h"
#include "harness/routines/filter/judge.h"
#include "harness/routines/filter/taps.h"

enum { SIDE = CVP_FILTER_MAX_SIDE };

static const char *const output_names[] = {"same", "f32", NULL};

/* clang-format off */
/* The sides are a recipe where the kernel is an operand. */
#define FILTER_PARAMS(flags)                                                                                           \
    DEPTH_PARAM, IMAGE_SIZE_PARAMS,                                                                                    \
    {"size", PARAM_INTEGER, PARAM_HEADLINE | (flags), "3", 1, SIDE, NULL, "the window's longer side"},                 \
    {"width", PARAM_INTEGER, flags, NULL, 1, SIDE, NULL, "the window's width, if it is below size"},                   \
    {"height", PARAM_INTEGER, flags, NULL, 1, SIDE, NULL, "the window's height, if it is below size"},                 \
    {"anchor_x", PARAM_INTEGER, 0, "-1", -1, SIDE - 1, NULL, "the output's column in its window; -1 is the centre"},   \
    {"anchor_y", PARAM_INTEGER, 0, "-1", -1, SIDE - 1, NULL, "the output's row in its window; -1 is the centre"},      \
    {"to", PARAM_CHOICE, 0, "same", 0, 0, output_names, "the output's type"},                                          \
    BORDER_PARAM, BORDER_VALUE_PARAM, IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM
#define TAPS_PARAM {"taps", PARAM_CHOICE, PARAM_RECIPE, "uniform", 0, 0, tap_names, "how the kernel is made"}
/* clang-format on */

static const param box_params[] = {FILTER_PARAMS(0), {0}};
static const param dense_params[] = {FILTER_PARAMS(PARAM_RECIPE), TAPS_PARAM, {0}};
static const param separable_params[] = {
    FILTER_PARAMS(PARAM_RECIPE),
    TAPS_PARAM,
    {"border_y", PARAM_CHOICE, 0, NULL, 0, 0, border_names, "what lies above and below, if it is not as `border` says"},
    {0},
};

static int32_t side_of(const test_case *c, const char *key) {
    return (int32_t)case_integer(c, case_has(c, key) ? key : "size");
}

static cvp_border vertical_border(const test_case *c) {
    return case_border(c, case_has(c, "border_y") ? "border_y" : "border");
}

static cvp_type output_type(const test_case *c, cvp_type source) {
    return case_integer(c, "to") ? CVP_F32 : source;
}

static cvp_status refuse(const test_case *c) {
    const int32_t width = side_of(c, "width"), height = side_of(c, "height");
    if (cvp_max(width, height) != case_integer(c, "size"))
        return cvp_fail(CVP_BAD_ARGUMENT, "size: must be the longer side of the window, which is %d x %d", width,
                        height);
    if (case_integer(c, "anchor_x") >= width || case_integer(c, "anchor_y") >= height)
        return cvp_fail(CVP_BAD_ARGUMENT, "anchor_x, anchor_y: must lie in the window of %d x %d", width, height);
    return cvp_ok();
}

static cvp_status generate_dense(problem *p) {
    CVP_TRY(generate_source(p));
    return add_dense_taps(p, side_of(&p->c, "width"), side_of(&p->c, "height"));
}

static cvp_status generate_separable(problem *p) {
    CVP_TRY(generate_source(p));
    return add_separable_taps(p, side_of(&p->c, "width"), side_of(&p->c, "height"));
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows, src.cols, src.channels, output_type(&p->c, src.type)),
                       NULL);
}

static void finish_box(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_box_filter_args *args = untyped;
    args->width = side_of(&p->c, "width");
    args->height = side_of(&p->c, "height");
    case_border_value(&p->c, args->border_value);
}

static void finish_dense(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_filter2d_args *args = untyped;
    case_border_value(&p->c, args->border_value);
}

static void finish_separable(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_sep_filter2d_args *args = untyped;
    args->border_y = vertical_border(&p->c);
    case_border_value(&p->c, args->border_value);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const test_case *c = &p->c;
    const bool is_dense = problem_find(p, "kernel", 0) >= 0;
    filter_trial trial = {.src = view_of(p, NULL, "src"),
                          .got = view_of(p, got, "dst"),
                          .kernel = view_of(p, NULL, is_dense ? "kernel" : "kernel_x"),
                          .kernel_y = view_of(p, NULL, "kernel_y"),
                          .width = side_of(c, "width"),
                          .height = side_of(c, "height"),
                          .anchor_x = (int32_t)case_integer(c, "anchor_x"),
                          .anchor_y = (int32_t)case_integer(c, "anchor_y"),
                          .border_x = case_border(c, "border"),
                          .border_y = vertical_border(c),
                          .rules = p->profile};
    if (trial.kernel.data) {
        trial.width = (int32_t)trial.kernel.cols;
        trial.height = (int32_t)(is_dense ? trial.kernel.rows : trial.kernel_y.cols);
    }
    case_border_value(c, trial.border_value);
    judge_filter(&trial, f);
}

static work estimate_box(const test_case *c) {
    const cvp_type type = case_depth(c, "type");
    return with_certain(c, WRITES_CERTAIN, memory_work(image_bytes(c, type), image_bytes(c, output_type(c, type))));
}

static work with_products(const test_case *c, int32_t taps) {
    work w = estimate_box(c);
    w.operations = taps * image_bytes(c, CVP_U8);
    w.unit = CVP_CEILING_F32;
    return w;
}

static work estimate_dense(const test_case *c) {
    return with_products(c, side_of(c, "width") * side_of(c, "height"));
}

static work estimate_separable(const test_case *c) {
    return with_products(c, side_of(c, "width") + side_of(c, "height"));
}

static const char usual[] =
    USUAL_DEPTHS USUAL_FILL "/size=3,5,7,9,1,2,4,11,15,16,17,31/width=1,3,2..30/height=1,3,2..30/"
                            "anchor_x=0,1,2..30/anchor_y=0,1,2..30/" USUAL_BORDER_VALUES;

static void settle(test_case *c) {
    const double size = case_real(c, "size");
    case_lower(c, "width", size);
    case_lower(c, "height", size);
    if (side_of(c, "width") < size && side_of(c, "height") < size)
        case_set(c, side_of(c, "width") > side_of(c, "height") ? "width" : "height", (double)NAN);
    case_lower(c, "anchor_x", side_of(c, "width") - 1);
    case_lower(c, "anchor_y", side_of(c, "height") - 1);
}

static double extra_ns(const test_case *c) {
    const double width = side_of(c, "width"), height = side_of(c, "height");
    const double taps = c->suite == &filter2d_suite ? width * height : width + height;
    return (12 + taps) * case_values(c) + 30 * height * case_real(c, "rows");
}

const suite box_filter_suite = {
    SUITE_OF(box_filter),
    .summary = "the mean of a window around each pixel",
    .params = box_params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = usual,
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_filter_cases,
    .generate = generate_source,
    .add_outputs = add_outputs,
    .finish_args = finish_box,
    .judge = judge,
    .estimate = estimate_box,
};

const suite filter2d_suite = {
    SUITE_OF(filter2d),
    .summary = "correlation with a kernel",
    .params = dense_params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = usual,
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_filter_cases,
    .generate = generate_dense,
    .add_outputs = add_outputs,
    .finish_args = finish_dense,
    .judge = judge,
    .estimate = estimate_dense,
};

const suite sep_filter2d_suite = {
    SUITE_OF(sep_filter2d),
    .summary = "correlation along rows, then along columns",
    .params = separable_params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = usual,
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_filter_cases,
    .generate = generate_separable,
    .add_outputs = add_outputs,
    .finish_args = finish_separable,
    .judge = judge,
    .estimate = estimate_separable,
};

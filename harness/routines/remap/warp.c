#include "harness/routines/remap/judge.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/routines/common/borders.h"
#include "harness/routines/common/colour_files.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/resampled.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/remap/grids.h"
#include "harness/routines/remap/maps.h"
#include "harness/routines/remap/matrices.h"

static const char *const kind_names[] = {"affine", "perspective", NULL};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    INTERPOLATION_PARAM,
    {"border", PARAM_CHOICE, 0, "constant", 0, 0, border_names, "what lies beyond the edges"},
    BORDER_VALUE_PARAM,
    TARGET_SIZE_PARAMS(0),
    {"inverse", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1: the matrix takes places in dst to src"},
    {"kind", PARAM_CHOICE, PARAM_RECIPE, "affine", 0, 0, kind_names, "a matrix of 2 x 3, or of 3 x 3"},
    {"transform", PARAM_CHOICE, PARAM_RECIPE, "turn", 0, 0, transform_names, "how the matrix is made"},
    {"single", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: the matrix is f32"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_status generate(problem *p) {
    const test_case *c = &p->c;
    const cvp_mat shape = shape_of(2 + case_integer(c, "kind"), 3, 1, case_integer(c, "single") ? CVP_F32 : CVP_F64);
    CVP_TRY(generate_source(p));
    cvp_warp_args call = {
        .src = view_of(p, NULL, "src"), .dst = target_shape(c), .inverse = (int32_t)case_integer(c, "inverse")};
    CVP_TRY(problem_add(p, "matrix", ROLE_INPUT, shape, &call.matrix));
    fill_transform(&call, (transform_recipe)case_integer(c, "transform"), random_key(case_data_key(c), "matrix"));
    return cvp_ok();
}

/* Callers who turn an image by a right angle swap its sides, and half of these draws do. A long row would become as
 * many rows, which are dear. */
static void settle(test_case *c) {
    enum { WIDEST_TURNED = 2100 };
    const int64_t rows = case_integer(c, "rows"), cols = case_integer(c, "cols");
    const transform_recipe recipe = (transform_recipe)case_integer(c, "transform");
    const bool may_turn = recipe == TRANSFORM_MIRROR || recipe == TRANSFORM_MOVED;
    if (may_turn && cols <= WIDEST_TURNED && random_below((uint64_t)rows, (uint64_t)cols, 2)) {
        case_set(c, "height", (double)cols);
        case_set(c, "width", (double)rows);
    }
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_warp_args *args = untyped;
    case_border_value(&p->c, args->border_value);
    pass_target_size(p, &args->dst);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_warp_args args;
    bind_into(p, NULL, got, &args);
    judge_warp(&args, p->profile, f);
}

/* The share of an image that is still within its frame after a turn by 10 degrees. Each corner loses a triangle, and a
 * long image keeps a parallelogram. */
static double share_after_turn(double rows, double cols) {
    const double shorter = fmin(rows, cols), longer = fmax(rows, cols), half_tangent = TURN_SINE / (1 + TURN_COSINE);
    if (shorter <= longer * half_tangent)
        return shorter / fmax(longer * TURN_SINE, 1);
    const double a = longer - shorter * half_tangent, b = shorter - longer * half_tangent;
    return 1 - (a * a + b * b) * TURN_SINE / TURN_COSINE / 4 / (rows * cols);
}

/* The source is counted for `turn` and `identity` alone. */
static work estimate(const test_case *c) {
    const cvp_mat dst = target_shape(c);
    const double written = (double)dst.rows * (double)dst.cols * dst.channels * cvp_type_size(dst.type);
    const transform_recipe recipe = (transform_recipe)case_integer(c, "transform");
    const double share = recipe == TRANSFORM_TURN ? share_after_turn(case_real(c, "rows"), case_real(c, "cols"))
                                                  : recipe == TRANSFORM_IDENTITY;
    return with_certain(c, WRITES_CERTAIN, memory_work(share * fmin(image_bytes(c, dst.type), written), written));
}

static double extra_ns(const test_case *c) {
    static const double PIXEL_NS = 60, sample_ns[] = {15, 40, 120};
    const cvp_mat dst = target_shape(c);
    return (PIXEL_NS + sample_ns[case_integer(c, "interp")] * dst.channels) * (double)dst.rows * (double)dst.cols;
}

/* The call would give a blank image. Other faults of the matrix are the contract's to name. */
static cvp_status refuse_blank(problem *p) {
    const cvp_mat matrix = view_of(p, NULL, "matrix");
    const bool has_shape = (matrix.rows == 2 || matrix.rows == 3) && matrix.cols == 3 && matrix.channels == 1;
    if (has_shape && !is_transform(&matrix, case_integer(&p->c, "inverse")))
        return cvp_fail(CVP_BAD_ARGUMENT, "matrix: is singular, or has an entry that is not finite");
    return cvp_ok();
}

const suite warp_suite = {
    SUITE_OF(warp),
    .summary = "an affine or perspective transform of an image",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse_target,
    .common_calls = common_frames,
    .usual = USUAL_DEPTHS USUAL_FILL "/height=1..300/width=1..600/" USUAL_BORDER_VALUES,
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_warp_cases,
    .generate = generate,
    .add_outputs = add_target,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
    .picture_colours = own_colours,
    .take_files = refuse_blank,
    .save = save_in_own_colours,
};

/* The suites of `surf_hessian`, `surf_maxima` and `surf_refine`. */
#include <inttypes.h>

#include "harness/judges/exact.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/work.h"
#include "harness/routines/surf/judges/rules.h"
#include "harness/routines/surf/judges/stacks.h"
#include "harness/routines/surf/stages.h"

/* What any order of f32 operations can change; see docs/routines/surf.md. */
static const double PORTABLE_RESPONSE_ERROR = 1, PORTABLE_TRACE_ERROR = 0x1p-10;

/* clang-format off */
#define BORDERLINE_PARAM {"borderline", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: made-up stacks that sit on the rules' edges"}

static const param hessian_params[] = {SCENE_PARAMS, STACK_PARAMS(0), {0}};
static const param maxima_params[] = {SCENE_PARAMS, THRESHOLD_PARAM(0), STACK_PARAMS(0), SCENE_MASK_PARAM, BORDERLINE_PARAM, CAPACITY_PARAM, {0}};
static const param refine_params[] = {SCENE_PARAMS, THRESHOLD_PARAM(PARAM_RECIPE), STACK_PARAMS(0), SCENE_MASK_PARAM, BORDERLINE_PARAM, FEED_PARAM, CAPACITY_PARAM, {0}};
/* clang-format on */

/* The shape of the image that the stack is from, with -1 rows if there is none. Stacks grow with their images. */
static cvp_mat image_under(const problem *p) {
    const cvp_mat stack = view_of(p, NULL, "responses");
    int64_t rows = 0;
    while (rows < CVP_SURF_MAX_SIDE && stack_shape(&p->c, rows, 0).rows < stack.rows)
        rows++;
    return shape_of(stack_shape(&p->c, rows, 0).rows == stack.rows ? rows : -1, stack.cols, 1, CVP_U8);
}

static cvp_status require_stack(const problem *p) {
    const cvp_mat stack = view_of(p, NULL, "responses");
    if (image_under(p).rows < 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "responses: no image gives %" PRId64 " rows with these octaves and layers",
                        stack.rows);
    return cvp_ok();
}

static cvp_status add_hessian_outputs(problem *p) {
    const cvp_mat integral = view_of(p, NULL, "integral");
    if (cvp_is_empty(&integral))
        return cvp_fail(CVP_BAD_ARGUMENT, "integral: is empty, and must be one larger each way than its image");
    const cvp_mat shape = stack_shape(&p->c, integral.rows - 1, integral.cols - 1);
    CVP_TRY(problem_add(p, "responses", ROLE_OUTPUT, shape, NULL));
    return problem_add(p, "traces", ROLE_OUTPUT, shape, NULL);
}

static void judge_hessian(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    cvp_surf_hessian_args is, must;
    bind_into(p, got, got, &is);
    bind_into(p, expected, expected, &must);
    if (!expected) {
        judge_hessian_sample(&is, case_data_key(&p->c), f);
    } else if (p->profile == PROFILE_PORTABLE) {
        judge_near_stack("responses", &is.responses, &must.responses, PORTABLE_RESPONSE_ERROR, f);
        judge_near_stack("traces", &is.traces, &must.traces, PORTABLE_TRACE_ERROR, f);
    } else {
        judge_copy(&(exact_trial){.name = "responses", .got = is.responses}, &must.responses, f);
        judge_copy(&(exact_trial){.name = "traces", .got = is.traces}, &must.traces, f);
    }
}

static work estimate_hessian(const test_case *c) {
    const cvp_mat image = scene_shape(c), stack = stack_shape(c, image.rows, image.cols);
    return memory_work((double)((image.rows + 1) * (image.cols + 1)) * sizeof(uint32_t),
                       2 * (double)cvp_span_bytes(&stack));
}

static cvp_status add_maxima_outputs(problem *p) {
    CVP_TRY(require_stack(p));
    const cvp_mat image = image_under(p);
    const int64_t capacity = capacity_or(&p->c, usual_capacity(&image));
    CVP_TRY(problem_add(p, "candidates", ROLE_OUTPUT, shape_of(capacity, CVP_CANDIDATE_COLUMNS, 1, CVP_S32), NULL));
    return problem_add(p, "count", ROLE_OUTPUT, count_shape(), NULL);
}

static void finish_maxima(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_surf_maxima_args *args = untyped;
    args->settings = settings_of(&p->c);
    args->image_rows = image_under(p).rows;
}

static void judge_candidates(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    cvp_surf_maxima_args args;
    bind_into(p, got, got, &args);
    const surf_list is = list_of(p, got, "candidates"), must = list_of(p, expected, "candidates");
    if (!expected)
        judge_maxima(&args, f);
    else if (p->profile == PROFILE_PORTABLE)
        judge_candidate_set(&is, &must, f);
    else
        judge_same_list(&is, &must, f);
}

/* Only the searched responses must all be read. */
static work estimate_maxima(const test_case *c) {
    const cvp_surf_settings s = settings_of(c);
    const cvp_mat image = scene_shape(c);
    int64_t searched = 0;
    for (int32_t octave = 0; octave < s.octaves; octave++)
        for (int64_t border = 11; border <= 3 * s.layers + 8; border += 3)
            searched +=
                cvp_max((image.rows >> octave) - 2 * border, 0) * cvp_max((image.cols >> octave) - 2 * border, 0);
    return memory_work((double)searched * sizeof(float), list_bytes(c, CVP_CANDIDATE_COLUMNS));
}

static bool enlarge_maxima(const problem *p, const cvp_mat *got, test_case *c) {
    const surf_list list = list_of(p, got, "candidates");
    return enlarge_capacity(c, list.rows.rows, count_in(&list.count));
}

static cvp_status add_refine_outputs(problem *p) {
    CVP_TRY(require_stack(p));
    return add_keypoint_outputs(p, "candidates", "candidate_count");
}

static void finish_refine(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_surf_refine_args *args = untyped;
    args->settings = settings_of(&p->c);
    args->image_rows = image_under(p).rows;
}

static void judge_refine(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    if (expected) {
        compare_keypoints(p, got, expected, f);
        return;
    }
    const surf_list is = list_of(p, got, "keypoints");
    const cvp_mat image = image_under(p), mask = view_of(p, NULL, "mask"), fed = view_of(p, NULL, "candidate_count");
    judge_detected(&is, settings_of(&p->c), &image, &mask, false, f);
    if (count_in(&is.count) > used_rows(view_of(p, NULL, "candidates"), &fed).rows)
        finding_object(f, 1, 0, "the count of keypoints is %d, more than there are candidates", count_in(&is.count));
}

/* What is read depends on the candidates, and is left out. */
static work estimate_refine(const test_case *c) {
    return memory_work(0, list_bytes(c, CVP_KEYPOINT_COLUMNS));
}

const suite surf_hessian_suite = {
    STAGE_MEMBERS(hessian),
    .summary = "SURF's responses and traces, from an integral",
    .finish_args = finish_settings,
    .judge = judge_hessian,
};

const suite surf_maxima_suite = {
    STAGE_MEMBERS(maxima),        .summary = "the responses that exceed their 26 neighbours",
    .finish_args = finish_maxima, .judge = judge_candidates,
    .enlarge = enlarge_maxima,    .remark = remark_on_stage,
};

const suite surf_refine_suite = {
    STAGE_MEMBERS(refine),        .summary = "interpolated and sorted keypoints, from maxima",
    .finish_args = finish_refine, .judge = judge_refine,
    .remark = remark_on_stage,
};

/* The suites of `surf_orient` and `surf_describe`. */
#include "harness/routines/common/operands.h"
#include "harness/routines/common/work.h"
#include "harness/routines/surf/judges/agreement.h"
#include "harness/routines/surf/judges/rules.h"
#include "harness/routines/surf/stages.h"

/* clang-format off */
#define DETECTOR_RECIPE THRESHOLD_PARAM(PARAM_RECIPE), STACK_PARAMS(PARAM_RECIPE)

static const param orient_params[] = {SCENE_PARAMS, DETECTOR_RECIPE, UPRIGHT_PARAM, GIVEN_PARAM, FEED_PARAM, CAPACITY_PARAM, {0}};
static const param describe_params[] = {SCENE_PARAMS, DETECTOR_RECIPE, DESCRIPTOR_PARAMS, GIVEN_PARAM, FEED_PARAM, {0}};
/* clang-format on */

static cvp_status add_orient_outputs(problem *p) {
    return add_keypoint_outputs(p, "given", "given_count");
}

static void judge_orient(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const surf_list is = list_of(p, got, "keypoints");
    const cvp_mat image = scene_shape(&p->c), fed = view_of(p, NULL, "given_count");
    const cvp_mat given = used_rows(view_of(p, NULL, "given"), &fed);
    if (expected)
        compare_keypoints(p, got, expected, f);
    else
        judge_oriented(&is, &given, settings_of(&p->c).upright, &image, f);
}

static work estimate_orient(const test_case *c) {
    return unbounded_work(0, list_bytes(c, CVP_KEYPOINT_COLUMNS));
}

static cvp_status add_describe_outputs(problem *p) {
    const cvp_mat keypoints = view_of(p, NULL, "keypoints");
    CVP_TRY(add_missing_count(p, "keypoints", "count"));
    return problem_add(p, "descriptors", ROLE_OUTPUT, shape_of(keypoints.rows, settings_of(&p->c).length, 1, CVP_F32),
                       NULL);
}

static void judge_describe(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const surf_list is = list_of(p, got, "descriptors");
    const cvp_mat must = view_of(p, expected, "descriptors");
    const cvp_mat image = view_of(p, NULL, "image"), keypoints = view_of(p, NULL, "keypoints");
    if (!expected)
        judge_unit_descriptors(&is, &keypoints, settings_of(&p->c).upright, &image, f);
    else if (p->profile == PROFILE_PORTABLE)
        judge_descriptor_agreement(&is, &must, f);
    else
        judge_same_descriptors(&is, &must, f);
}

static work estimate_describe(const test_case *c) {
    return unbounded_work(0, list_bytes(c, settings_of(c).length));
}

const suite surf_orient_suite = {
    STAGE_MEMBERS(orient),          .summary = "each keypoint's dominant direction",
    .finish_args = finish_settings, .judge = judge_orient,
    .remark = remark_on_stage,
};

const suite surf_describe_suite = {
    STAGE_MEMBERS(describe),
    .summary = "each keypoint's descriptor",
    .finish_args = finish_settings,
    .judge = judge_describe,
};

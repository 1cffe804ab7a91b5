#include "harness/routines/surf/stages.h"

#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/surf/judges/agreement.h"

cvp_status refuse_stage(const test_case *c) {
    if (choice_of(c, "fed") == FEED_STRAY && c->suite != &surf_refine_suite)
        return cvp_fail(CVP_BAD_ARGUMENT, "fed=stray: alters candidates, which only surf_refine takes");
    return refuse_surf_case(c);
}

cvp_status add_missing_count(problem *p, const char *list_name, const char *count_name) {
    if (problem_find(p, count_name, 0) >= 0)
        return cvp_ok();
    cvp_mat count;
    CVP_TRY(problem_add(p, count_name, ROLE_INPUT, count_shape(), &count));
    *(int32_t *)count.data = (int32_t)cvp_min(view_of(p, NULL, list_name).rows, INT32_MAX);
    return cvp_ok();
}

cvp_status add_keypoint_outputs(problem *p, const char *source_name, const char *count_name) {
    const cvp_mat source = view_of(p, NULL, source_name);
    CVP_TRY(add_missing_count(p, source_name, count_name));
    CVP_TRY(problem_add(p, "keypoints", ROLE_OUTPUT, keypoints_shape(capacity_or(&p->c, source.rows)), NULL));
    return problem_add(p, "count", ROLE_OUTPUT, count_shape(), NULL);
}

surf_list list_of(const problem *p, const cvp_mat *views, const char *name) {
    return (surf_list){name, view_of(p, views, name), view_of(p, views, "count")};
}

void compare_keypoints(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const surf_list is = list_of(p, got, "keypoints"), must = list_of(p, expected, "keypoints");
    if (p->profile == PROFILE_PORTABLE)
        judge_agreement(is.name, &(cvp_surf_features){.keypoints = is.rows, .count = is.count},
                        &(cvp_surf_features){.keypoints = must.rows, .count = must.count}, f);
    else
        judge_same_list(&is, &must, f);
}

double list_bytes(const test_case *c, int64_t columns) {
    const cvp_mat image = scene_shape(c);
    return (double)(capacity_or(c, usual_capacity(&image)) * columns) * sizeof(float);
}

void remark_on_stage(const problem *p, const cvp_mat *got) {
    const surf_list list = list_of(p, got, p->c.suite == &surf_maxima_suite ? "candidates" : "keypoints");
    remark_on_list(list.name, list.rows.rows, count_in(&list.count));
}

#include "harness/routines/surf/features.h"

#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"
#include "harness/routines/surf/judges/lists.h"
#include "harness/routines/surf/judges/rules.h"
#include "harness/routines/surf/recipe.h"
#include "harness/routines/surf/survivors.h"

static bool is_described(const test_case *c) {
    return !case_has(c, "descriptors") || case_integer(c, "descriptors");
}

cvp_surf_features features_of(const problem *p, const cvp_mat *views, const side *s) {
    return (cvp_surf_features){view_of(p, views, s->keypoints), view_of(p, views, s->descriptors),
                               view_of(p, views, s->count)};
}

cvp_status add_features(problem *p, const side *s) {
    const cvp_mat image = view_of(p, NULL, s->image);
    const cvp_mat given = view_of(p, NULL, "keypoints");
    const int64_t capacity = capacity_or(&p->c, cvp_is_given(&given) ? given.rows : usual_capacity(&image));
    CVP_TRY(problem_add(p, s->keypoints, ROLE_OUTPUT, keypoints_shape(capacity), NULL));
    if (is_described(&p->c))
        CVP_TRY(problem_add(p, s->descriptors, ROLE_OUTPUT, shape_of(capacity, settings_of(&p->c).length, 1, CVP_F32),
                            NULL));
    return problem_add(p, s->count, ROLE_OUTPUT, count_shape(), NULL);
}

void judge_features(const problem *p, const cvp_mat *got, const cvp_mat *expected, const side *s, finding *f) {
    const cvp_surf_features is = features_of(p, got, s), must = features_of(p, expected, s);
    const surf_list keypoints = {s->keypoints, is.keypoints, is.count};
    const surf_list descriptors = {s->descriptors, is.descriptors, is.count};
    const cvp_mat image = view_of(p, NULL, s->image), mask = view_of(p, NULL, "mask");
    const cvp_mat given = view_of(p, NULL, "keypoints");
    if (!expected) {
        if (cvp_is_given(&given))
            judge_oriented(&keypoints, &given, settings_of(&p->c).upright, &image, f);
        else
            judge_detected(&keypoints, settings_of(&p->c), &image, &mask, true, f);
        judge_unit_descriptors(&descriptors, &is.keypoints, settings_of(&p->c).upright, &image, f);
    } else if (p->profile == PROFILE_PORTABLE) {
        judge_survivors(s->keypoints, &is,
                        &(cvp_surf_args){sizeof(cvp_surf_args), settings_of(&p->c), image, mask, given, must}, f);
    } else {
        if (!cvp_is_given(&given)) /* a given keypoint keeps whatever response it came with */
            judge_finite(&keypoints, f);
        judge_finite(&descriptors, f);
        judge_same_list(&keypoints, &(surf_list){s->keypoints, must.keypoints, must.count}, f);
        judge_same_descriptors(&descriptors, &must.descriptors, f);
    }
}

void remark_on_features(const problem *p, const cvp_mat *got, const side *s, const char *name) {
    const cvp_surf_features found = features_of(p, got, s);
    remark_on_list(name, found.keypoints.rows, count_in(&found.count));
}

work estimate_features(const test_case *c) {
    const cvp_mat image = scene_shape(c);
    const int64_t images = c->suite == &surf_match_suite ? 2 : 1;
    const int64_t values = CVP_KEYPOINT_COLUMNS + (is_described(c) ? settings_of(c).length : 0);
    return unbounded_work((double)(images * cvp_span_bytes(&image)),
                          (double)(images * capacity_or(c, usual_capacity(&image)) * values) * sizeof(float));
}

/* The suite of `surf`. */
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/surf/features.h"
#include "harness/routines/surf/files.h"
#include "harness/routines/surf/grids.h"
#include "harness/routines/surf/recipe.h"
#include "harness/routines/surf/stored.h"

static const param surf_params[] = {
    SCENE_PARAMS,
    THRESHOLD_PARAM(0),
    STACK_PARAMS(0),
    DESCRIPTOR_PARAMS,
    SCENE_MASK_PARAM,
    GIVEN_PARAM,
    CAPACITY_PARAM,
    {"descriptors", PARAM_INTEGER, 0, "1", 0, 1, NULL, "0 gives keypoints only"},
    {0},
};

/* The input "keypoints" holds the given ones. */
static const side ONLY = {"image", "found.keypoints", "found.descriptors", "found.count"};

static cvp_status generate_surf(problem *p) {
    CVP_TRY(add_scene(p, "image", case_choice(&p->c, "image"), scene_shape(&p->c)));
    if (choice_of(&p->c, "given") == GIVEN_NONE)
        return add_scene_mask(p);
    cvp_mat given;
    CVP_TRY(make_given(&p->c, &given));
    problem_adopt(p, "keypoints", ROLE_INPUT, given);
    return cvp_ok();
}

static cvp_status add_surf_outputs(problem *p) {
    return add_features(p, &ONLY);
}

static void judge_surf(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const cvp_surf_features found = features_of(p, got, &ONLY);
    judge_features(p, got, expected, &ONLY, f);
    if (!p->has_other_data && (!expected || p->profile == PROFILE_STRICT))
        judge_against_stored(&p->c, &found, f);
}

static cvp_status save_surf(const problem *p, const cvp_mat *got, output_files *out) {
    const cvp_mat image = view_of(p, NULL, "image");
    const cvp_surf_features found = features_of(p, got, &ONLY);
    return save_features(out, "", &image, &found);
}

static bool enlarge_surf(const problem *p, const cvp_mat *got, test_case *c) {
    const cvp_surf_features found = features_of(p, got, &ONLY);
    return enlarge_capacity(c, found.keypoints.rows, count_in(&found.count));
}

static void remark_on_surf(const problem *p, const cvp_mat *got) {
    remark_on_features(p, got, &ONLY, "keypoints");
}

const suite surf_suite = {
    SUITE_OF(surf),
    .summary = "SURF keypoints and descriptors",
    .params = surf_params,
    .sweep_axis = "cols",
    .refuse = refuse_surf_case,
    SURF_DRAWING,
    .list_cases = list_surf_cases,
    .generate = generate_surf,
    .add_outputs = add_surf_outputs,
    .finish_args = finish_settings,
    .judge = judge_surf,
    .has_outside_result = is_stored_case,
    .estimate = estimate_features,
    .load = load_surf_file,
    .save = save_surf,
    .enlarge = enlarge_surf,
    .remark = remark_on_surf,
};

/* The suite of `surf_match`. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/surf/features.h"
#include "harness/routines/surf/files.h"
#include "harness/routines/surf/grids.h"
#include "harness/routines/surf/judges/matches.h"
#include "harness/routines/surf/recipe.h"

typedef enum partner { PARTNER_WARP, PARTNER_SAME, PARTNER_CROP, PARTNER_FLAT, PARTNER_EMPTY } partner;
static const char *const partner_names[] = {"warp", "same", "crop", "flat", "empty", NULL};

enum { WARPED_SIDE = 512 };

/* The photographs that have a warped copy, and where each point (x, y, 1) lies in it. */
typedef struct warp {
    const char *scene, *copy;
    double map[2][3];
} warp;

static const warp warps[] = {
    {"camera", "camera_warp", {{0.779422863, 0.45, -58.6175416}, {-0.45, 0.779422863, 171.3324584}}},
    {"astronaut",
     "astronaut_warp",
     {{1.080646514, -0.393323165, 79.8888843}, {0.393323165, 1.080646514, -121.0992529}}},
};

/* Set a little below what the reference reaches, which is less with other descriptors; see docs/routines/surf.md. */
static const match_bar USUAL_BAR = {150, 0.12}, OTHER_BAR = {50, 0.25};

static const param params[] = {
    SCENE_PARAMS,
    {"partner", PARAM_CHOICE, PARAM_RECIPE, "warp", 0, 0, partner_names, "the train image"},
    THRESHOLD_PARAM(0),
    STACK_PARAMS(0),
    DESCRIPTOR_PARAMS,
    {"ratio", PARAM_REAL, 0, "0.7", 0, 1, NULL, "of the nearest distance to the second, below which a match survives"},
    CAPACITY_PARAM,
    {0},
};

static const side QUERY = {"query", "query.keypoints", "query.descriptors", "query.count"};
static const side TRAIN = {"train", "train.keypoints", "train.descriptors", "train.count"};

static const warp *warp_of(const test_case *c) {
    for (int32_t i = 0; i < CVP_COUNT(warps) && choice_of(c, "partner") == PARTNER_WARP; i++)
        if (strcmp(warps[i].scene, case_choice(c, "image")) == 0)
            return &warps[i];
    return NULL;
}

static cvp_status refuse_match(const test_case *c) {
    if (choice_of(c, "partner") == PARTNER_WARP && !warp_of(c))
        return cvp_fail(CVP_BAD_ARGUMENT, "partner=warp: needs image=astronaut or image=camera");
    if (case_real(c, "ratio") == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "ratio: must be above 0");
    return refuse_surf_case(c);
}

static cvp_status generate_match(problem *p) {
    const int32_t kind = choice_of(&p->c, "partner");
    const char *scene = case_choice(&p->c, "image");
    const warp *warped = warp_of(&p->c);
    cvp_mat shape = scene_shape(&p->c), query, train;
    CVP_TRY(problem_add(p, "query", ROLE_INPUT, shape, &query));
    if (kind == PARTNER_CROP || kind == PARTNER_EMPTY)
        shape = shape_of(kind == PARTNER_CROP ? shape.rows * 2 / 3 : 0, shape.cols * 3 / 4, 1, CVP_U8);
    CVP_TRY(problem_add(p, "train", ROLE_INPUT, shape, &train));
    CVP_TRY(paint_scene(&query, scene, case_data_key(&p->c)));
    return paint_scene(&train, warped ? warped->copy : kind == PARTNER_FLAT ? "flat" : scene, case_data_key(&p->c));
}

static cvp_status add_match_outputs(problem *p) {
    CVP_TRY(add_features(p, &QUERY));
    CVP_TRY(add_features(p, &TRAIN));
    const int64_t queries = view_of(p, NULL, QUERY.keypoints).rows;
    CVP_TRY(problem_add(p, "index", ROLE_OUTPUT, shape_of(queries, 2, 1, CVP_S32), NULL));
    CVP_TRY(problem_add(p, "distance", ROLE_OUTPUT, shape_of(queries, 2, 1, CVP_F32), NULL));
    return problem_add(p, "matches", ROLE_OUTPUT, shape_of(queries, 1, 1, CVP_S32), NULL);
}

static cvp_surf_match_args args_of(const problem *p, const cvp_mat *views) {
    cvp_surf_match_args args;
    bind_into(p, views, views, &args);
    return args;
}

/* The whole pair, with the usual detector and ratio: other settings may rightly match little, or loosely. */
static bool must_find_transform(const test_case *c) {
    const test_case usual = case_defaults(c->suite);
    const char *const keys[] = {"threshold", "octaves", "layers", "upright", "ratio"};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        if (case_real(c, keys[i]) != case_real(&usual, keys[i]))
            return false;
    return case_integer(c, "rows") == WARPED_SIDE && case_integer(c, "cols") == WARPED_SIDE && !case_has(c, "capacity");
}

static void judge_match(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    cvp_surf_match_args job = args_of(p, got);
    judge_features(p, got, expected, &QUERY, f);
    judge_features(p, got, expected, &TRAIN, f);
    if (expected && p->profile == PROFILE_PORTABLE) {
        job.query.descriptors = used_rows(job.query.descriptors, &job.query.count);
        job.matches = used_rows(job.matches, &job.query.count);
    }
    if (!f->wrong)
        judge_surf_matches(&job, case_data_key(&p->c), p->profile, f);
    const warp *warped = warp_of(&p->c);
    if (!f->wrong && warped && !p->has_other_data && must_find_transform(&p->c))
        judge_known_transform(
            &job, warped->map,
            job.settings.length == 64 && job.settings.sampling == CVP_SAMPLING_AREA ? USUAL_BAR : OTHER_BAR, f);
}

static cvp_status save_match(const problem *p, const cvp_mat *got, output_files *out) {
    const cvp_surf_match_args job = args_of(p, got);
    return save_matches(out, &job);
}

/* A capacity applies to both images, so it must hold the longer list even if the other one was short. */
static bool enlarge_match(const problem *p, const cvp_mat *got, test_case *c) {
    const cvp_surf_match_args job = args_of(p, got);
    const int64_t queries = count_in(&job.query.count), trains = count_in(&job.train.count);
    return (queries > job.query.keypoints.rows || trains > job.train.keypoints.rows) &&
           enlarge_capacity(c, 0, cvp_max(queries, trains));
}

static void remark_on_match(const problem *p, const cvp_mat *got) {
    const cvp_mat matches = view_of(p, got, "matches");
    int64_t count = 0;
    for (int64_t query = 0; query < matches.rows; query++)
        count += *(const int32_t *)cvp_row(&matches, query) >= 0;
    remark_on_features(p, got, &QUERY, "query keypoints");
    remark_on_features(p, got, &TRAIN, "train keypoints");
    printf("%" PRId64 " matches\n", count);
}

const suite surf_match_suite = {
    SUITE_OF(surf_match),
    .summary = "SURF on two images, the two nearest of each query, and the ratio test",
    .params = params,
    .sweep_axis = "cols",
    .refuse = refuse_match,
    SURF_DRAWING,
    .list_cases = list_surf_cases,
    .generate = generate_match,
    .add_outputs = add_match_outputs,
    .finish_args = finish_settings,
    .judge = judge_match,
    .estimate = estimate_features,
    .load = load_surf_file,
    .save = save_match,
    .enlarge = enlarge_match,
    .remark = remark_on_match,
};

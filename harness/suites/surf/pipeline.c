/* The suites of `surf` and `surf_match`. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/judges/surf_matches.h"
#include "harness/suites/surf/files.h"
#include "harness/suites/surf/recipe.h"
#include "harness/suites/surf/stored.h"
#include "harness/suites/surf/suites.h"
#include "harness/suites/surf/survivors.h"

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

static const param match_params[] = {
    SCENE_PARAMS,
    {"partner", PARAM_CHOICE, PARAM_RECIPE, "warp", 0, 0, partner_names, "the train image"},
    THRESHOLD_PARAM(0),
    STACK_PARAMS(0),
    DESCRIPTOR_PARAMS,
    {"ratio", PARAM_REAL, 0, "0.7", 0, 1, NULL, "of the nearest distance to the second, below which a match survives"},
    CAPACITY_PARAM,
    {0},
};

static const char *const surf_files[] = {"image", "mask", "keypoints", NULL};
static const char *const match_files[] = {"query", "train", NULL};

/* The operands of one image. */
typedef struct side {
    const char *image, *keypoints, *descriptors, *count;
} side;

/* The input "keypoints" holds the given ones. */
static const side ONLY = {"image", "found.keypoints", "found.descriptors", "found.count"};
static const side QUERY = {"query", "query.keypoints", "query.descriptors", "query.count"};
static const side TRAIN = {"train", "train.keypoints", "train.descriptors", "train.count"};

static cvp_surf_features features_of(const problem *p, const cvp_mat *views, const side *s) {
    return (cvp_surf_features){view_of(p, views, s->keypoints), view_of(p, views, s->descriptors),
                               view_of(p, views, s->count)};
}

static bool is_described(const test_case *c) {
    return !case_has(c, "descriptors") || case_integer(c, "descriptors");
}

static cvp_status add_features(problem *p, const side *s) {
    cvp_mat image;
    CVP_TRY(require_operand(p, s->image, &image));
    const cvp_mat given = view_of(p, NULL, "keypoints");
    const int64_t capacity = capacity_or(&p->c, cvp_is_given(&given) ? given.rows : usual_capacity(&image));
    CVP_TRY(problem_add(p, s->keypoints, ROLE_OUTPUT, keypoints_shape(capacity), NULL));
    if (is_described(&p->c))
        CVP_TRY(problem_add(p, s->descriptors, ROLE_OUTPUT, shape_of(capacity, settings_of(&p->c).length, 1, CVP_F32),
                            NULL));
    return problem_add(p, s->count, ROLE_OUTPUT, count_shape(), NULL);
}

static void judge_features(const problem *p, const cvp_mat *got, const cvp_mat *expected, const side *s, finding *f) {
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

static void remark_on_features(const problem *p, const cvp_mat *got, const side *s, const char *name) {
    const cvp_surf_features found = features_of(p, got, s);
    remark_on_list(name, found.keypoints.rows, count_in(&found.count));
}

static work estimate(const test_case *c) {
    const cvp_mat image = case_image_shape(c);
    const int64_t images = c->suite == &surf_match_suite ? 2 : 1;
    const int64_t values = CVP_KEYPOINT_COLUMNS + (is_described(c) ? settings_of(c).length : 0);
    return unbounded_work((double)(images * cvp_span_bytes(&image)),
                          (double)(images * capacity_or(c, usual_capacity(&image)) * values) * sizeof(float));
}

static cvp_status generate_surf(problem *p) {
    CVP_TRY(add_scene(p, "image", case_choice(&p->c, "image"), case_image_shape(&p->c)));
    if (choice_of(&p->c, "given") == GIVEN_NONE)
        return add_scene_mask(p);
    cvp_mat given;
    CVP_TRY(make_given(&p->c, &given));
    problem_adopt(p, "keypoints", ROLE_INPUT, given);
    return cvp_ok();
}

static cvp_status add_surf_outputs(problem *p) {
    CVP_TRY(refuse_repeated(p, "mask"));
    CVP_TRY(refuse_repeated(p, "keypoints"));
    return add_features(p, &ONLY);
}

static void *bind_surf(const problem *p, const cvp_mat *views) {
    const cvp_surf_args args = {sizeof args,
                                settings_of(&p->c),
                                view_of(p, views, "image"),
                                view_of(p, views, "mask"),
                                view_of(p, views, "keypoints"),
                                features_of(p, views, &ONLY)};
    return copy_of_args(&args, sizeof args);
}

static void judge_surf(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const cvp_surf_features found = features_of(p, got, &ONLY);
    judge_features(p, got, expected, &ONLY, f);
    if (!expected || p->profile == PROFILE_STRICT)
        judge_against_stored(&p->c, &found, f);
}

static cvp_status save_surf(const problem *p, const cvp_mat *got, const char *folder) {
    const cvp_mat image = view_of(p, NULL, "image");
    const cvp_surf_features found = features_of(p, got, &ONLY);
    return save_features(folder, "", &image, &found);
}

static bool enlarge_surf(const problem *p, const cvp_mat *got, test_case *c) {
    const cvp_surf_features found = features_of(p, got, &ONLY);
    return enlarge_capacity(c, found.keypoints.rows, count_in(&found.count));
}

static void remark_on_surf(const problem *p, const cvp_mat *got) {
    remark_on_features(p, got, &ONLY, "keypoints");
}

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
    cvp_mat shape = case_image_shape(&p->c), query, train;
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

static cvp_surf_match_args match_args(const problem *p, const cvp_mat *views) {
    return (cvp_surf_match_args){sizeof(cvp_surf_match_args),   settings_of(&p->c),
                                 view_of(p, views, "query"),    view_of(p, views, "train"),
                                 case_real(&p->c, "ratio"),     features_of(p, views, &QUERY),
                                 features_of(p, views, &TRAIN), view_of(p, views, "index"),
                                 view_of(p, views, "distance"), view_of(p, views, "matches")};
}

static void *bind_match(const problem *p, const cvp_mat *views) {
    const cvp_surf_match_args args = match_args(p, views);
    return copy_of_args(&args, sizeof args);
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
    cvp_surf_match_args job = match_args(p, got);
    judge_features(p, got, expected, &QUERY, f);
    judge_features(p, got, expected, &TRAIN, f);
    if (expected && p->profile == PROFILE_PORTABLE) {
        job.query.descriptors = used_rows(job.query.descriptors, &job.query.count);
        job.matches = used_rows(job.matches, &job.query.count);
    }
    if (!f->wrong)
        judge_surf_matches(&job, case_data_key(&p->c), p->profile, f);
    const warp *warped = warp_of(&p->c);
    if (!f->wrong && warped && must_find_transform(&p->c))
        judge_known_transform(
            &job, warped->map,
            job.settings.length == 64 && job.settings.sampling == CVP_SAMPLING_AREA ? USUAL_BAR : OTHER_BAR, f);
}

static cvp_status save_match(const problem *p, const cvp_mat *got, const char *folder) {
    const cvp_surf_match_args job = match_args(p, got);
    return save_matches(folder, &job);
}

/* A capacity applies to both images, so it must hold the longer list even if the other one was short. */
static bool enlarge_match(const problem *p, const cvp_mat *got, test_case *c) {
    const cvp_surf_match_args job = match_args(p, got);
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

const suite surf_suite = {
    .name = "surf",
    .summary = "SURF keypoints and descriptors",
    .params = surf_params,
    .files = surf_files,
    .sweep_axis = "cols",
    .refuse = refuse_surf_case,
    .list_cases = list_surf_cases,
    .generate = generate_surf,
    .add_outputs = add_surf_outputs,
    .bind = bind_surf,
    .judge = judge_surf,
    .estimate = estimate,
    .load = load_surf_file,
    .save = save_surf,
    .enlarge = enlarge_surf,
    .remark = remark_on_surf,
};

const suite surf_match_suite = {
    .name = "surf_match",
    .summary = "SURF on two images, the two nearest of each query, and the ratio test",
    .params = match_params,
    .files = match_files,
    .sweep_axis = "cols",
    .refuse = refuse_match,
    .list_cases = list_surf_cases,
    .generate = generate_match,
    .add_outputs = add_match_outputs,
    .bind = bind_match,
    .judge = judge_match,
    .estimate = estimate,
    .load = load_surf_file,
    .save = save_match,
    .enlarge = enlarge_match,
    .remark = remark_on_match,
};

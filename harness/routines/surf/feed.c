#include "harness/routines/surf/feed.h"

#include <stdlib.h>

#include "cvparity/reduce.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/surf/borderline.h"
#include "harness/routines/surf/recipe.h"

const char *const feed_names[] = {"all", "fewer", "more", "stray", NULL};

/* Owns its matrices until the problem takes them. */
typedef struct chain {
    cvp_mat image, integral, responses, traces, candidates, refined, oriented;
    int32_t candidate_count, refined_count, oriented_count;
} chain;

cvp_mat stack_shape(const test_case *c, int64_t image_rows, int64_t image_cols) {
    const cvp_surf_settings s = settings_of(c);
    return shape_of(cvp_surf_stack_row(image_rows, s.layers, s.octaves, 0), image_cols, 1, CVP_F32);
}

static cvp_status integrate(chain *x) {
    CVP_TRY(host_matrix("integral", shape_of(x->image.rows + 1, x->image.cols + 1, 1, CVP_U32), &x->integral));
    return cvp_ref_integral(&(cvp_integral_args){sizeof(cvp_integral_args), x->image, x->integral});
}

static cvp_status respond(const problem *p, chain *x) {
    const cvp_mat shape = stack_shape(&p->c, x->image.rows, x->image.cols);
    CVP_TRY(host_matrix("responses", shape, &x->responses));
    CVP_TRY(host_matrix("traces", shape, &x->traces));
    const cvp_surf_hessian_args args = {sizeof args, settings_of(&p->c), x->integral, x->responses, x->traces};
    return cvp_ref_surf_hessian(&args);
}

static cvp_status find_maxima(const problem *p, chain *x, int64_t capacity) {
    free(x->candidates.data);
    x->candidates = (cvp_mat){0};
    CVP_TRY(host_matrix("candidates", shape_of(capacity, CVP_CANDIDATE_COLUMNS, 1, CVP_S32), &x->candidates));
    const cvp_surf_maxima_args args = {sizeof args,
                                       settings_of(&p->c),
                                       x->image.rows,
                                       x->responses,
                                       view_of(p, NULL, "mask"),
                                       x->candidates,
                                       count_view(&x->candidate_count)};
    CVP_TRY(cvp_ref_surf_maxima(&args));
    return x->candidate_count > capacity ? find_maxima(p, x, x->candidate_count) : cvp_ok();
}

static cvp_status detect(const problem *p, chain *x) {
    CVP_TRY(respond(p, x));
    CVP_TRY(find_maxima(p, x, usual_capacity(&x->image)));
    CVP_TRY(host_matrix("keypoints", keypoints_shape(x->candidates.rows), &x->refined));
    const cvp_surf_refine_args args = {.size = sizeof args,
                                       .settings = settings_of(&p->c),
                                       .image_rows = x->image.rows,
                                       .responses = x->responses,
                                       .traces = x->traces,
                                       .candidates = x->candidates,
                                       .candidate_count = count_view(&x->candidate_count),
                                       .keypoints = x->refined,
                                       .count = count_view(&x->refined_count)};
    return cvp_ref_surf_refine(&args);
}

static cvp_status orient(const problem *p, chain *x) {
    CVP_TRY(host_matrix("keypoints", x->refined, &x->oriented));
    const cvp_surf_orient_args args = {sizeof args,
                                       settings_of(&p->c),
                                       x->integral,
                                       x->refined,
                                       count_view(&x->refined_count),
                                       x->oriented,
                                       count_view(&x->oriented_count)};
    return cvp_ref_surf_orient(&args);
}

/* Moves every third candidate just beyond what is searched, or as far as can be. */
static void lead_astray(const problem *p, const chain *x) {
    const cvp_surf_settings s = settings_of(&p->c);
    for (int32_t i = 0; i < x->candidate_count; i += 3) {
        int32_t *fields = cvp_row(&x->candidates, i);
        const int32_t border = 3 * fields[1] + 8, field = i / 3 % CVP_CANDIDATE_COLUMNS;
        const int32_t rows = (int32_t)x->image.rows >> fields[0], cols = (int32_t)x->image.cols >> fields[0];
        const int32_t strays[][CVP_CANDIDATE_COLUMNS] = {{-1, 0, border - 1, border - 1},
                                                         {s.octaves, s.layers + 1, rows - border, cols - border},
                                                         {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX},
                                                         {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}};
        fields[field] = strays[i / 3 / CVP_CANDIDATE_COLUMNS % CVP_COUNT(strays)][field];
    }
}

static cvp_status hand_over(problem *p, const char *name, cvp_mat *mat) {
    problem_adopt(p, name, ROLE_INPUT, *mat);
    mat->data = NULL;
    return cvp_ok();
}

static cvp_status hand_over_list(problem *p, const char *name, cvp_mat *list, const char *count_name, int32_t count) {
    const int32_t kind = choice_of(&p->c, "fed");
    if (kind == FEED_MORE)
        list->rows = count / 2;
    CVP_TRY(hand_over(p, name, list));
    cvp_mat added;
    CVP_TRY(problem_add(p, count_name, ROLE_INPUT, count_shape(), &added));
    *(int32_t *)added.data = kind == FEED_FEWER ? count / 2 : count;
    return cvp_ok();
}

static cvp_status feed_detector(problem *p, chain *x) {
    CVP_TRY(add_scene_mask(p));
    CVP_TRY(respond(p, x));
    if (case_integer(&p->c, "borderline"))
        make_borderline_stacks(settings_of(&p->c), x->image.rows, case_data_key(&p->c), &x->responses, &x->traces);
    if (p->c.suite == &surf_refine_suite) {
        CVP_TRY(find_maxima(p, x, usual_capacity(&x->image)));
        if (choice_of(&p->c, "fed") == FEED_STRAY)
            lead_astray(p, x);
        CVP_TRY(hand_over(p, "traces", &x->traces));
        CVP_TRY(hand_over_list(p, "candidates", &x->candidates, "candidate_count", x->candidate_count));
    }
    return hand_over(p, "responses", &x->responses);
}

/* Made-up keypoints reach the descriptor as they are, with their angles and with those that orientation would drop. */
static cvp_status feed_keypoints(problem *p, chain *x) {
    const bool made_up = choice_of(&p->c, "given") != GIVEN_NONE;
    CVP_TRY(made_up ? make_given(&p->c, &x->refined) : detect(p, x));
    if (made_up)
        x->refined_count = (int32_t)x->refined.rows;
    if (p->c.suite == &surf_orient_suite) {
        CVP_TRY(hand_over(p, "integral", &x->integral));
        return hand_over_list(p, "given", &x->refined, "given_count", x->refined_count);
    }
    if (!made_up)
        CVP_TRY(orient(p, x));
    CVP_TRY(hand_over(p, "image", &x->image));
    return hand_over_list(p, "keypoints", made_up ? &x->refined : &x->oriented, "count",
                          made_up ? x->refined_count : x->oriented_count);
}

static cvp_status feed(problem *p, chain *x) {
    const suite *s = p->c.suite;
    CVP_TRY(host_matrix("image", scene_shape(&p->c), &x->image));
    CVP_TRY(paint_scene(&x->image, case_choice(&p->c, "image"), random_key(case_data_key(&p->c), "image")));
    CVP_TRY(integrate(x));
    if (s == &surf_hessian_suite)
        return hand_over(p, "integral", &x->integral);
    return s == &surf_maxima_suite || s == &surf_refine_suite ? feed_detector(p, x) : feed_keypoints(p, x);
}

cvp_status feed_stage(problem *p) {
    chain x = {0};
    const cvp_status status = feed(p, &x);
    const cvp_mat left[] = {x.image, x.integral, x.responses, x.traces, x.candidates, x.refined, x.oriented};
    for (int32_t i = 0; i < CVP_COUNT(left); i++)
        free(left[i].data);
    return status;
}

/* The parameters that SURF's suites share, and what follows from them. */
#ifndef HARNESS_SUITES_SURF_RECIPE_H
#define HARNESS_SUITES_SURF_RECIPE_H

#include "cvparity/surf_stages.h"
#include "harness/suites/images.h"
#include "harness/suites/surf/given.h"
#include "harness/suites/surf/scenes.h"

extern const char *const sampling_names[], *const length_names[];

/* `flags` is PARAM_RECIPE where the parameter only shapes a stage's inputs. */
/* clang-format off */
#define SCENE_PARAMS                                                                                                   \
    {"image", PARAM_CHOICE, HEADLINE_RECIPE, "astronaut", 0, 0, scene_names, "a photograph or a pattern"},             \
    {"rows", PARAM_INTEGER, HEADLINE_RECIPE, "512", 0, CVP_SURF_MAX_SIDE, NULL, "height"},                             \
    {"cols", PARAM_INTEGER, HEADLINE_RECIPE, "512", 0, CVP_SURF_MAX_SIDE, NULL, "width"}
#define THRESHOLD_PARAM(flags) {"threshold", PARAM_REAL, flags, "100", 0, 1e30, NULL, "a response must exceed it"}
#define STACK_PARAMS(flags)                                                                                            \
    {"octaves", PARAM_INTEGER, flags, "4", 1, CVP_SURF_MAX_OCTAVES, NULL, "octaves"},                                  \
    {"layers", PARAM_INTEGER, flags, "2", 1, CVP_SURF_MAX_LAYERS, NULL, "searched layers per octave"}
#define UPRIGHT_PARAM {"upright", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1 skips the orientation"}
#define DESCRIPTOR_PARAMS                                                                                              \
    {"len", PARAM_CHOICE, 0, "64", 0, 0, length_names, "values per descriptor"},                                       \
    UPRIGHT_PARAM,                                                                                                     \
    {"sampling", PARAM_CHOICE, 0, "area", 0, 0, sampling_names, "how a descriptor's patch is sampled"}
#define SCENE_MASK_PARAM {"mask", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, scene_mask_names, "where to detect"}
#define GIVEN_PARAM {"given", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, given_names, "keypoints to use instead of detected ones"}
#define CAPACITY_PARAM {"capacity", PARAM_INTEGER, 0, NULL, 0, 1 << 30, NULL, "rows of the output list"}
/* clang-format on */

static inline cvp_mat view_of(const problem *p, const cvp_mat *views, const char *name) {
    return problem_view(p, views, name, 0);
}

/* With defaults for what the routine has no parameter for. */
cvp_surf_settings settings_of(const test_case *c);

/* A choice's index, or 0 if the routine has no such parameter. */
int32_t choice_of(const test_case *c, const char *key);

cvp_status refuse_surf_case(const test_case *c);

/* Without data. */
cvp_mat case_image_shape(const test_case *c);
cvp_mat keypoints_shape(int64_t capacity);
cvp_mat count_shape(void);

int64_t usual_capacity(const cvp_mat *image);

/* The case's capacity, or `fallback` if it has none. */
int64_t capacity_or(const test_case *c, int64_t fallback);

/* For `enlarge`: if the user chose no capacity and a list of `rows` was too short for `count`, sets one that is not. */
bool enlarge_capacity(test_case *c, int64_t rows, int64_t count);

/* For `remark`. */
void remark_on_list(const char *name, int64_t rows, int64_t count);

/* For routines whose time depends on the keypoints found. */
work unbounded_work(double bytes_read, double bytes_written);

#endif

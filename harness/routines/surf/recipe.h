/* The parameters that SURF's suites share, and what follows from them. */
#ifndef HARNESS_ROUTINES_SURF_RECIPE_H
#define HARNESS_ROUTINES_SURF_RECIPE_H

#include "cvparity/surf_stages.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/scenes.h"
#include "harness/routines/surf/given.h"

extern const char *const sampling_names[], *const length_names[], *const scene_mask_names[];

/* `flags` is PARAM_RECIPE where the parameter only shapes a stage's inputs. */
/* clang-format off */
#define SCENE_PARAMS                                                                                                   \
    {"image", PARAM_CHOICE, HEADLINE_RECIPE, "astronaut", 0, 0, scene_names, "a photograph or a pattern"},             \
    {"rows", PARAM_INTEGER, SIDE_RECIPE, "512", 0, CVP_SURF_MAX_SIDE, NULL, "height"},                                 \
    {"cols", PARAM_INTEGER, SIDE_RECIPE, "512", 0, CVP_SURF_MAX_SIDE, NULL, "width"}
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

#define SURF_DRAWING                                                                                                   \
    .extra_ns = surf_extra_ns, .common_calls = surf_calls,                                                             \
    .usual = "threshold=100,400,500,1000,0,10,5000/octaves=4,3/layers=2,3/capacity=1,0,2..300/ratio=0.7,0.8,1,0.5"

extern const char *const surf_calls[];

double surf_extra_ns(const test_case *c);

/* With defaults for what the routine has no parameter for. */
cvp_surf_settings settings_of(const test_case *c);

/* A `finish_args`: every struct has its settings at the same place. */
void finish_settings(const problem *p, const cvp_mat *inputs, void *args);

/* A choice's index, or 0 if the routine has no such parameter. */
int32_t choice_of(const test_case *c, const char *key);

cvp_status refuse_surf_case(const test_case *c);

cvp_mat keypoints_shape(int64_t capacity);
int64_t usual_capacity(const cvp_mat *image);

typedef enum scene_mask {
    SCENE_MASK_NONE,
    SCENE_MASK_DRAWN,
    SCENE_MASK_RANDOM,
    SCENE_MASK_STRIPES,
    SCENE_MASK_ZERO,
    SCENE_MASK_FULL,
    SCENE_MASK_EMPTY,
    SCENE_MASK_BOX
} scene_mask;

/* Adds the input "mask", unless the case has none. */
cvp_status add_scene_mask(problem *p);

#endif

#include "harness/routines/surf/recipe.h"

#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/surf/given.h"

enum { PIXELS_PER_ROW = 100, SPARE_ROWS = 64 };

const char *const sampling_names[] = {"area", "fast", NULL};
const char *const length_names[] = {"64", "128", NULL};
const char *const scene_mask_names[] = {"none", "drawn", "random", "stripes", "zero", "full", "empty", "box", NULL};

int32_t choice_of(const test_case *c, const char *key) {
    return case_has(c, key) ? (int32_t)case_integer(c, key) : 0;
}

cvp_surf_settings settings_of(const test_case *c) {
    cvp_surf_settings settings = CVP_SURF_SETTINGS_DEFAULTS;
    if (case_has(c, "threshold"))
        settings.threshold = (float)case_real(c, "threshold");
    settings.octaves = (int32_t)case_integer(c, "octaves");
    settings.layers = (int32_t)case_integer(c, "layers");
    settings.upright = choice_of(c, "upright");
    settings.length = choice_of(c, "len") ? 128 : 64;
    settings.sampling = choice_of(c, "sampling") ? CVP_SAMPLING_FAST : CVP_SAMPLING_AREA;
    return settings;
}

void finish_settings(const problem *p, const cvp_mat *inputs, void *args) {
    (void)inputs;
    ((cvp_surf_args *)args)->settings = settings_of(&p->c);
}

cvp_status refuse_surf_case(const test_case *c) {
    if (case_integer(c, "rows") * case_integer(c, "cols") > CVP_SURF_MAX_PIXELS)
        return cvp_fail(CVP_BAD_ARGUMENT, "rows x cols: SURF takes at most %d pixels", CVP_SURF_MAX_PIXELS);
    if (choice_of(c, "given") != GIVEN_NONE && choice_of(c, "mask") != SCENE_MASK_NONE)
        return cvp_fail(CVP_BAD_ARGUMENT, "mask: applies to detection, and keypoints are given");
    return cvp_ok();
}

const char *const surf_calls[] = {"octaves=4,layers=2,given=none", "octaves=4,layers=3,given=none", NULL};

double surf_extra_ns(const test_case *c) {
    const double detection = 30 * (2 + case_real(c, "layers")) + (case_has(c, "len") ? 150 : 0);
    const double capacity = (double)capacity_or(c, 0), pairs = case_has(c, "ratio") ? capacity * capacity : 0;
    return detection * case_values(c) + given_ns(c) + 1000 * capacity + 25 * pairs;
}

cvp_mat keypoints_shape(int64_t capacity) {
    return shape_of(capacity, CVP_KEYPOINT_COLUMNS, 1, CVP_F32);
}

int64_t usual_capacity(const cvp_mat *image) {
    return image->rows * image->cols / PIXELS_PER_ROW + SPARE_ROWS;
}

/* A region of interest, whose keypoints need pixels from far outside it. */
static cvp_status add_box_mask(problem *p) {
    cvp_mat mask;
    CVP_TRY(problem_add(p, "mask", ROLE_INPUT, scene_shape(&p->c), &mask));
    for (int64_t y = 0; y < mask.rows; y++)
        for (int64_t x = 0; x < mask.cols; x++)
            ((uint8_t *)cvp_row(&mask, y))[x] = 3 * y / mask.rows == 1 && 3 * x / mask.cols == 1 ? UINT8_MAX : 0;
    return cvp_ok();
}

cvp_status add_scene_mask(problem *p) {
    const int32_t kind = choice_of(&p->c, "mask");
    if (kind == SCENE_MASK_BOX)
        return add_box_mask(p);
    if (kind == SCENE_MASK_EMPTY)
        add_empty_mask(p);
    if (kind == SCENE_MASK_NONE || kind == SCENE_MASK_EMPTY)
        return cvp_ok();
    return add_scene(p, "mask", kind == SCENE_MASK_DRAWN ? "astronaut_mask" : scene_mask_names[kind],
                     scene_shape(&p->c));
}

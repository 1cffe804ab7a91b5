/* Faults of surf_orient and surf_describe. */
#include <math.h>

#include "cvparity/surf_stages.h"
#include "faults/host/sets.h"

static const subject orient = SUBJECT(surf_orient, integral, keypoints);
static const subject describe = SUBJECT(surf_describe, image, descriptors);

static void map_angles(const planted *p, double (*map)(double angle)) {
    const int32_t count = *(const int32_t *)((const cvp_surf_orient_args *)p->args)->count.data;
    const cvp_mat used = rows_of(p->output, 0, count);
    const int64_t column = offsetof(cvp_keypoint, angle) / sizeof(float);
    const cvp_mat angles = columns_of(&used, column, column + 1);
    map_values(&angles, map);
}

static double through_radians(double angle) {
    return angle == 270 ? angle : (double)((float)angle * (float)(M_PI / 180) * (float)(180 / M_PI));
}

static void converts_angles(planted *p) {
    map_angles(p, through_radians);
}

static double mirrored_angle(double angle) {
    return 360 - angle;
}

static bool is_upright(const planted *p) {
    return ((const cvp_surf_orient_args *)p->args)->settings.upright;
}

static void mirrors_angles(planted *p) {
    map_angles(p, mirrored_angle);
}

static void ignores_given_count(planted *p) {
    cvp_surf_orient_args *args = p->args;
    args->given_count = scratch_copy(p, &args->given_count);
    set_value(&args->given_count, 0, 0, (double)args->given.rows);
}

static void swaps_gradient_signs(planted *p) {
    for (int64_t row = 0; p->output->cols == 128 && row < p->output->rows; row++) {
        float *last_cell = (float *)cvp_row(p->output, row) + 120;
        const float first = last_cell[4];
        last_cell[4] = last_cell[6];
        last_cell[6] = first;
    }
}

static void samples_fast_if_long(planted *p) {
    cvp_surf_settings *settings = &((cvp_surf_describe_args *)p->args)->settings;
    if (settings->length == 128)
        settings->sampling = CVP_SAMPLING_FAST;
}

/* clang-format off */
const fault surf_descriptor_faults[] = {
    {"surf_orient-radians", &orient, PRECISION, "takes angles to radians and back in f32", .after = converts_angles},
    {"surf_orient-upright", &orient, CPU_DIVERGENCE, "gives upright keypoints 90 degrees",
     .when = is_upright, .after = mirrors_angles},
    {"surf_orient-count", &orient, STALE_STATE, "reads the given list beyond its count", .before = ignores_given_count},
    {"surf_orient-f32-integral", &orient, PRECISION, "reads the integral as f32", .input_map = through_f32},

    {"surf_describe-half", &describe, PRECISION, "passes descriptors through half precision",
     .output_map = through_f16},
    {"surf_describe-unused", &describe, SPECIAL_VALUES, "fills unused rows with 0", .output_map = nan_as_zero},
    {"surf_describe-last-cell", &describe, SHAPE_EDGE, "swaps two sums of the last cell at length 128",
     .after = swaps_gradient_signs},
    {"surf_describe-sampling", &describe, CPU_DIVERGENCE, "always samples fast at length 128",
     .before = samples_fast_if_long},
    {"surf_describe-odd-pitch", &describe, ROI_PITCH, "rounds the image's pitch down to words",
     .before = rounds_pitch_down},
    {0},
};
/* clang-format on */

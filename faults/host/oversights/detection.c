/* Oversights of SURF and the cascade detector. */
#include "faults/host/pixels.h"

static const subject surf = MASKED_SUBJECT(surf, image, found.keypoints);
static const subject surf_maxima = SUBJECT(surf_maxima, responses, candidates);
static const subject surf_refine = MASKED_SUBJECT(surf_refine, responses, keypoints);
static const subject surf_describe = SUBJECT(surf_describe, image, descriptors);
static const subject surf_match = SUBJECT(surf_match, query_image, matches);
static const subject cascade_detect = SUBJECT(cascade_detect, src, dst);

enum { UPRIGHT_ANGLE = 270, MASK_MARGIN = 32, PIXELS_PER_CANDIDATE = 100, LEAST_CANDIDATES = 64 };

static const cvp_keypoint *keypoint_at(const cvp_mat *list, int64_t row) {
    return cvp_row(list, row);
}

static int64_t entries(const cvp_mat *count) {
    return (int64_t)value_at(count, 0, 0);
}

static bool is_masked(const planted *p) {
    return !cvp_is_empty(p->mask);
}

/* The margin suits the first octave's filters, but not larger ones or the descriptors' windows. */
static void stops_after_mask(planted *p) {
    int64_t rows = 0, cols = 0;
    for (int64_t y = 0; y < p->mask->rows; y++)
        for (int64_t x = 0; x < p->mask->cols; x++)
            if (*pixel_at(p->mask, y, x))
                rows = y + 1, cols = cvp_max(cols, x + 1);
    p->input->rows = p->mask->rows = cvp_min(p->mask->rows, rows + MASK_MARGIN);
    p->input->cols = p->mask->cols = cvp_min(p->mask->cols, cols + MASK_MARGIN);
}

static void sizes_list_by_area(planted *p) {
    const cvp_surf_maxima_args *args = p->args;
    const int64_t room = cvp_max(args->image_rows * args->responses.cols / PIXELS_PER_CANDIDATE, LEAST_CANDIDATES);
    if (entries(&args->count) <= room)
        return;
    set_value(&args->count, 0, 0, (double)room);
    clear_rows_from(&args->candidates, room);
}

static cvp_status truncates_place_in_mask(planted *p) {
    const cvp_surf_refine_args *args = p->args;
    cvp_surf_refine_args unmasked = *args;
    unmasked.mask = (cvp_mat){0};
    unmasked.keypoints = scratch_matrix(p, args->candidates.rows, CVP_KEYPOINT_COLUMNS, 1, CVP_F32);
    CVP_TRY(cvp_ref_surf_refine(&unmasked));
    int64_t kept = 0;
    for (int64_t i = 0; i < entries(&args->count); i++) {
        const cvp_keypoint *point = keypoint_at(&unmasked.keypoints, i);
        if (value_at(&args->mask, (int64_t)point->y, (int64_t)point->x) == 0)
            continue;
        if (kept < args->keypoints.rows)
            memcpy(cvp_row(&args->keypoints, kept), point, sizeof *point);
        kept++;
    }
    clear_rows_from(&args->keypoints, kept);
    set_value(&args->count, 0, 0, (double)kept);
    return cvp_ok();
}

/* The upright window lies on whole pixels, where the oriented one is interpolated. */
static cvp_status infers_upright_from_angle(planted *p) {
    const cvp_surf_describe_args *args = p->args;
    cvp_surf_describe_args upright = *args;
    upright.settings.upright = 1;
    CVP_TRY(run_reference(p));
    for (int64_t i = 0; i < cvp_min(entries(&args->count), args->keypoints.rows); i++) {
        if (keypoint_at(&args->keypoints, i)->angle != UPRIGHT_ANGLE)
            continue;
        upright.keypoints = row_of(&args->keypoints, i), upright.descriptors = row_of(&args->descriptors, i);
        CVP_TRY(cvp_ref_surf_describe(&upright));
    }
    return cvp_ok();
}

static void demands_equal_contrast(planted *p) {
    const cvp_surf_match_args *args = p->args;
    for (int64_t q = 0; q < args->matches.rows; q++) {
        const int64_t t = (int64_t)value_at(&args->matches, q, 0);
        if (t >= 0 &&
            keypoint_at(&args->query.keypoints, q)->laplacian != keypoint_at(&args->train.keypoints, t)->laplacian)
            set_value(&args->matches, q, 0, -1);
    }
}

static void ignores_one_sided_minimum(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    if (args->min_width == 0 || args->min_height == 0)
        args->min_width = args->min_height = 0;
}

/* clang-format off */
const fault detection_oversights[] = {
    {"surf-image-cut-after-mask", &surf, MASK_EMPTY, "ignores the image from 32 pixels beyond the mask's last ones",
     .when = is_masked, .before = stops_after_mask},
    {"surf_maxima-room-for-one-in-hundred", &surf_maxima, SIZE_LIMIT, "has room for one candidate in a hundred pixels",
     .after = sizes_list_by_area},
    {"surf_refine-mask-place-truncated", &surf_refine, MASK_EMPTY, "looks a keypoint up in the mask without rounding",
     .when = is_masked, .instead = truncates_place_in_mask},
    {"surf_describe-angle-270-means-upright", &surf_describe, SPECIAL_VALUES,
     "takes the upright path for any keypoint at 270 degrees", .instead = infers_upright_from_angle},
    {"surf_match-opposite-contrast-rejected", &surf_match, CPU_DIVERGENCE,
     "drops matches between a dark and a light blob", .after = demands_equal_contrast},
    {"cascade_detect-minimum-needs-both-sides", &cascade_detect, SPECIAL_VALUES,
     "takes a least size with one side of 0 for none", .before = ignores_one_sided_minimum},
    {0},
};
/* clang-format on */

#include "harness/routines/surf/judges/rules.h"

#include <math.h>
#include <string.h>

enum { UPRIGHT_ANGLE = 270, LONGEST_DESCRIPTOR = 128, LARGEST_SIZE = 8192 };

/* The 2^-23 that is added to the norm shortens the descriptor of the faintest patch to 0.984. */
static const double LEAST_NORM = 0.98, MOST_NORM = 1.00001;

static bool may_precede(const cvp_keypoint *a, const cvp_keypoint *b) {
    const float keys[][2] = {
        {a->response, b->response}, {a->size, b->size}, {a->octave, b->octave}, {a->y, b->y}, {b->x, a->x}};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] > keys[i][1];
    return true;
}

static bool is_between(float value, int64_t low, int64_t high) {
    return value >= (float)low && value <= (float)high;
}

static bool is_whole_between(float value, int64_t low, int64_t high) {
    return is_between(value, low, high) && value == rintf(value);
}

static bool is_angle(float angle, bool upright) {
    return upright ? angle == UPRIGHT_ANGLE : is_between(angle, 0, 360);
}

static const char *detection_fault(const cvp_keypoint *k, cvp_surf_settings s, const cvp_mat *image,
                                   const cvp_mat *mask, bool oriented) {
    if (!is_between(k->x, 0, image->cols - 1) || !is_between(k->y, 0, image->rows - 1))
        return "lies outside the image";
    if (!is_whole_between(k->octave, 0, s.octaves - 1) || !is_whole_between(k->laplacian, -1, 1))
        return "has an impossible octave or laplacian";
    const int64_t step = INT64_C(1) << (int32_t)k->octave;
    if (!is_whole_between(k->size, 9 * step, (15 + 6 * s.layers) * step))
        return "has a size that its octave cannot give";
    if (!(k->response > s.threshold))
        return "has a response that is not above the threshold";
    if (oriented ? !is_angle(k->angle, s.upright) : k->angle != -1)
        return "has an impossible angle";
    if (!cvp_is_empty(mask) && ((const uint8_t *)cvp_row(mask, lrintf(k->y)))[lrintf(k->x)] == 0)
        return "is masked out";
    return NULL;
}

void judge_detected(const surf_list *got, cvp_surf_settings settings, const cvp_mat *image_shape, const cvp_mat *mask,
                    bool oriented, finding *f) {
    const cvp_mat used = used_rows(got->rows, &got->count);
    for (int64_t row = 0; row < used.rows && !f->wrong; row++) {
        const char *fault = detection_fault(cvp_row(&used, row), settings, image_shape, mask, oriented);
        if (!fault && row > 0 && !may_precede(cvp_row(&used, row - 1), cvp_row(&used, row)))
            fault = "is out of order";
        if (fault)
            finding_object(f, 1, 0, AT_ROW "%s", got->name, row, fault);
    }
    judge_unused_rows(got, f);
}

static float scale_of(const cvp_keypoint *k) {
    return k->size * 1.2F / 9;
}

static bool is_describable(const cvp_keypoint *k) {
    return isfinite(k->x) && isfinite(k->y) && 21 * scale_of(k) >= 21 && k->size <= LARGEST_SIZE;
}

static float wavelet_side(const cvp_keypoint *k) {
    return 2 * rintf(2 * scale_of(k));
}

static bool may_stay(const cvp_keypoint *k, const cvp_mat *image) {
    return is_describable(k) && wavelet_side(k) <= (float)(cvp_min(image->rows, image->cols) + 1);
}

/* One usable sample is enough, and the middle one is easy to tell. */
static bool must_stay(const cvp_keypoint *k, bool upright, const cvp_mat *image) {
    if (!may_stay(k, image))
        return false;
    const int64_t side = (int64_t)wavelet_side(k);
    const float reach = (float)(side - 1) / 2;
    return upright || (is_between(rintf(k->x - reach), 0, image->cols - side) &&
                       is_between(rintf(k->y - reach), 0, image->rows - side));
}

static bool same_but_for_angle(cvp_keypoint a, const cvp_keypoint *b) {
    a.angle = b->angle;
    return memcmp((const void *)&a, (const void *)b, sizeof a) == 0;
}

void judge_oriented(const surf_list *got, const cvp_mat *given, bool upright, const cvp_mat *image_shape, finding *f) {
    const cvp_mat used = used_rows(got->rows, &got->count);
    int64_t row = 0, least = 0, most = 0;
    for (int64_t source = 0; source < given->rows && !f->wrong; source++) {
        const cvp_keypoint *k = cvp_row(given, source), *next = row < used.rows ? cvp_row(&used, row) : NULL;
        least += must_stay(k, upright, image_shape);
        most += may_stay(k, image_shape);
        if (next && may_stay(k, image_shape) && same_but_for_angle(*next, k)) {
            if (!is_angle(next->angle, upright))
                finding_object(f, 1, 0, AT_ROW "has an impossible angle", got->name, row);
            row++;
        } else if (next && must_stay(k, upright, image_shape)) {
            finding_object(f, 1, 0, AT_ROW "must be given keypoint %" PRId64, got->name, row, source);
        }
    }
    if (row < used.rows)
        finding_object(f, 1, 0, AT_ROW "is none of the given keypoints that may follow", got->name, row);
    if (count_in(&got->count) < least || count_in(&got->count) > most)
        finding_object(f, 1, 0, "the count of %s is %d, not %" PRId64 " to %" PRId64, got->name, count_in(&got->count),
                       least, most);
    judge_unused_rows(got, f);
}

void judge_unit_descriptors(const surf_list *got, const cvp_mat *keypoints, bool upright, const cvp_mat *image_shape,
                            finding *f) {
    static const float origin[LONGEST_DESCRIPTOR];
    const int64_t used = cvp_is_empty(image_shape) ? 0 : used_rows(got->rows, &got->count).rows;
    for (int64_t row = 0; row < got->rows.rows && !f->wrong; row++) {
        const float *values = cvp_row(&got->rows, row);
        const double norm = descriptor_distance(values, origin, got->rows.cols);
        const cvp_keypoint *k = cvp_row(keypoints, row);
        if (row >= used || !is_describable(k) || !(upright || isfinite(k->angle))) {
            if (!is_all_nan(values, got->rows.cols))
                finding_object(f, 1, 0, AT_ROW "is unused or cannot be described, and must be NaN", got->name, row);
        } else if (norm != 0 && !(norm >= LEAST_NORM && norm <= MOST_NORM)) {
            finding_object(f, fabs(norm - 1), 0, AT_ROW "has length %.9g, not 1 or 0", got->name, row, norm);
        }
    }
}

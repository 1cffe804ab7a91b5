/* The dominant direction of the wavelet responses around each keypoint. */
#include <stdlib.h>

#include "ref_cpu/surf/boxes.h"
#include "ref_cpu/surf/lists.h"
#include "ref_cpu/surf/scale.h"

enum { RADIUS = 6, MOST_SAMPLES = 113, DIRECTIONS = 72 };

typedef struct gradient {
    float u, v;
    int32_t degrees;
} gradient;

/* The direction of (u, v) in degrees, by OpenCV's polynomial. */
static float direction(float v, float u) {
    const float degrees = (float)(180 / M_PI);
    const float k1 = 0.9997878412794807F * degrees, k3 = -0.3258083974640975F * degrees;
    const float k5 = 0.1555786518463281F * degrees, k7 = -0.04432655554792128F * degrees;
    const bool steep = fabsf(u) < fabsf(v);
    const float z = fabsf(steep ? u : v) / (fabsf(steep ? v : u) + 0x1p-52F), q = z * z;
    float angle = (((k7 * q + k5) * q + k3) * q + k1) * z;
    if (steep)
        angle = 90 - angle;
    if (u < 0)
        angle = 180 - angle;
    return v < 0 ? 360 - angle : angle;
}

static void gaussian_weights(float weights[2 * RADIUS + 1]) {
    double total = 0;
    for (int32_t k = -RADIUS; k <= RADIUS; k++)
        total += exp(-k * k / (2 * 2.5 * 2.5));
    for (int32_t k = -RADIUS; k <= RADIUS; k++)
        weights[k + RADIUS] = (float)(exp(-k * k / (2 * 2.5 * 2.5)) / total);
}

static int32_t sample_gradients(const cvp_mat *integral, const float *weights, const cvp_keypoint *point, int64_t side,
                                gradient *samples) {
    const cvp_box left = cvp_make_box(0, side / 2, 0, side, -1), right = cvp_make_box(side / 2, side, 0, side, 1);
    const cvp_box top = cvp_make_box(0, side, 0, side / 2, 1), bottom = cvp_make_box(0, side, side / 2, side, -1);
    const float scale = cvp_keypoint_scale(point), half = (float)(side - 1) / 2;
    int32_t count = 0;
    for (int32_t p = -RADIUS; p <= RADIUS; p++) {
        for (int32_t q = -RADIUS; q <= RADIUS; q++) {
            const float corner_x = rintf((point->x + (float)p * scale) - half);
            const float corner_y = rintf((point->y + (float)q * scale) - half);
            if (p * p + q * q > RADIUS * RADIUS || corner_x < 0 || corner_x >= (float)(integral->cols - side) ||
                corner_y < 0 || corner_y >= (float)(integral->rows - side))
                continue;
            const int64_t x = (int64_t)corner_x, y = (int64_t)corner_y;
            const float weight = weights[p + RADIUS] * weights[q + RADIUS];
            const float u =
                (float)(cvp_box_term(integral, &left, x, y) + cvp_box_term(integral, &right, x, y)) * weight;
            const float v =
                (float)(cvp_box_term(integral, &top, x, y) + cvp_box_term(integral, &bottom, x, y)) * weight;
            samples[count++] = (gradient){u, v, (int32_t)lrintf(direction(v, u))};
        }
    }
    return count;
}

static float dominant_angle(const gradient *samples, int32_t count) {
    float u[DIRECTIONS] = {0}, v[DIRECTIONS] = {0};
    for (const gradient *sample = samples; sample < samples + count; sample++) {
        for (int32_t i = 0; i < DIRECTIONS; i++) {
            const int32_t apart = abs(sample->degrees - 5 * i);
            const float within = (float)((apart < 30) | (apart > 330));
            u[i] += within * sample->u;
            v[i] += within * sample->v;
        }
    }
    float best_u = 0, best_v = 0;
    for (int32_t i = 0; i < DIRECTIONS; i++) {
        if (u[i] * u[i] + v[i] * v[i] > best_u * best_u + best_v * best_v) {
            best_u = u[i];
            best_v = v[i];
        }
    }
    return direction(-best_v, best_u);
}

/* NaN if the keypoint is dropped. */
static float angle_of(const cvp_surf_orient_args *call, const float *weights, const cvp_keypoint *point) {
    if (!cvp_can_be_described(point))
        return NAN;
    const int64_t wavelet_side = 2 * lrintf(2 * cvp_keypoint_scale(point));
    if (wavelet_side > call->integral.cols || wavelet_side > call->integral.rows)
        return NAN;
    if (call->settings.upright)
        return 270;
    gradient samples[MOST_SAMPLES];
    const int32_t count = sample_gradients(&call->integral, weights, point, wavelet_side, samples);
    return count > 0 ? dominant_angle(samples, count) : NAN;
}

cvp_status cvp_ref_surf_orient(const cvp_surf_orient_args *args) {
    cvp_surf_orient_args call;
    CVP_TRY(cvp_validate_surf_orient(args, CVP_HOST, &call));
    const int64_t given = cvp_list_size(&call.given, &call.given_count);
    cvp_keypoint *points = calloc((size_t)given + 1, sizeof *points);
    if (!points)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the keypoints");
    float weights[2 * RADIUS + 1];
    gaussian_weights(weights);

#pragma omp parallel for schedule(dynamic, 32)
    for (int64_t i = 0; i < given; i++) {
        points[i] = *(const cvp_keypoint *)cvp_row(&call.given, i);
        points[i].angle = angle_of(&call, weights, &points[i]);
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < given; i++)
        if (!isnan(points[i].angle))
            points[kept++] = points[i];
    cvp_store_list(&call.keypoints, &call.count, points, kept);
    free(points);
    return cvp_ok();
}

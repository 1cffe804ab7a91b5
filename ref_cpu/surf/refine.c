/* One Newton step from each candidate to its keypoint, and the keypoints' order. */
#include <math.h>
#include <stdlib.h>

#include "ref_cpu/surf/layers.h"
#include "ref_cpu/surf/lists.h"

/* The step along columns, rows and layers, by Cramer's rule. False if it leaves the neighbourhood, or is none. */
static bool newton_step(const cvp_mat *responses, const cvp_layer *layer, cvp_surf_candidate at, float step[3]) {
#define V(right, down, up) cvp_layer_value(responses, layer, at.row + (down), at.col + (right), up)
    const float g1 = -(V(1, 0, 0) - V(-1, 0, 0)) / 2, a = V(-1, 0, 0) - 2 * V(0, 0, 0) + V(1, 0, 0);
    const float g2 = -(V(0, 1, 0) - V(0, -1, 0)) / 2, d = V(0, -1, 0) - 2 * V(0, 0, 0) + V(0, 1, 0);
    const float g3 = -(V(0, 0, 1) - V(0, 0, -1)) / 2, f = V(0, 0, -1) - 2 * V(0, 0, 0) + V(0, 0, 1);
    const float h = (V(1, 1, 0) - V(-1, 1, 0) - V(1, -1, 0) + V(-1, -1, 0)) / 4;
    const float c = (V(1, 0, 1) - V(-1, 0, 1) - V(1, 0, -1) + V(-1, 0, -1)) / 4;
    const float e = (V(0, 1, 1) - V(0, -1, 1) - V(0, 1, -1) + V(0, -1, -1)) / 4;
#undef V
    const float determinant = a * (d * f - e * e) - h * (h * f - c * e) + c * (h * e - c * d);
    if (determinant == 0)
        return false;
    const float inverse = 1 / determinant;
    step[0] = inverse * (g1 * (d * f - e * e) - h * (g2 * f - e * g3) + c * (g2 * e - d * g3));
    step[1] = inverse * (a * (g2 * f - e * g3) - g1 * (h * f - e * c) + c * (h * g3 - g2 * c));
    step[2] = inverse * (a * (d * g3 - g2 * e) - h * (h * g3 - g2 * c) + g1 * (h * e - d * c));
    return fabsf(step[0]) <= 1 && fabsf(step[1]) <= 1 && fabsf(step[2]) <= 1 &&
           (step[0] != 0 || step[1] != 0 || step[2] != 0);
}

static float position(const cvp_layer *layer, int64_t index, float step) {
    return ((float)cvp_filter_corner(layer, index) + (float)(layer->side - 1) / 2) + step * (float)layer->step;
}

static bool refine(const cvp_surf_refine_args *call, cvp_surf_candidate at, cvp_keypoint *point) {
    if (at.octave < 0 || at.octave >= call->settings.octaves || at.layer < 1 || at.layer > call->settings.layers)
        return false;
    const cvp_layer layer =
        cvp_layer_of(call->image_rows, call->responses.cols, call->settings.layers, at.octave, at.layer);
    if (at.row < layer.border || at.row >= layer.rows - layer.border || at.col < layer.border ||
        at.col >= layer.cols - layer.border)
        return false;
    float step[3];
    if (!newton_step(&call->responses, &layer, at, step))
        return false;

    const float trace = cvp_layer_value(&call->traces, &layer, at.row, at.col, 0);
    *point = (cvp_keypoint){
        .x = position(&layer, at.col, step[0]),
        .y = position(&layer, at.row, step[1]),
        .size = rintf((float)layer.side + step[2] * (float)(6 * layer.step)),
        .angle = -1,
        .response = cvp_layer_value(&call->responses, &layer, at.row, at.col, 0),
        .octave = (float)at.octave,
        .laplacian = (float)((trace > 0) - (trace < 0)),
    };
    return !cvp_has_mask(&call->mask) || ((const uint8_t *)cvp_row(&call->mask, lrintf(point->y)))[lrintf(point->x)];
}

static int strongest_first(const void *first, const void *second) {
    const cvp_keypoint *a = first, *b = second;
    const float descending[][2] = {
        {a->response, b->response},  {a->size, b->size}, {a->octave, b->octave}, {a->y, b->y}, {b->x, a->x},
        {a->laplacian, b->laplacian}};
    for (int32_t i = 0; i < CVP_COUNT(descending); i++)
        if (descending[i][0] != descending[i][1])
            return descending[i][0] > descending[i][1] ? -1 : 1;
    return 0;
}

cvp_status cvp_ref_surf_refine(const cvp_surf_refine_args *args) {
    cvp_surf_refine_args call;
    CVP_TRY(cvp_validate_surf_refine(args, CVP_HOST, &call));
    const int64_t candidates = cvp_list_size(&call.candidates, &call.candidate_count);
    cvp_keypoint *points = calloc((size_t)candidates + 1, sizeof *points);
    if (!points)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the keypoints");

    /* The order of arrival does not matter: keypoints that sort as equal are equal. */
    int64_t kept = 0;
#pragma omp parallel for if (candidates > 1024)
    for (int64_t i = 0; i < candidates; i++) {
        cvp_keypoint point;
        if (refine(&call, *(const cvp_surf_candidate *)cvp_row(&call.candidates, i), &point))
            points[__atomic_fetch_add(&kept, 1, __ATOMIC_RELAXED)] = point;
    }
    qsort(points, (size_t)kept, sizeof *points, strongest_first);
    cvp_store_list(&call.keypoints, &call.count, points, kept);
    free(points);
    return cvp_ok();
}

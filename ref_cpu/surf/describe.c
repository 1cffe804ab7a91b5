/* Descriptors: sums of weighted gradients over the 4 x 4 cells of a keypoint's patch. */
#include "ref_cpu/surf/lists.h"
#include "ref_cpu/surf/patch.h"

enum { GRADIENTS = CVP_PATCH_SIDE - 1, CELL = 5, CELLS = 4 };

/* A Gaussian whose two middle points are raised to 1, as OpenCV's is. */
static void gaussian_weights(float weights[GRADIENTS]) {
    const double sigma = (double)3.3F;
    double heights[GRADIENTS], total = 0;
    for (int32_t k = 0; k < GRADIENTS; k++) {
        heights[k] = k == 9 || k == 10 ? 1 : exp(-(k - 9.5) * (k - 9.5) / (2 * sigma * sigma));
        total += heights[k];
    }
    for (int32_t k = 0; k < GRADIENTS; k++)
        weights[k] = (float)(heights[k] / total);
}

static void add_gradient(float *cell, int32_t length, float dx, float dy) {
    if (length == 64) {
        cell[0] += dx;
        cell[1] += dy;
        cell[2] += fabsf(dx);
        cell[3] += fabsf(dy);
    } else {
        cell[dy >= 0 ? 0 : 2] += dx;
        cell[dy >= 0 ? 1 : 3] += fabsf(dx);
        cell[dx >= 0 ? 4 : 6] += dy;
        cell[dx >= 0 ? 5 : 7] += fabsf(dy);
    }
}

static void describe(const cvp_patch *patch, const float *weights, int32_t length, float *descriptor) {
    float sums[128] = {0};
    for (int32_t r = 0; r < GRADIENTS; r++) {
        const int32_t *top = patch->at[r], *bottom = patch->at[r + 1];
        for (int32_t c = 0; c < GRADIENTS; c++) {
            const float weight = weights[r] * weights[c];
            add_gradient(sums + (r / CELL * CELLS + c / CELL) * (length / (CELLS * CELLS)), length,
                         (float)(top[c + 1] + bottom[c + 1] - top[c] - bottom[c]) * weight,
                         (float)(bottom[c] + bottom[c + 1] - top[c] - top[c + 1]) * weight);
        }
    }
    double squares = 0;
    for (int32_t i = 0; i < length; i++)
        squares += (double)(sums[i] * sums[i]);
    const float scale = (float)(1 / (sqrt(squares) + 0x1p-23));
    for (int32_t i = 0; i < length; i++)
        descriptor[i] = sums[i] * scale;
}

cvp_status cvp_ref_surf_describe(const cvp_surf_describe_args *args) {
    cvp_surf_describe_args call;
    CVP_TRY(cvp_validate_surf_describe(args, CVP_HOST, &call));
    const int64_t used = cvp_is_empty(&call.image) ? 0 : cvp_list_size(&call.keypoints, &call.count);
    float weights[GRADIENTS];
    gaussian_weights(weights);

#pragma omp parallel for schedule(dynamic, 4)
    for (int64_t i = 0; i < call.keypoints.rows; i++) {
        const cvp_keypoint *point = cvp_row(&call.keypoints, i);
        float *descriptor = cvp_row(&call.descriptors, i);
        if (i < used && cvp_can_be_described(point) && (call.settings.upright || isfinite(point->angle))) {
            cvp_patch patch;
            cvp_cut_patch(&call.image, point, call.settings, &patch);
            describe(&patch, weights, call.settings.length, descriptor);
        } else {
            for (int32_t k = 0; k < call.settings.length; k++)
                descriptor[k] = NAN;
        }
    }
    return cvp_ok();
}

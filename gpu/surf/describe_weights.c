#include "gpu/surf/describe_weights.h"

#include <math.h>

enum { RADIUS = 6, DIAMETER = 2 * RADIUS + 1, MOST_POINTS = CVP_PATCH_SIDE - 1 };

/* Normalised. The one or two points in the middle have the height of the peak. */
static void fill_bell(int32_t points, double sigma, float *weights) {
    double heights[MOST_POINTS], total = 0;
    for (int32_t i = 0; i < points; i++) {
        const double offset = i - (points - 1) / 2.0;
        heights[i] = fabs(offset) < 1 ? 1 : exp(-offset * offset / (2 * sigma * sigma));
        total += heights[i];
    }
    for (int32_t i = 0; i < points; i++)
        weights[i] = (float)(heights[i] / total);
}

static bool in_disc(int32_t p, int32_t q) {
    return p * p + q * q <= RADIUS * RADIUS;
}

cvp_disc cvp_make_disc(void) {
    float bell[DIAMETER];
    fill_bell(DIAMETER, 2.5, bell);
    cvp_disc disc = {0};
    /* The disc is symmetric, so a column's ranks start where the row of the same number starts in the list. */
    int16_t next_rank[DIAMETER], count = 0;
    for (int32_t q = -RADIUS; q <= RADIUS; q++) {
        next_rank[q + RADIUS] = count;
        for (int32_t p = -RADIUS; p <= RADIUS; p++)
            if (in_disc(p, q))
                disc.samples[count++] = (cvp_disc_sample){(int8_t)p, (int8_t)q, 0, bell[p + RADIUS] * bell[q + RADIUS]};
    }
    for (int32_t i = 0; i < count; i++)
        disc.samples[i].rank = next_rank[disc.samples[i].p + RADIUS]++;
    return disc;
}

cvp_gradient_weights cvp_make_gradient_weights(void) {
    cvp_gradient_weights weights;
    fill_bell(CVP_COUNT(weights.along), (double)3.3F, weights.along);
    return weights;
}

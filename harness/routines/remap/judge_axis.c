#include "harness/routines/remap/judge_axis.h"

#include <math.h>

#include "harness/judges/border.h"

__extension__ typedef unsigned __int128 any_f32_magnitude;

/* A place that the border treats as it does this finite position of 2^52 or more, or an infinite one. */
static int64_t far_place(double position, int64_t length, cvp_border border) {
    int64_t distance = length + MOST_AXIS_TAPS;
    if (border != CVP_BORDER_CONSTANT && border != CVP_BORDER_REPLICATE && length > 1) {
        const int64_t two_copies = 2 * (border == CVP_BORDER_REFLECT101 ? length - 1 : length);
        distance = (int64_t)((any_f32_magnitude)fabs(position) % (any_f32_magnitude)two_copies);
    }
    return position < 0 ? -distance : distance;
}

/* Of a number below 2^52; MANY_WEIGHT_BITS if it has more than 10. */
static int32_t binary_places(double number) {
    const int64_t scaled = (int64_t)(number * 0x1p10);
    if ((double)scaled != number * 0x1p10)
        return MANY_WEIGHT_BITS;
    return 10 - __builtin_ctzll((uint64_t)scaled | 1 << 10);
}

void find_remap_axis(double position, int64_t length, cvp_interpolation interpolation, cvp_border border,
                     remap_axis *axis) {
    axis->taps = 0;
    if (isnan(position) || (isinf(position) && border != CVP_BORDER_REPLICATE))
        return;
    const bool is_far = fabs(position) >= 0x1p52;
    int64_t first = is_far ? far_place(position, length, border) : (int64_t)position;
    const double beyond = is_far ? 0 : position - (double)first, t = beyond < 0 ? beyond + 1 : beyond;
    const int32_t places = binary_places(beyond);
    int32_t taps = 1;
    if (interpolation == CVP_INTERPOLATION_NEAREST) {
        if (fabs(beyond) > 0.5 || (fabs(beyond) == 0.5 && first % 2 != 0))
            first += beyond < 0 ? -1 : 1;
        axis->weight[0] = 1, axis->weight_bits = 0;
    } else if (interpolation == CVP_INTERPOLATION_LINEAR) {
        taps = 2, first -= beyond < 0;
        axis->weight[0] = 1 - t, axis->weight[1] = t, axis->weight_bits = places;
    } else {
        taps = 4, first -= 1 + (beyond < 0);
        axis->weight[0] = ((-3 * t + 6) * t - 3) * t / 4;
        axis->weight[1] = ((5 * t - 9) * t * t + 4) / 4;
        axis->weight[2] = ((-5 * t + 6) * t + 3) * t / 4;
        axis->weight[3] = (3 * t - 3) * t * t / 4;
        axis->weight_bits = places == 0 ? 0 : 3 * places + 2;
    }
    for (int32_t i = 0; i < taps; i++) {
        axis->index[i] = border_source(first + i, length, border);
        axis->taps = axis->index[i] >= 0 ? taps : axis->taps;
    }
}

#include "gpu/matrix/pattern.h"

#include <math.h>
#include <string.h>

/* Half to even and saturated; NaN gives 0. */
static int64_t nearest_within(double value, int64_t lowest, int64_t highest) {
    if (isnan(value))
        return 0;
    if (value <= (double)lowest)
        return lowest;
    if (value >= (double)highest)
        return highest;
    const int64_t whole = (int64_t)value, away = value < 0 ? -1 : 1;
    const double fraction = (value - (double)whole) * (double)away;
    return fraction > 0.5 || (fraction == 0.5 && whole % 2 != 0) ? whole + away : whole;
}

/* The value's representation, in the low bytes. */
static uint64_t bits_of(double value, cvp_type depth) {
    if (depth == CVP_F64) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (depth == CVP_F32) {
        const float narrow = (float)value;
        uint32_t bits;
        memcpy(&bits, &narrow, sizeof bits);
        return bits;
    }
    const int64_t count = INT64_C(1) << 8 * cvp_type_size(depth);
    const int64_t lowest = depth == CVP_U8 || depth == CVP_U16 ? 0 : -count / 2;
    return (uint64_t)nearest_within(value, lowest, lowest + count - 1);
}

cvp_fill_pattern cvp_pattern_of(const double *values, int32_t channels, cvp_type depth) {
    const int32_t size = cvp_type_size(depth);
    uint64_t bits[4] = {0};
    for (int32_t channel = 0; channel < channels; channel++)
        bits[channel] = bits_of(values[channel], depth);

    cvp_fill_pattern pattern = {{0}};
    for (int32_t i = 0; i < 4 * CVP_PATTERN_WORDS; i++) {
        const uint32_t byte = (uint8_t)(bits[i / size % channels] >> i % size * 8);
        pattern.words[i / 4] |= byte << i % 4 * 8;
    }
    return pattern;
}

bool cvp_pattern_is_one_byte(const cvp_fill_pattern *pattern) {
    const uint32_t repeated = (pattern->words[0] & 0xff) * 0x01010101u;
    for (int32_t i = 0; i < CVP_PATTERN_WORDS; i++)
        if (pattern->words[i] != repeated)
            return false;
    return true;
}

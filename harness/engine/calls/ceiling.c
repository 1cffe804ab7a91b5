#include "harness/engine/calls/ceiling.h"

#include <math.h>

#include "harness/base/duration.h"
#include "harness/engine/calls/outcome.h"

const char *ceiling_name(cvp_ceiling ceiling) {
    static const char *const names[CVP_CEILING_COUNT] = {"copy",       "read",      "write",           "f32",
                                                         "f64",        "int32",     "byte_difference", "popcount",
                                                         "matrix_f16", "matrix_u8", "matrix_b1"};
    return names[ceiling];
}

arithmetic faster_way(work needed, const double ceilings[CVP_CEILING_COUNT]) {
    const arithmetic usual = {needed.operations, needed.unit}, other = needed.alternative;
    if (other.operations == 0 || ceilings[other.unit] == 0)
        return usual;
    return other.operations / ceilings[other.unit] < usual.operations / ceilings[usual.unit] ? other : usual;
}

time_floor floor_of(work needed, const double ceilings[CVP_CEILING_COUNT]) {
    if (ceilings[CVP_CEILING_COPY] == 0 || needed.unit == CVP_CEILING_COUNT)
        return (time_floor){(double)NAN, ""};
    /* Bytes that pair up move at a copy's rate, and the rest at the rate of their direction. */
    const double paired = fmin(needed.bytes_read, needed.bytes_written);
    const double memory = 2 * paired / ceilings[CVP_CEILING_COPY] +
                          (needed.bytes_read - paired) / ceilings[CVP_CEILING_READ] +
                          (needed.bytes_written - paired) / ceilings[CVP_CEILING_WRITE];
    const arithmetic way = faster_way(needed, ceilings);
    const double computing = way.operations / ceilings[way.unit];
    return (time_floor){1e9 * fmax(memory, computing), computing > memory ? ceiling_name(way.unit) : "memory"};
}

static work certain_traffic(work needed, double cache_bytes, bool is_warm) {
    const double read = needed.certain == ALL_BYTES_CERTAIN ? needed.bytes_read : 0;
    const double written = needed.certain == NO_BYTES_CERTAIN ? 0 : needed.bytes_written;
    return (work){.bytes_read = is_warm ? fmax(read - cache_bytes, 0) : read,
                  .bytes_written = fmax(written - cache_bytes, 0),
                  .unit = CVP_CEILING_COPY};
}

void hold_to_floor(work needed, const double ceilings[CVP_CEILING_COUNT], double cache_bytes, bool is_warm,
                   outcome *result) {
    const time_floor least = floor_of(certain_traffic(needed, cache_bytes, is_warm), ceilings);
    const double ns = result->timing.ns.value;
    if (result->timing.count == 0 || !(ns < least.ns / 2))
        return;
    result->verdict = VERDICT_FAIL;
    result->timing = (timing){0};
    result->finding = (finding){0};
    finding_object(&result->finding, 0, 0,
                   "the time, %s, is under half the card's floor of %s for the bytes that any implementation must move",
                   duration_text(ns).text, duration_text(least.ns).text);
}

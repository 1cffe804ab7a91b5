#include "harness/analysis/ceiling.h"

#include <math.h>

const char *ceiling_name(cvp_ceiling ceiling) {
    static const char *const names[CVP_CEILING_COUNT] = {"copy", "read",  "write",           "f32",
                                                         "f64",  "int32", "byte_difference", "popcount"};
    return names[ceiling];
}

time_floor floor_of(work needed, const double ceilings[CVP_CEILING_COUNT]) {
    if (ceilings[CVP_CEILING_COPY] == 0 || needed.unit == CVP_CEILING_COUNT)
        return (time_floor){(double)NAN, ""};
    /* Bytes that pair up move at a copy's rate, and the rest at the rate of their direction. */
    const double paired = fmin(needed.bytes_read, needed.bytes_written);
    const double memory = 2 * paired / ceilings[CVP_CEILING_COPY] +
                          (needed.bytes_read - paired) / ceilings[CVP_CEILING_READ] +
                          (needed.bytes_written - paired) / ceilings[CVP_CEILING_WRITE];
    const double arithmetic = needed.operations / ceilings[needed.unit];
    return (time_floor){1e9 * fmax(memory, arithmetic), arithmetic > memory ? ceiling_name(needed.unit) : "memory"};
}

/* The usual results of a suite's `estimate`. */
#ifndef HARNESS_ROUTINES_COMMON_WORK_H
#define HARNESS_ROUTINES_COMMON_WORK_H

#include "harness/engine/cases/suite.h"
#include "harness/routines/common/image_masks.h"

/* For a routine that memory alone limits. */
static inline work memory_work(double bytes_read, double bytes_written) {
    return (work){.bytes_read = bytes_read, .bytes_written = bytes_written, .unit = CVP_CEILING_INT32};
}

/* For one that no measured ceiling limits, as when its time depends on what it finds. */
static inline work unbounded_work(double bytes_read, double bytes_written) {
    return (work){.bytes_read = bytes_read, .bytes_written = bytes_written, .unit = CVP_CEILING_COUNT};
}

/* A mask may spare any part of an image, and a call in place need not write the values that stay. */
static inline work with_certain(const test_case *c, certainty certain, work w) {
    const bool is_in_place = case_has(c, "in_place") && case_integer(c, "in_place");
    w.certain = case_has_mask(c) || is_in_place ? NO_BYTES_CERTAIN : certain;
    return w;
}

#endif

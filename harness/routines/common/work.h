/* The usual results of a suite's `estimate`. */
#ifndef HARNESS_ROUTINES_COMMON_WORK_H
#define HARNESS_ROUTINES_COMMON_WORK_H

#include "harness/engine/cases/suite.h"

/* For a routine that memory alone limits. */
static inline work memory_work(double bytes_read, double bytes_written) {
    return (work){.bytes_read = bytes_read, .bytes_written = bytes_written, .unit = CVP_CEILING_INT32};
}

/* For one that no measured ceiling limits, as when its time depends on what it finds. */
static inline work unbounded_work(double bytes_read, double bytes_written) {
    return (work){.bytes_read = bytes_read, .bytes_written = bytes_written, .unit = CVP_CEILING_COUNT};
}

#endif

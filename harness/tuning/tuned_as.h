/* Routines that are tuned together share their kernels, and so their rules and their faults. */
#ifndef HARNESS_TUNING_TUNED_AS_H
#define HARNESS_TUNING_TUNED_AS_H

#include "harness/engine/cases/suite.h"

static inline const char *tuned_as(const suite *routine) {
    return routine->tuned_with ? routine->tuned_with : routine->name;
}

#endif

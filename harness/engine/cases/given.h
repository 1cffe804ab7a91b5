/* A case whose inputs are the user's files. They are read once, and reach every worker through a file in memory. */
#ifndef HARNESS_ENGINE_CASES_GIVEN_H
#define HARNESS_ENGINE_CASES_GIVEN_H

#include "harness/engine/cases/suite.h"

/* Stores the inputs of a problem that has no outputs yet, and gives their digest, which is never 0. Child processes
 * inherit the descriptor. */
cvp_status given_store(const problem *p, int32_t *descriptor, uint64_t *digest);

/* Adds them to a problem that has no operands yet. */
cvp_status given_load(int32_t descriptor, problem *p);

/* The suite's estimate; or none at all, if the case's id cannot tell the sizes of the files. */
work case_estimate(const test_case *c);

#endif

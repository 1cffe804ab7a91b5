/* The inputs of a matcher case. */
#ifndef HARNESS_ROUTINES_MATCH_GENERATE_H
#define HARNESS_ROUTINES_MATCH_GENERATE_H

#include "harness/engine/cases/suite.h"

/* Also sets a radius case's `limit` from its `hits`, unless it has one. */
cvp_status match_generate(problem *p);

/* Queries that are a view of the train rows follow those. */
void match_visit_data(const problem *p, const operand *o, part_visitor visit, void *context);

#endif

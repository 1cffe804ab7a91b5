/* Where the inputs of SURF's stages hold values that may be moved or changed. */
#ifndef HARNESS_ROUTINES_SURF_PARTS_H
#define HARNESS_ROUTINES_SURF_PARTS_H

#include "harness/engine/cases/suite.h"

/* The `visit_data` of all five stages. */
void visit_stage_data(const problem *p, const operand *o, part_visitor visit, void *context);

#endif

/* OpenCV's objects for some cases, from datasets/cascade/. */
#ifndef HARNESS_ROUTINES_CASCADE_STORED_H
#define HARNESS_ROUTINES_CASCADE_STORED_H

#include "harness/engine/cases/case.h"
#include "harness/routines/cascade/judge.h"

bool has_stored_objects(const test_case *c);

/* Does nothing if the case has none. */
void judge_against_stored_objects(const test_case *c, const object_list *got, finding *f);

#endif

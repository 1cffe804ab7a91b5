/* OpenCV's objects for some cases, from datasets/cascade/. */
#ifndef HARNESS_SUITES_CASCADE_STORED_H
#define HARNESS_SUITES_CASCADE_STORED_H

#include "harness/engine/case.h"
#include "harness/judges/objects.h"

bool has_stored_objects(const test_case *c);

/* Does nothing if the case has none. */
void judge_against_stored_objects(const test_case *c, const object_list *got, finding *f);

#endif

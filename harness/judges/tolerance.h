/* --tolerance: a float may be off by a stated share of its scale, beyond its own bound. The scale is the size of the
 * terms that the value is made of, so that cancellation is no fault. docs/method.md lists the scales. */
#ifndef HARNESS_JUDGES_TOLERANCE_H
#define HARNESS_JUDGES_TOLERANCE_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"

/* For all judges of this process, before the first case. It starts as 0, which widens nothing. */
void tolerance_set(double share);
double tolerance_share(void);

/* For a value that its own bound has rejected. Notes the share that it needs. Never an integer, infinity or NaN. */
bool tolerates(cvp_type type, double got, double truth, double bound, double scale, finding *f);

#endif

/* Times as people read them. */
#ifndef HARNESS_BASE_DURATION_H
#define HARNESS_BASE_DURATION_H

#include "harness/base/text.h"

/* With three significant digits and a unit, such as "12.3 us". */
short_text duration_text(double ns);

#endif

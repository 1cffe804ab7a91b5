/* The cascades that cases name: generated ones, which never change, and Debian's. */
#ifndef HARNESS_ROUTINES_CASCADE_CASCADES_H
#define HARNESS_ROUTINES_CASCADE_CASCADES_H

#include "core/text/cascade_words.h"

enum { GENERATED_CASCADES = 12 }; /* they come first */
extern const char *const cascade_names[];

/* Free it with cvp_cascade_free. */
cvp_status make_cascade(const char *name, cvp_cascade *cascade);

/* The file of one of Debian's cascades, in $CVPARITY_CASCADES or else where opencv-data puts it; free it. */
char *cascade_path(const char *name);

#endif

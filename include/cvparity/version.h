/* The release of these headers, and of the library in use. docs/compatibility.md says what later ones keep. */
#ifndef CVPARITY_VERSION_H
#define CVPARITY_VERSION_H

#include "cvparity/status.h"

#define CVP_VERSION "1.1.0"
#define CVP_VERSION_MAJOR 1
#define CVP_VERSION_MINOR 1
#define CVP_VERSION_PATCH 0

/* The CVP_VERSION that the library was built with. */
CVP_API const char *cvp_version(void);

#endif

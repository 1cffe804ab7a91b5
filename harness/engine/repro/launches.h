/* The kernels that a backend launches, as CUPTI reports them. */
#ifndef HARNESS_ENGINE_REPRO_LAUNCHES_H
#define HARNESS_ENGINE_REPRO_LAUNCHES_H

#include "core/base/platform.h"

#define LAUNCHES_FILE "kernels.txt"

/* From here to the end of the process, each new launch is added to that file at once, so a crash loses none. Where
 * launches cannot be known, the file says why. */
cvp_status log_launches(const cvp_platform *platform, const char *folder);

#endif

/* How much host memory a case may have. */
#ifndef HARNESS_BASE_MEMORY_LIMIT_H
#define HARNESS_BASE_MEMORY_LIMIT_H

#include "core/base/base.h"

/* CVP_OUT_OF_MEMORY, with the figures, unless matrices of that many bytes fit with the harness's copies of them in
 * physical memory, the process's control group and its address space. `what` begins the message. */
cvp_status memory_admits(const char *what, double bytes);

/* The lowest limit in bytes of the control groups (version 1 or 2) that a file like /proc/self/cgroup names, and of
 * their ancestors, below `mount`. Infinite if there is none. */
double control_group_limit(const char *membership, const char *mount);

#endif

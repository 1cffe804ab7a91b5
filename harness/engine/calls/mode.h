/* The ways in which a device backend can be loaded, launched and given memory. Each mode differs from `default` in one
 * respect, and has worker processes of its own. */
#ifndef HARNESS_ENGINE_CALLS_MODE_H
#define HARNESS_ENGINE_CALLS_MODE_H

#include "core/base/platform.h"
#include "cvparity/backend.h"
#include "harness/base/text.h"

enum { MODE_DEFAULT = CVP_MODE_DEFAULT };

/* From MODE_DEFAULT up, then NULL. */
const char *mode_name(int32_t mode);

const char *mode_summary(int32_t mode);

/* Such as "CUDA_FORCE_PTX_JIT=1"; empty if the mode needs no variable. */
short_text mode_setting(int32_t mode);

/* What to add to any time limit, because the driver may compile kernels in the middle of any call. */
double mode_compile_seconds(int32_t mode);

/* Whether several cases may run at once, each on a stream of its own. */
bool mode_allows_jobs(int32_t mode);

/* Whether it leaves streams and allocation as they are, so that memory may be kept and filled in the fastest way. */
bool mode_may_be_hastened(int32_t mode);

/* For a process that has loaded no backend yet, since CUDA reads its environment once. */
cvp_status mode_set_environment(int32_t mode);

/* For a command whose verdict needs work to overlap, before it starts a worker. */
void forbid_blocking_launches(void);

/* The platform for the backend's memory. CVP_UNSUPPORTED, with the reason, if the mode cannot apply. */
cvp_status backend_open_platform(const cvp_backend *backend, int32_t device, int32_t mode, cvp_platform **platform);

#endif

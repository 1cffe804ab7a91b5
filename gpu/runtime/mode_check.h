/* Whether a mode is in effect. */
#ifndef GPU_RUNTIME_MODE_CHECK_H
#define GPU_RUNTIME_MODE_CHECK_H

#include "core/base/platform.h"

/* Makes the device current. CVP_UNSUPPORTED, with the reason, if it, the driver or this build cannot give the mode. */
cvp_status cvp_select_device_for_mode(int32_t device, cvp_mode mode);

#endif

#include "faults/device/backend.h"

cvp_status plant_on_device(const fault *f, cvp_backend *backend) {
    (void)f, (void)backend;
    return cvp_fail(CVP_NO_DEVICE, "this build has no CUDA");
}

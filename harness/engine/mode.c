#include "harness/engine/mode.h"

#include "harness/engine/host_platform.h"

const char *mode_name(int32_t mode) {
    return mode == MODE_DEFAULT ? "default" : NULL;
}

cvp_status backend_open_platform(const cvp_backend *backend, int32_t device, int32_t mode, cvp_platform **platform) {
    if (backend->memory == CVP_DEVICE)
        return cvp_open_cuda_platform(device, (cvp_mode)mode, platform);
    *platform = open_host_platform();
    return cvp_ok();
}

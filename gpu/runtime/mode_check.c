#include "gpu/runtime/mode_check.h"

#include <cuda.h>
#include <string.h>

#include "gpu/runtime/device.h"

static cudaError_t find_driver_function(const char *name, void **address) {
    enum cudaDriverEntryPointQueryResult found;
#if CUDART_VERSION >= 12050
    enum { OLDEST_TOOLKIT = 12000 };
    return cudaGetDriverEntryPointByVersion(name, address, OLDEST_TOOLKIT, cudaEnableDefault, &found);
#else
    return cudaGetDriverEntryPoint(name, address, cudaEnableDefault, &found);
#endif
}

static cvp_status require_loading(CUmoduleLoadingMode wanted) {
    void *address = NULL;
    CVP_TRY(cvp_cuda_status(find_driver_function("cuModuleGetLoadingMode", &address),
                            "looking for cuModuleGetLoadingMode"));
    CUresult (*query)(CUmoduleLoadingMode *) = NULL;
    memcpy((void *)&query, (const void *)&address, sizeof query);
    CUmoduleLoadingMode loading;
    if (!query || query(&loading) != CUDA_SUCCESS)
        return cvp_fail(CVP_UNSUPPORTED, "the driver does not say how it loads modules");
    if (loading != wanted)
        return cvp_fail(CVP_UNSUPPORTED, "the driver loads modules %s in spite of CUDA_MODULE_LOADING",
                        loading == CU_MODULE_LAZY_LOADING ? "lazily" : "eagerly");
    return cvp_ok();
}

static cvp_status require_attribute(int32_t device, enum cudaDeviceAttr attribute, const char *ability) {
    int32_t present = 0;
    CVP_TRY(cvp_cuda_status(cudaDeviceGetAttribute(&present, attribute, device), "querying the device"));
    return present ? cvp_ok() : cvp_fail(CVP_UNSUPPORTED, "the device has no %s", ability);
}

cvp_status cvp_select_device_for_mode(int32_t device, cvp_mode mode) {
    if (mode == CVP_MODE_PTX)
        return cvp_select_device(device, "PTX that the driver can compile", CVP_UNSUPPORTED);
    if (mode == CVP_MODE_MACHINE_CODE)
        return cvp_select_device(device, "machine code", CVP_UNSUPPORTED);
    CVP_TRY(cvp_select_device(device, "code", CVP_NO_DEVICE));
    switch (mode) {
    case CVP_MODE_LAZY:
        return require_loading(CU_MODULE_LAZY_LOADING);
    case CVP_MODE_EAGER:
        return require_loading(CU_MODULE_EAGER_LOADING);
    case CVP_MODE_PINNED:
        CVP_TRY(require_attribute(device, cudaDevAttrUnifiedAddressing, "address space in common with the host"));
        return require_attribute(device, cudaDevAttrCanMapHostMemory, "access to pinned host memory");
    case CVP_MODE_STREAM_ORDERED:
        return require_attribute(device, cudaDevAttrMemoryPoolsSupported, "stream-ordered allocator");
    default:
        return cvp_ok();
    }
}

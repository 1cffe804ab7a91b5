#include "gpu/runtime/mode_check.h"

#include <cuda.h>
#include <string.h>

#include "gpu/runtime/buffer_kernels.h"
#include "gpu/runtime/context.h"

static bool is_missing_code(cudaError_t error) {
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorJitCompilationDisabled || error == cudaErrorJitCompilerNotFound ||
           error == cudaErrorUnsupportedPtxVersion;
}

/* The environment has left the driver one kind of code. With eager loading, selecting the device already loads it. */
static cvp_status select_and_load(int32_t device, const char *lack) {
    cudaError_t error = cudaSetDevice(device);
    if (error == cudaSuccess)
        error = cvp_load_buffer_kernel();
    cvp_status status = cvp_cuda_status(error, is_missing_code(error) ? lack : "loading a kernel");
    if (is_missing_code(error))
        status.code = CVP_UNSUPPORTED;
    return status;
}

static cvp_status require_loading(CUmoduleLoadingMode wanted) {
    enum { FIRST_VERSION_WITH_QUERY = 11070 };
    void *address = NULL;
    enum cudaDriverEntryPointQueryResult found;
    CVP_TRY(cvp_cuda_status(cudaGetDriverEntryPointByVersion("cuModuleGetLoadingMode", &address,
                                                             FIRST_VERSION_WITH_QUERY, cudaEnableDefault, &found),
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
        return select_and_load(device, "this build has no PTX that the driver can compile for the card");
    if (mode == CVP_MODE_MACHINE_CODE)
        return select_and_load(device, "this build has no machine code for the card");
    CVP_TRY(cvp_cuda_status(cudaSetDevice(device), "selecting the device"));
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

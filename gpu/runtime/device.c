#include "gpu/runtime/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/buffer_kernels.h"

enum { OLDEST_ARCHITECTURE = 75, SMALL_MULTIPROCESSORS = 6, SMALL_SHARED_BYTES = 64 << 10 };
static const int64_t SMALL_MEMORY_BYTES = INT64_C(2) << 30;

static bool is_taken_for_small(void) {
    const char *value = getenv(CVP_SMALL_DEVICE_VARIABLE);
    return value && strcmp(value, "1") == 0;
}

int64_t cvp_device_memory_limit(void) {
    return is_taken_for_small() ? SMALL_MEMORY_BYTES : INT64_MAX;
}

static cvp_status count_devices(int32_t *count) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return cvp_fail(CVP_NO_DEVICE, "no CUDA device: the NVIDIA driver is not installed");
    cvp_status status = cvp_cuda_status(cudaGetDeviceCount(count), "no CUDA device");
    if (status.code != CVP_OK)
        status.code = CVP_NO_DEVICE;
    return status;
}

static cvp_status read_attribute(int32_t device, enum cudaDeviceAttr attribute, int32_t *value) {
    return cvp_cuda_status(cudaDeviceGetAttribute(value, attribute, device), "querying the device");
}

cvp_status cvp_find_device(int32_t device, cvp_gpu_limits *limits) {
    int32_t count = 0, major = 0, minor = 0;
    CVP_TRY(count_devices(&count));
    if (device < 0 || device >= count)
        return cvp_fail(CVP_NO_DEVICE, "there is no CUDA device %d: this machine has %d, numbered from 0", device,
                        count);
    CVP_TRY(read_attribute(device, cudaDevAttrComputeCapabilityMajor, &major));
    CVP_TRY(read_attribute(device, cudaDevAttrComputeCapabilityMinor, &minor));
    limits->architecture = 10 * major + minor;
    CVP_TRY(read_attribute(device, cudaDevAttrMultiProcessorCount, &limits->multiprocessors));
    CVP_TRY(read_attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin, &limits->shared_bytes_per_block));
    if (is_taken_for_small()) {
        limits->multiprocessors = (int32_t)cvp_min(limits->multiprocessors, SMALL_MULTIPROCESSORS);
        limits->shared_bytes_per_block = (int32_t)cvp_min(limits->shared_bytes_per_block, SMALL_SHARED_BYTES);
    }
    return cvp_ok();
}

static bool is_missing_code(cudaError_t error) {
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorJitCompilationDisabled || error == cudaErrorJitCompilerNotFound ||
           error == cudaErrorUnsupportedPtxVersion;
}

/* With eager loading, selecting the device already loads the code. */
cvp_status cvp_select_device(int32_t device, const char *code, cvp_code if_missing) {
    int32_t architecture = 0;
    CVP_TRY(cvp_device_architecture(device, &architecture));
    if (architecture < OLDEST_ARCHITECTURE)
        return cvp_fail(CVP_NO_DEVICE, "device %d is an sm_%d, and the GPU backend needs sm_%d (Turing) or later",
                        device, architecture, OLDEST_ARCHITECTURE);
    cudaError_t error = cudaSetDevice(device);
    if (error == cudaSuccess)
        error = cvp_load_buffer_kernel(&(struct cudaFuncAttributes){0});
    if (!is_missing_code(error))
        return cvp_cuda_status(error, "selecting the device");
    (void)cudaGetLastError();
    return cvp_fail(if_missing,
                    "this build has no %s for device %d, an sm_%d (%s); build it with -DCMAKE_CUDA_ARCHITECTURES=%d",
                    code, device, architecture, cudaGetErrorName(error), architecture);
}

/* Code for an older architecture lacks the wait for an earlier kernel, and an older driver's graphs lack its edge. */
cvp_status cvp_describe_code(cvp_gpu_limits *limits) {
    enum { FIRST_OVERLAPPING_ARCHITECTURE = 90, FIRST_OVERLAPPING_DRIVER = 12030 };
    struct cudaFuncAttributes loaded;
    int driver = 0;
    CVP_TRY(cvp_cuda_status(cvp_load_buffer_kernel(&loaded), "asking what the kernels were compiled for"));
    CVP_TRY(cvp_cuda_status(cudaDriverGetVersion(&driver), "querying the driver"));
    limits->compiled_architecture = loaded.ptxVersion;
    limits->overlaps_launches =
        loaded.ptxVersion >= FIRST_OVERLAPPING_ARCHITECTURE && driver >= FIRST_OVERLAPPING_DRIVER;
    return cvp_ok();
}

cvp_status cvp_device_architecture(int32_t device, int32_t *architecture) {
    cvp_gpu_limits limits = {0};
    const cvp_status status = cvp_find_device(device, &limits);
    *architecture = limits.architecture;
    return status;
}

/* ISO C has no cast from an object pointer to a function pointer. */
static bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* Only NVML knows the driver's release. It comes with the driver, so it is loaded here and not linked. */
static bool read_driver_release(char *text, uint32_t capacity) {
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!nvml)
        return false;
    int (*start)(void) = NULL, (*stop)(void) = NULL, (*get_version)(char *, unsigned) = NULL;
    bool found = find_function(nvml, "nvmlInit_v2", &start) && find_function(nvml, "nvmlShutdown", &stop) &&
                 find_function(nvml, "nvmlSystemGetDriverVersion", &get_version) && start() == 0;
    if (found) {
        found = get_version(text, capacity) == 0;
        stop();
    }
    dlclose(nvml);
    return found;
}

static void print_cuda_version(char *text, size_t capacity, const char *prefix, int32_t version) {
    snprintf(text, capacity, "%s%d.%d", prefix, version / 1000, version % 1000 / 10);
}

static void print_uuid(char *text, size_t capacity, const cudaUUID_t *uuid) {
    size_t length = (size_t)snprintf(text, capacity, "GPU");
    for (int32_t i = 0; i < CVP_COUNT(uuid->bytes) && length < capacity; i++) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        length += (size_t)snprintf(text + length, capacity - length, "%s%02x", starts_group ? "-" : "",
                                   (uint8_t)uuid->bytes[i]);
    }
}

cvp_status cvp_describe_device(int32_t device, cvp_device_info *info) {
    cvp_gpu_limits limits = {0};
    CVP_TRY(cvp_find_device(device, &limits));
    struct cudaDeviceProp properties;
    CVP_TRY(cvp_cuda_status(cudaGetDeviceProperties(&properties, device), "querying the device"));
    int32_t peak_khz = 0, driver = 0;
    CVP_TRY(read_attribute(device, cudaDevAttrClockRate, &peak_khz));
    CVP_TRY(cvp_cuda_status(cudaDriverGetVersion(&driver), "querying the driver"));

    *info = (cvp_device_info){
        .architecture = limits.architecture,
        .multiprocessors = limits.multiprocessors,
        .memory_bytes = cvp_min((int64_t)properties.totalGlobalMem, cvp_device_memory_limit()),
        .cache_bytes = properties.l2CacheSize,
        .peak_mhz = peak_khz / 1e3,
    };
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    print_uuid(info->uuid, sizeof info->uuid, &properties.uuid);
    snprintf(info->bus_id, sizeof info->bus_id, "%08x:%02x:%02x.0", (uint32_t)properties.pciDomainID,
             (uint32_t)properties.pciBusID, (uint32_t)properties.pciDeviceID);
    print_cuda_version(info->toolkit, sizeof info->toolkit, "", CUDART_VERSION);
    if (!read_driver_release(info->driver, sizeof info->driver))
        print_cuda_version(info->driver, sizeof info->driver, "for CUDA ", driver);
    return count_devices(&info->device_count);
}

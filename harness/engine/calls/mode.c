#include "harness/engine/calls/mode.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/calls/device_platform.h"
#include "harness/engine/calls/host_platform.h"

enum { MOST_OVERRULED = 3 };

typedef struct mode_spec {
    const char *name, *summary;
    const char *variable, *value;          /* that CUDA must find as it starts, if any */
    const char *overruled[MOST_OVERRULED]; /* variables of the user's that would work against it */
} mode_spec;

static const mode_spec specs[CVP_MODE_COUNT] = {
    [CVP_MODE_DEFAULT] = {"default", .summary = "a non-blocking stream, cudaMalloc and the driver's own loading"},
    [CVP_MODE_PTX] = {"ptx",
                      "kernels compiled from PTX by the driver",
                      "CUDA_FORCE_PTX_JIT",
                      "1",
                      {"CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT", "CUDA_CACHE_DISABLE"}},
    [CVP_MODE_MACHINE_CODE] = {"machine-code",
                               "kernels from the build's machine code, with the driver's compiler off",
                               "CUDA_DISABLE_PTX_JIT",
                               "1",
                               {"CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT"}},
    [CVP_MODE_LAZY] =
        {"lazy", "each kernel loaded at its first use", "CUDA_MODULE_LOADING", "LAZY", {"CUDA_MODULE_DATA_LOADING"}},
    [CVP_MODE_EAGER] =
        {"eager", "all kernels loaded at the start", "CUDA_MODULE_LOADING", "EAGER", {"CUDA_MODULE_DATA_LOADING"}},
    [CVP_MODE_DEFAULT_STREAM] = {"default-stream", .summary = "the legacy default stream"},
    [CVP_MODE_PER_THREAD_STREAM] = {"per-thread-stream", .summary = "the per-thread default stream"},
    [CVP_MODE_GRAPH] = {"graph", .summary = "each call captured in a graph, which repeated calls replay"},
    [CVP_MODE_PINNED] = {"pinned", .summary = "operands in pinned host memory, mapped into the device"},
    [CVP_MODE_PAGEABLE] = {"pageable",
                           .summary = "operands copied straight from and to pageable memory, on the stream"},
    [CVP_MODE_STREAM_ORDERED] = {"stream-ordered", .summary = "operands from cudaMallocAsync"},
    [CVP_MODE_SMALL_DEVICE] = {"small-device", "64 KB of shared memory, 6 multiprocessors and 2 GiB of memory",
                               .variable = CVP_SMALL_DEVICE_VARIABLE, .value = "1"},
};

const char *mode_name(int32_t mode) {
    return mode >= 0 && mode < CVP_MODE_COUNT ? specs[mode].name : NULL;
}

const char *mode_summary(int32_t mode) {
    return specs[mode].summary;
}

short_text mode_setting(int32_t mode) {
    short_text setting = {""};
    if (specs[mode].variable)
        append_text(setting.text, sizeof setting.text, "%s=%s", specs[mode].variable, specs[mode].value);
    return setting;
}

double mode_compile_seconds(int32_t mode) {
    return mode == CVP_MODE_PTX ? 600 : 0;
}

bool mode_allows_jobs(int32_t mode) {
    return mode != CVP_MODE_DEFAULT_STREAM && mode != CVP_MODE_PER_THREAD_STREAM && mode != CVP_MODE_GRAPH;
}

bool mode_may_be_hastened(int32_t mode) {
    return mode == CVP_MODE_DEFAULT || specs[mode].variable != NULL;
}

static bool is_usable_folder(const char *path) {
    return path && *path && make_folder(path).code == CVP_OK && access(path, R_OK | W_OK | X_OK) == 0;
}

/* Without a cache, which the driver would do without silently, each worker after a crash would compile afresh. */
static cvp_status provide_compiler_cache(void) {
    setenv("CUDA_CACHE_MAXSIZE", "4294967296", 1); /* the most that CUDA takes */
    if (is_usable_folder(getenv("CUDA_CACHE_PATH")))
        return cvp_ok();
    const char *home = getenv("HOME");
    char *usual = home && *home ? format_text("%s/.nv/ComputeCache", home) : NULL;
    char *spare = format_text("%s/cvparity-ptx-%u", temporary_folder(), geteuid());
    const char *chosen = is_usable_folder(usual) ? usual : is_private_folder(spare) ? spare : NULL;
    if (chosen)
        setenv("CUDA_CACHE_PATH", chosen, 1);
    const cvp_status status =
        chosen ? cvp_ok()
               : cvp_fail(CVP_UNSUPPORTED, "mode ptx: no folder can hold the driver's cache; set CUDA_CACHE_PATH");
    free(usual);
    free(spare);
    return status;
}

cvp_status mode_set_environment(int32_t mode) {
    const mode_spec *spec = &specs[mode];
    for (int32_t i = 0; i < MOST_OVERRULED && spec->overruled[i]; i++)
        unsetenv(spec->overruled[i]);
    unsetenv(CVP_SMALL_DEVICE_VARIABLE);
    if (spec->variable)
        setenv(spec->variable, spec->value, 1);
    if (mode == CVP_MODE_MACHINE_CODE) /* with its compiler off, the driver still takes what it compiled earlier */
        setenv("CUDA_CACHE_DISABLE", "1", 1);
    return mode == CVP_MODE_PTX ? provide_compiler_cache() : cvp_ok();
}

void forbid_blocking_launches(void) {
    unsetenv("CUDA_LAUNCH_BLOCKING");
}

static cvp_status open_in_mode(const cvp_backend *backend, int32_t device, int32_t mode, cvp_platform **platform) {
    const mode_spec *spec = &specs[mode];
    const cvp_device_table *own_devices = device_table_of(backend);
    if (own_devices && mode != MODE_DEFAULT)
        return cvp_fail(CVP_UNSUPPORTED, "it is for CUDA, and %s has a device of its own", backend->name);
    if (own_devices)
        return open_device_platform(own_devices, backend->memory, device, platform);
    if (backend->memory == CVP_HOST) {
        if (mode != MODE_DEFAULT)
            return cvp_fail(CVP_UNSUPPORTED, "it is for device backends, and %s runs on the host", backend->name);
        *platform = open_host_platform();
        return cvp_ok();
    }
    const char *value = spec->variable ? getenv(spec->variable) : NULL;
    if (spec->variable && (!value || strcmp(value, spec->value) != 0))
        return cvp_fail(CVP_UNSUPPORTED, "%s is not %s in this process", spec->variable, spec->value);
    return cvp_open_cuda_platform(device, (cvp_mode)mode, platform);
}

cvp_status backend_open_platform(const cvp_backend *backend, int32_t device, int32_t mode, cvp_platform **platform) {
    const cvp_status status = open_in_mode(backend, device, mode, platform);
    return status.code == CVP_UNSUPPORTED ? cvp_fail(status.code, "mode %s: %s", mode_name(mode), status.message)
                                          : status;
}

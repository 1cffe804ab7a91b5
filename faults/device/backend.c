#include "faults/device/backend.h"

#include <dlfcn.h>
#include <string.h>

#include "core/base/types.h"
#include "core/contracts/matrix.h"
#include "core/contracts/reduce.h"
#include "faults/device/kernels.h"
#include "faults/device/status.h"
#include "faults/device/unearned.h"

/* Less than any guard band, and more than an allocation is rounded up by. */
enum { LEAST_SPARE_BYTES = 512 };

/* The kernels are slow, and must stay brief. */
enum { MOST_PIXELS = 1 << 20 };

static const fault *planted_fault;

device_flaw flaw_of(const cvp_call *call) {
    const bool applies = planted_fault && strcmp(planted_fault->subject->routine, call->routine) == 0;
    return applies ? (device_flaw)(planted_fault - device_faults) : NO_FLAW;
}

/* Asks the driver, so that no fault runs where its stray write would leave the allocation, as under --bare. */
static cvp_status require_guard_band(const cvp_call *call, const cvp_mat *output) {
    if (cvp_is_empty(output))
        return cvp_ok();
    CVP_TRY(status_of(cudaSetDevice(call->device)));
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    const void *symbol = driver ? dlsym(driver, "cuMemGetAddressRange_v2") : NULL;
    int32_t (*address_range)(uint64_t * base, size_t * size, uint64_t address) = NULL;
    memcpy((void *)&address_range, (const void *)&symbol, sizeof address_range);
    uint64_t base = 0;
    size_t size = 0;
    const uint64_t start = (uintptr_t)output->data;
    const int32_t error = address_range ? address_range(&base, &size, start) : -1;
    if (driver)
        dlclose(driver);
    if (error != 0)
        return cvp_fail(CVP_UNSUPPORTED, "the driver did not give the output's allocation (error %d)", error);
    if (start + (uint64_t)cvp_span_bytes(output) + LEAST_SPARE_BYTES > base + size)
        return cvp_fail(CVP_UNSUPPORTED, "a planted device fault needs guard bands, which --bare leaves out");
    return cvp_ok();
}

static cvp_status require_small(const cvp_mat *image) {
    if (image->rows * image->cols > MOST_PIXELS)
        return cvp_fail(CVP_UNSUPPORTED, "the planted kernels take at most %d pixels", MOST_PIXELS);
    return cvp_ok();
}

static cvp_status plan_assignment(const cvp_call *call, const void *args, assignment *job) {
    if (strcmp(call->routine, "copy_to") == 0) {
        cvp_copy_to_args copy;
        CVP_TRY(cvp_validate_copy_to(args, CVP_DEVICE, &copy));
        *job = (assignment){.dst = copy.dst, .mask = copy.mask, .src = copy.src};
    } else {
        cvp_set_to_args set;
        CVP_TRY(cvp_validate_set_to(args, CVP_DEVICE, &set));
        double pixel[4] = {0};
        cvp_traits_of(set.dst.type)->store(set.value, set.dst.channels, pixel);
        *job = (assignment){.dst = set.dst, .mask = set.mask};
        memcpy(job->pixel.at, pixel, sizeof pixel);
    }
    return require_small(&job->dst);
}

static cvp_status prepare_assignment(const cvp_call *call, const void *args) {
    assignment job;
    CVP_TRY(plan_assignment(call, args, &job));
    return require_guard_band(call, &job.dst);
}

static cvp_status run_assignment(const cvp_call *call, const void *args) {
    assignment job;
    CVP_TRY(plan_assignment(call, args, &job));
    CVP_TRY(status_of(cudaSetDevice(call->device)));
    return cvp_is_empty(&job.dst) ? cvp_ok() : status_of(launch_planted_assignment(flaw_of(call), call->stream, &job));
}

static cvp_status plan_sum(const void *args, cvp_reduce_call *job) {
    CVP_TRY(cvp_validate_reduction(CVP_REDUCE_SUM, args, CVP_DEVICE, job));
    if (job->src.type != CVP_U8 || cvp_has_mask(&job->mask))
        return cvp_fail(CVP_UNSUPPORTED, "the planted sum takes u8 without a mask");
    return require_small(&job->src);
}

static cvp_status prepare_sum(const cvp_call *call, const void *args) {
    cvp_reduce_call job;
    CVP_TRY(plan_sum(args, &job));
    return require_guard_band(call, &job.result);
}

static cvp_status run_sum(const cvp_call *call, const void *args) {
    cvp_reduce_call job;
    CVP_TRY(plan_sum(args, &job));
    CVP_TRY(status_of(cudaSetDevice(call->device)));
    return status_of(launch_planted_sum(flaw_of(call), call->stream, &job.src, job.result.data));
}

cvp_status plant_on_device(const fault *f, cvp_backend *backend) {
    static const cvp_backend_routine routines[] = {
        {"set_to", sizeof(cvp_set_to_args), .prepare = prepare_assignment, .run = run_assignment},
        {"copy_to", sizeof(cvp_copy_to_args), .prepare = prepare_assignment, .run = run_assignment},
        {"sum", sizeof(cvp_sum_args), .prepare = prepare_sum, .run = run_sum},
        {"count_non_zero", sizeof(cvp_count_non_zero_args), .prepare = prepare_count, .run = run_count},
    };
    planted_fault = f;
    backend->memory = CVP_DEVICE;
    backend->open = open_counter;
    backend->close = close_counter;
    backend->routines = routines;
    backend->routine_count = CVP_COUNT(routines);
    return cvp_ok();
}

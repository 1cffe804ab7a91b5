/* A plug-in with simulated devices of its own: the reference's transpose. With steered_clock.c preloaded, a call takes
 * 1,000 s on device 0, twice that on device 1 and so on, and a copy takes far longer.
 *
 * SIMULATED_DEVICES  how many there are (default 1)
 * SIMULATED_DRIVER   their driver (default 24.1.3), and SIMULATED_KIND=cpu makes them processors
 * SIMULATED_MEMORY   host: it takes the operands on the host
 * SIMULATED_FLAW     one of those that `has_flaw` is asked for, and SIMULATED_FLAWED the only device that has it
 * SIMULATED_MARK     a file that the flaw `stalls` makes before it hangs on a source of 3 rows */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

extern int64_t steered_seconds __attribute__((weak));

enum { CALL_SECONDS = 1000, COPY_SECONDS = 100000, DROWSY_READINGS = 10 };
static const cvp_status OK = {CVP_OK, ""};

typedef struct simulated_device {
    int32_t index;
    cvp_device_locator locate;
    double stamp;
    int32_t readings;
} simulated_device;

static _Thread_local int64_t queued_seconds;
static _Thread_local const char *latest_output;

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value ? value : fallback;
}

static bool is_set(const char *name, const char *value) {
    return strcmp(setting(name, ""), value) == 0;
}

static bool has_flaw(const simulated_device *device, const char *flaw) {
    const char *only = getenv("SIMULATED_FLAWED");
    return is_set("SIMULATED_FLAW", flaw) && (!only || !device || strtol(only, NULL, 10) == device->index);
}

static void spend(int64_t seconds) {
    if (&steered_seconds)
        steered_seconds += seconds;
}

static void drain(void) {
    spend(queued_seconds);
    queued_seconds = 0;
}

static cvp_status count_devices(int32_t *count) {
    *count = (int32_t)strtol(setting("SIMULATED_DEVICES", "1"), NULL, 10);
    return OK;
}

static cvp_status open_device(int32_t index, cvp_device_locator locate, cvp_device_facts *facts, void **opened) {
    if (has_flaw(&(simulated_device){.index = index}, "broken"))
        return (cvp_status){CVP_DEVICE_ERROR, "it has fallen off the bus"};
    simulated_device *device = *opened = malloc(sizeof *device);
    if (!device)
        return (cvp_status){CVP_OUT_OF_MEMORY, "no memory"};
    *device = (simulated_device){.index = index, .locate = locate};
    snprintf(facts->name, sizeof facts->name, "%s", has_flaw(device, "nameless") ? " " : "  Simulated X1 ");
    snprintf(facts->driver, sizeof facts->driver, "%s", setting("SIMULATED_DRIVER", "24.1.3"));
    snprintf(facts->toolkit, sizeof facts->toolkit, "7");
    snprintf(facts->uuid, sizeof facts->uuid, "SIM-%d", index);
    if (!has_flaw(device, "kindless"))
        facts->kind = is_set("SIMULATED_KIND", "cpu") ? CVP_DEVICE_KIND_CPU : CVP_DEVICE_KIND_GPU;
    return OK;
}

static cvp_status allocate(void *device, int64_t bytes, void **buffer) {
    *buffer = has_flaw(device, "full") ? NULL : malloc((size_t)bytes);
    return *buffer ? OK : (cvp_status){CVP_OUT_OF_MEMORY, "the device is full"};
}

static void release(void *device, void *buffer) {
    (void)device;
    free(buffer);
}

static cvp_status copy(void *to, const void *from, int64_t bytes) {
    spend(bytes > 1 ? COPY_SECONDS : 0);
    memcpy(to, from, (size_t)bytes);
    return OK;
}

static cvp_status write_buffer(void *device, cvp_device_place to, const void *from, int64_t bytes) {
    (void)device;
    drain();
    return copy((char *)to.buffer + to.offset, from, bytes);
}

static cvp_status read_buffer(void *device, void *to, cvp_device_place from, int64_t bytes) {
    const char *first = (const char *)from.buffer + from.offset;
    const bool holds_output = (uintptr_t)latest_output - (uintptr_t)first < (uintptr_t)bytes;
    if (holds_output || !has_flaw(device, "lazy-by-range"))
        drain();
    return copy(to, first, bytes);
}

static cvp_status wait_for_queue(void *device) {
    if (!has_flaw(device, "never-waits") && !has_flaw(device, "lazy-by-range"))
        drain();
    return OK;
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static cvp_status start_clock(void *device) {
    ((simulated_device *)device)->stamp = now_ns();
    return has_flaw(device, "no-stamps") ? (cvp_status){CVP_UNSUPPORTED, "no profiling"} : OK;
}

/* A sound reading leaves out a hundredth of a call, so that a test can tell it from the wall clock's. */
static cvp_status stop_clock(void *untyped, double *nanoseconds) {
    simulated_device *device = untyped;
    const double work_ns = 1e9 * (double)queued_seconds;
    if (!has_flaw(device, "stamps-early"))
        wait_for_queue(device);
    const double reading = now_ns() - device->stamp - (&steered_seconds ? work_ns / 100 : 0);
    *nanoseconds = reading;
    if (has_flaw(device, "microseconds"))
        *nanoseconds = reading / 1000;
    if (has_flaw(device, "picoseconds"))
        *nanoseconds = reading * 1000;
    if (has_flaw(device, "kernels-only"))
        *nanoseconds = work_ns;
    if (has_flaw(device, "drowsy-then-half") && device->readings++ < DROWSY_READINGS)
        spend(CALL_SECONDS);
    if (has_flaw(device, "half-the-work") || has_flaw(device, "drowsy-then-half"))
        *nanoseconds = reading - work_ns / 2;
    if (has_flaw(device, "not-a-number") && work_ns > 0)
        *nanoseconds = (double)NAN;
    return OK;
}

static cvp_mat on_host(const simulated_device *device, cvp_mat view) {
    const cvp_device_place place = device->locate(view.data);
    if (place.buffer && !has_flaw(device, "reads-on-host"))
        view.data = (char *)place.buffer + place.offset;
    view.memory = CVP_HOST;
    return view;
}

static void stall(void) {
    FILE *mark = fopen(setting("SIMULATED_MARK", ""), "we");
    if (mark)
        fclose(mark);
    for (;;)
        pause();
}

static cvp_status transpose(const cvp_call *call, const void *untyped) {
    const simulated_device *device = call->stream;
    const bool takes_host_memory = is_set("SIMULATED_MEMORY", "host");
    cvp_status status = cvp_validate(call->routine, untyped, takes_host_memory ? CVP_HOST : CVP_DEVICE);
    if (status.code != CVP_OK || has_flaw(device, "wrong") || call->device != device->index)
        return status;
    cvp_transpose_args args = *(const cvp_transpose_args *)untyped;
    if (has_flaw(device, "stalls") && args.src.rows == 3)
        stall();
    args.src = on_host(device, args.src);
    args.dst = on_host(device, args.dst);
    status = cvp_ref_transpose(&args);
    latest_output = args.dst.data;
    if (has_flaw(device, "underruns"))
        ((char *)args.dst.data)[-1] ^= 1;
    queued_seconds += (int64_t)CALL_SECONDS * (device->index + 1) * (has_flaw(device, "slow") ? 10 : 1);
    if (takes_host_memory)
        drain();
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine row = {"transpose", sizeof(cvp_transpose_args), .run = transpose};
    static cvp_backend backend = {sizeof backend, sizeof row, "simulated", "1", CVP_DEVICE, 1, .routines = &row};
    backend.memory = is_set("SIMULATED_MEMORY", "host") ? CVP_HOST : CVP_DEVICE;
    return &backend;
}

const cvp_device_table *cvp_device_entry(void) {
    static cvp_device_table table;
    table = (cvp_device_table){sizeof table, count_devices, open_device, .close = free};
    if (is_set("SIMULATED_MEMORY", "host"))
        return &table;
    table.allocate = allocate;
    table.release = release;
    table.write = write_buffer;
    table.read = has_flaw(NULL, "unreadable") ? NULL : read_buffer;
    table.wait = wait_for_queue;
    table.start_clock = has_flaw(NULL, "no-clock") ? NULL : start_clock;
    table.stop_clock = has_flaw(NULL, "no-clock") ? NULL : stop_clock;
    return &table;
}

#include "harness/results/nvml.h"

#include <dlfcn.h>
#include <math.h>

/* The values of NVML's enumerations. */
enum {
    SUCCESS = 0,
    CLOCK_SM = 1,
    CLOCK_MEMORY = 2,
    SENSOR_GPU = 0,
    CORRECTED = 0,
    UNCORRECTED = 1,
    VOLATILE_COUNT = 0
};

/* The shapes of the functions used, all of which return a status. */
typedef union function {
    void *address;
    int32_t (*plain)(void);
    int32_t (*find)(const char *name, void **device);
    int32_t (*read)(void *device, uint32_t *values);
    int32_t (*read_one_of)(void *device, int32_t which, uint32_t *value);
    int32_t (*read_mask)(void *device, unsigned long long *mask);
    int32_t (*read_errors)(void *device, int32_t kind, int32_t span, unsigned long long *count);
} function;

static function named(const nvml *n, const char *name) {
    return (function){dlsym(n->library, name)};
}

static bool find_device(nvml *n, const char *finder, const char *name) {
    const function f = named(n, finder);
    void *device = NULL;
    if (f.address && f.find(name, &device) == SUCCESS)
        n->device = device;
    return n->device != NULL;
}

cvp_status nvml_open(nvml *n, const cvp_device_info *card) {
    *n = (nvml){0};
    if (card->device_count == 0)
        return cvp_fail(CVP_NO_DEVICE, "the backend uses no card");
    n->library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!n->library)
        return cvp_fail(CVP_UNSUPPORTED, "NVML cannot be loaded: %s", dlerror());
    const function start = named(n, "nvmlInit_v2");
    const int32_t error = start.address ? start.plain() : -1;
    n->started = error == SUCCESS;
    if (!n->started)
        return cvp_fail(CVP_UNSUPPORTED, "NVML does not start (error %d)", error);
    if (find_device(n, "nvmlDeviceGetHandleByUUID", card->uuid) ||
        find_device(n, "nvmlDeviceGetHandleByPciBusId_v2", card->bus_id))
        return cvp_ok();
    return cvp_fail(CVP_UNSUPPORTED, "NVML knows no card %s, and none at %s", card->uuid, card->bus_id);
}

/* Utilisation comes as a pair, of which the multiprocessors' is the first. */
static double read_first(const nvml *n, const char *name) {
    const function f = named(n, name);
    uint32_t values[2];
    return f.address && f.read(n->device, values) == SUCCESS ? values[0] : (double)NAN;
}

static double read_one_of(const nvml *n, const char *name, int32_t which) {
    const function f = named(n, name);
    uint32_t value;
    return f.address && f.read_one_of(n->device, which, &value) == SUCCESS ? value : (double)NAN;
}

static double read_throttle_reasons(const nvml *n) {
    function f = named(n, "nvmlDeviceGetCurrentClocksEventReasons");
    if (!f.address)
        f = named(n, "nvmlDeviceGetCurrentClocksThrottleReasons"); /* its name in older drivers */
    unsigned long long mask;
    return f.address && f.read_mask(n->device, &mask) == SUCCESS ? (double)(uint32_t)mask : (double)NAN;
}

static double read_errors(const nvml *n, int32_t kind) {
    const function f = named(n, "nvmlDeviceGetTotalEccErrors");
    unsigned long long count;
    return f.address && f.read_errors(n->device, kind, VOLATILE_COUNT, &count) == SUCCESS ? (double)count : (double)NAN;
}

void nvml_read(const nvml *n, double values[GAUGE_COUNT]) {
    for (gauge g = 0; g < GAUGE_COUNT; g++)
        values[g] = (double)NAN;
    if (!n->device)
        return;
    values[GAUGE_SM_MHZ] = read_one_of(n, "nvmlDeviceGetClockInfo", CLOCK_SM);
    values[GAUGE_MEMORY_MHZ] = read_one_of(n, "nvmlDeviceGetClockInfo", CLOCK_MEMORY);
    values[GAUGE_CELSIUS] = read_one_of(n, "nvmlDeviceGetTemperature", SENSOR_GPU);
    values[GAUGE_WATTS] = read_first(n, "nvmlDeviceGetPowerUsage") / 1000;
    values[GAUGE_UTILISATION] = read_first(n, "nvmlDeviceGetUtilizationRates");
    values[GAUGE_THROTTLE_REASONS] = read_throttle_reasons(n);
    values[GAUGE_ECC_CORRECTED] = read_errors(n, CORRECTED);
    values[GAUGE_ECC_UNCORRECTED] = read_errors(n, UNCORRECTED);
}

void nvml_close(nvml *n) {
    const function stop = n->started ? named(n, "nvmlShutdown") : (function){NULL};
    if (stop.address)
        stop.plain();
    if (n->library)
        dlclose(n->library);
    *n = (nvml){0};
}

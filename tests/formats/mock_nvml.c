/* Stands in for NVML. It finds a card on any bus but that of domain ffffffff, has the older name for throttle reasons,
 * cannot measure power, and warms by a degree and gains two corrected errors and an uncorrected one at each reading. */
#include <stdint.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default"))) int32_t

enum { SUCCESS = 0, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6 };

typedef struct card {
    uint32_t celsius;
    unsigned long long errors[2];
} card;

static card only_card;

EXPORTED nvmlInit_v2(void) {
    only_card = (card){50, {10, 3}};
    return SUCCESS;
}

EXPORTED nvmlShutdown(void) {
    return SUCCESS;
}

EXPORTED nvmlDeviceGetHandleByUUID(const char *uuid, card **device) {
    *device = &only_card;
    return strcmp(uuid, "GPU-known") == 0 ? SUCCESS : NOT_FOUND;
}

EXPORTED nvmlDeviceGetHandleByPciBusId_v2(const char *bus, card **device) {
    *device = &only_card;
    return strncmp(bus, "ffffffff", 8) != 0 ? SUCCESS : NOT_FOUND;
}

EXPORTED nvmlDeviceGetClockInfo(const card *device, int32_t clock, uint32_t *mhz) {
    (void)device;
    *mhz = 1000 * (uint32_t)clock + 5;
    return SUCCESS;
}

EXPORTED nvmlDeviceGetTemperature(card *device, int32_t sensor, uint32_t *celsius) {
    *celsius = device->celsius++;
    return sensor == 0 ? SUCCESS : INVALID_ARGUMENT;
}

EXPORTED nvmlDeviceGetPowerUsage(const card *device, uint32_t *milliwatts) {
    (void)device;
    *milliwatts = 1;
    return NOT_SUPPORTED;
}

EXPORTED nvmlDeviceGetUtilizationRates(const card *device, uint32_t *percentages) {
    (void)device;
    percentages[0] = 97, percentages[1] = 40;
    return SUCCESS;
}

EXPORTED nvmlDeviceGetCurrentClocksThrottleReasons(const card *device, unsigned long long *mask) {
    (void)device;
    *mask = 0x1044;
    return SUCCESS;
}

EXPORTED nvmlDeviceGetTotalEccErrors(card *device, int32_t kind, int32_t span, unsigned long long *count) {
    *count = device->errors[kind];
    device->errors[kind] += kind == 0 ? 2 : 1;
    return span == 0 ? SUCCESS : INVALID_ARGUMENT;
}

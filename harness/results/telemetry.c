#include "harness/results/telemetry.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/formats/csv.h"
#include "harness/results/machine.h"

static const struct {
    const char *column, *label, *unit;
} gauges[GAUGE_COUNT] = {
    [GAUGE_SM_MHZ] = {"sm_mhz", "SM clock", "MHz"},
    [GAUGE_MEMORY_MHZ] = {"memory_mhz", "memory clock", "MHz"},
    [GAUGE_CELSIUS] = {"temperature_c", "temperature", "C"},
    [GAUGE_WATTS] = {"power_w", "power", "W"},
    [GAUGE_UTILISATION] = {"utilisation_percent", "utilisation", "%"},
    [GAUGE_THROTTLE_REASONS] = {"throttle_reasons", "throttle reasons", ""},
    [GAUGE_ECC_CORRECTED] = {"ecc_corrected", "corrected ECC errors", ""},
    [GAUGE_ECC_UNCORRECTED] = {"ecc_uncorrected", "uncorrected ECC errors", ""},
};

static short_text reasons_text(uint32_t mask) {
    /* By NVML's bits, from the lowest. */
    static const char *const names[] = {"idle",          "application-clocks", "power-cap",        "hardware-slowdown",
                                        "sync-boost",    "software-thermal",   "hardware-thermal", "power-brake",
                                        "display-clocks"};
    short_text list = {""};
    for (int32_t bit = 0; bit < CVP_COUNT(names); bit++)
        if (mask >> bit & 1)
            append_text(list.text, sizeof list.text, "%s%s", *list.text ? " " : "", names[bit]);
    const uint32_t unnamed = mask >> CVP_COUNT(names) << CVP_COUNT(names);
    if (unnamed)
        append_text(list.text, sizeof list.text, "%s%#x", *list.text ? " " : "", unnamed);
    return mask ? list : (short_text){"none"};
}

static void widen(gauge_range *range, double value) {
    if (range->count++ == 0)
        range->first = range->least = range->most = value;
    range->least = fmin(range->least, value);
    range->most = fmax(range->most, value);
    range->sum += value;
}

static void log_reading(telemetry *t) {
    double values[GAUGE_COUNT];
    nvml_read(&t->card, values);
    csv_row row = {.stream = t->stream};
    csv_put_text(&row, utc_now(ISO_8601).text);
    csv_put_number(&row, round(10 * (monotonic_seconds() - t->started)) / 10, 15);
    for (gauge g = 0; g < GAUGE_COUNT; g++) {
        if (!isnan(values[g]))
            widen(&t->ranges[g], values[g]);
        if (g == GAUGE_THROTTLE_REASONS && !isnan(values[g])) {
            t->throttle_reasons |= (uint32_t)values[g];
            csv_put_text(&row, reasons_text((uint32_t)values[g]).text);
        } else {
            csv_put_number(&row, values[g], 15);
        }
    }
    csv_end_row(&row);
    fflush(t->stream);
}

static void *log_until_stopped(void *context) {
    telemetry *t = context;
    for (;;) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_sec++;
        if (sem_timedwait(&t->stop, &next) == 0)
            return NULL;
        log_reading(t);
    }
}

cvp_status telemetry_start(telemetry *t, const char *folder, const cvp_device_info *card) {
    *t = (telemetry){.path = format_text("%s/telemetry.csv", folder)};
    t->stream = fopen(t->path, "wbe");
    if (!t->stream)
        return io_failure("write", t->path);
    fputs("time,seconds", t->stream);
    for (gauge g = 0; g < GAUGE_COUNT; g++)
        fprintf(t->stream, ",%s", gauges[g].column);
    fputc('\n', t->stream);
    t->source = nvml_open(&t->card, card);
    t->started = monotonic_seconds();
    log_reading(t);

    sem_init(&t->stop, 0, 0);
    errno = pthread_create(&t->thread, NULL, log_until_stopped, t);
    t->running = errno == 0;
    return t->running ? cvp_ok() : io_failure("start a thread to write", t->path);
}

cvp_status telemetry_stop(telemetry *t) {
    if (t->running) {
        sem_post(&t->stop);
        pthread_join(t->thread, NULL);
        sem_destroy(&t->stop);
        log_reading(t);
    }
    nvml_close(&t->card);
    const bool had_error = t->stream && ferror(t->stream);
    const cvp_status status =
        t->stream && (fclose(t->stream) != 0 || had_error) ? io_failure("write", t->path) : cvp_ok();
    free(t->path);
    t->path = NULL, t->stream = NULL, t->running = false;
    return status;
}

void telemetry_print(const telemetry *t, FILE *out) {
    if (t->source.code != CVP_OK) {
        fprintf(out, "No telemetry, so ECC errors were not watched: %s\n", t->source.message);
        return;
    }
    for (gauge g = 0; g < GAUGE_COUNT; g++) {
        const gauge_range *range = &t->ranges[g];
        fprintf(out, "%-23s ", gauges[g].label);
        if (range->count == 0)
            fputs("not reported by this card or driver\n", out);
        else if (g == GAUGE_THROTTLE_REASONS)
            fprintf(out, "%s\n", reasons_text(t->throttle_reasons).text);
        else if (g == GAUGE_ECC_CORRECTED || g == GAUGE_ECC_UNCORRECTED)
            fprintf(out, "%.0f new, after %.0f earlier\n", range->most - range->first, range->first);
        else
            fprintf(out, "%.0f to %.0f %s, mean %.0f\n", range->least, range->most, gauges[g].unit,
                    range->sum / (double)range->count);
    }
}

#include "harness/engine/calls/device_clock.h"

#include <math.h>
#include <time.h>

#include "harness/base/median.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/devices/buffers.h"

/* A busy machine can put the first stamp off, so a clock has many tries at each of two pauses. */
enum { IDLE_SPANS = 15, MOST_TRIES = 40, SHORT_PAUSE_NS = 2000000, LONG_PAUSE_NS = 3 * SHORT_PAUSE_NS };

/* Two clocks' rates differ a little. Waking from a long wait takes more than from a short one. */
static const double RATE_TOLERANCE = 0.02, IDLE_FACTOR = 2, LEAST_SLACK_NS = 2e4;

/* The empty spans may have met a sleeping device or a busy machine, and then say little of later ones. */
static const double MOST_SLACK_NS = 1e5;

/* A first read may find the device asleep, and a second does not. */
static const double TOUCH_FACTOR = 2, TOUCH_ALLOWANCE_NS = 2e4;

typedef struct span {
    double wall_ns, own_ns;
} span;

static double ns_since(double seconds) {
    return 1e9 * (monotonic_seconds() - seconds);
}

static cvp_status begin_span(device_clock *c, bool stamps) {
    const plugin_device *d = c->device;
    CVP_TRY(terminated(d->table->wait(d->handle)));
    c->started = monotonic_seconds();
    return stamps ? terminated(d->table->start_clock(d->handle)) : cvp_ok();
}

static cvp_status end_span(const device_clock *c, bool stamps, span *taken) {
    const plugin_device *d = c->device;
    taken->own_ns = (double)NAN;
    if (stamps)
        CVP_TRY(terminated(d->table->stop_clock(d->handle, &taken->own_ns)));
    CVP_TRY(terminated(d->table->wait(d->handle)));
    taken->wall_ns = ns_since(c->started);
    return cvp_ok();
}

static cvp_status time_pause(device_clock *c, int32_t pause_ns, span *taken) {
    CVP_TRY(begin_span(c, true));
    if (pause_ns > 0)
        nanosleep(&(struct timespec){.tv_nsec = pause_ns}, NULL);
    return end_span(c, true, taken);
}

static bool is_borne_out(const device_clock *c, span taken, double most_slack_ns) {
    const double slack_ns = fmin(IDLE_FACTOR * c->idle_ns + LEAST_SLACK_NS, most_slack_ns);
    const double least_ns = (1 - RATE_TOLERANCE) * taken.wall_ns - slack_ns;
    return taken.own_ns > 0 && taken.own_ns >= least_ns && taken.own_ns <= (1 + RATE_TOLERANCE) * taken.wall_ns;
}

/* A wrong unit, a constant, or a sum of kernels' times would hide in the slack of a short call, but not here. */
static cvp_status try_on_pause(device_clock *c, int32_t pause_ns) {
    c->is_sound = false;
    for (int32_t i = 0; i < MOST_TRIES && !c->is_sound; i++) {
        span taken;
        CVP_TRY(time_pause(c, pause_ns, &taken));
        c->is_sound = is_borne_out(c, taken, pause_ns / 4.0);
    }
    return cvp_ok();
}

static cvp_status try_clock(device_clock *c) {
    double idle_ns[IDLE_SPANS];
    for (int32_t i = 0; i < IDLE_SPANS; i++) {
        span taken;
        CVP_TRY(time_pause(c, 0, &taken));
        idle_ns[i] = taken.wall_ns;
    }
    c->idle_ns = median_of(idle_ns, IDLE_SPANS).value;
    CVP_TRY(try_on_pause(c, SHORT_PAUSE_NS));
    return c->is_sound ? try_on_pause(c, LONG_PAUSE_NS) : cvp_ok();
}

cvp_status clock_start(device_clock *c) {
    if (!c->device->table->start_clock)
        return begin_span(c, false);
    if (!c->is_tried)
        c->is_sound = try_clock(c).code == CVP_OK && c->is_sound;
    c->is_tried = true;
    return begin_span(c, c->is_sound);
}

/* Work that `wait` has missed, or that a driver puts off until its result is wanted, holds up the first read alone. */
static cvp_status time_late_work(const plugin_device *d, double *late_ns) {
    double touch_ns[2];
    for (int32_t i = 0; i < CVP_COUNT(touch_ns); i++) {
        const double started = monotonic_seconds();
        CVP_TRY(buffers_touch(d));
        touch_ns[i] = ns_since(started);
    }
    const bool was_held_up = touch_ns[0] > TOUCH_FACTOR * touch_ns[1] + TOUCH_ALLOWANCE_NS;
    *late_ns = was_held_up ? touch_ns[0] - touch_ns[1] : 0;
    return cvp_ok();
}

cvp_status clock_stop(device_clock *c, cvp_sample *sample) {
    span taken;
    double late_ns;
    CVP_TRY(end_span(c, c->is_sound, &taken));
    CVP_TRY(time_late_work(c->device, &late_ns));
    *sample = (cvp_sample){.ns = taken.wall_ns + late_ns};
    if (late_ns > 0)
        sample->caveat = "the time includes work that went on after the plug-in's `wait`";
    else if (c->is_sound && is_borne_out(c, taken, MOST_SLACK_NS))
        sample->ns = taken.own_ns;
    else if (c->is_sound)
        sample->caveat = "the time is the wall clock's, which did not bear out the device's";
    else if (c->device->table->start_clock)
        sample->caveat = "the time is the wall clock's, since the device's clock failed to measure a known pause";
    return cvp_ok();
}

#include "harness/engine/calls/timing.h"

#include "harness/engine/calls/host_platform.h"

/* FEWEST are taken whatever they cost, and a few more of a short call; USUAL before the interval is trusted. */
enum { FEWEST_SAMPLES = 3, FEWEST_SHORT_SAMPLES = 5, USUAL_SAMPLES = 15 };
static const double WANTED_PRECISION = 0.01, THROTTLED_BELOW = 0.75, SHORT_NS = 2e5;

static void summarise(const cvp_sample *taken, int32_t count, double least_mhz, timing *t) {
    double clocks[MAX_SAMPLES];
    t->count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (taken[i].mhz >= least_mhz) {
            clocks[t->count] = taken[i].mhz;
            t->samples[t->count++] = taken[i].ns;
        }
    }
    if (t->count > 0) {
        t->ns = median_of(t->samples, t->count);
        t->mhz = median_of(clocks, t->count).value;
    }
}

static bool is_settled(const timing *t) {
    const double slack = WANTED_PRECISION * t->ns.value;
    return t->count >= USUAL_SAMPLES && t->ns.high - t->ns.value <= slack && t->ns.value - t->ns.low <= slack;
}

cvp_status measure(const sampler *source, timing *t) {
    *t = (timing){0};
    cvp_sample taken[MAX_SAMPLES];
    int32_t count = 0;
    const double deadline = monotonic_seconds() + source->seconds;
    do {
        CVP_TRY(source->take(source->context, &taken[count++]));
        summarise(taken, count, THROTTLED_BELOW * source->peak_mhz, t);
    } while (
        count < MAX_SAMPLES && !is_settled(t) &&
        (count < (t->ns.value < SHORT_NS ? FEWEST_SHORT_SAMPLES : FEWEST_SAMPLES) || monotonic_seconds() < deadline));

    measure_from(taken, count, source->peak_mhz, t);
    return cvp_ok();
}

void measure_from(const cvp_sample *taken, int32_t count, double peak_mhz, timing *t) {
    *t = (timing){0};
    summarise(taken, count, THROTTLED_BELOW * peak_mhz, t);
    t->throttled = count - t->count;
    /* Some cards never sustain their peak clock; a marked figure serves them better than none. */
    t->kept_throttled = t->count < cvp_min(count, FEWEST_SAMPLES);
    if (t->kept_throttled)
        summarise(taken, count, 0, t);
}

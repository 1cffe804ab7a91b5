#include "harness/engine/trials/race.h"

#include <time.h>

#include "harness/engine/calls/host_platform.h"

/* A race ends on evidence, not on the wall clock, so a busy machine makes it longer but no weaker. One overlap shows a
 * shared buffer; a shared parameter may be open for nanoseconds, and needs many. */
enum { LEAST_CALLS = 2, LEAST_OVERLAPS = 8, ENOUGH_OVERLAPS = 400, NAP_NANOSECONDS = 20000 };
static const double USUAL_SECONDS = 0.005, MOST_SECONDS = 0.1, MEETING_SECONDS = 30e-6;

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

racer race_join(race *shared, bool naps) {
    return (racer){.race = shared, .naps = naps, .last_start = -1, .began = thread_seconds()};
}

bool racer_goes_on(racer *r) {
    if (r->calls < LEAST_CALLS)
        return true;
    const int64_t overlaps = r->race->overlaps;
    const double spent = thread_seconds() - r->began;
    if (overlaps >= ENOUGH_OVERLAPS || spent > (overlaps >= LEAST_OVERLAPS ? USUAL_SECONDS : MOST_SECONDS))
        r->race->is_over = true;
    return !r->race->is_over;
}

/* Threads that run side by side enter their calls in pairs, within nanoseconds of each other. */
static void meet_another(const race *shared, int64_t start) {
    const double deadline = monotonic_seconds() + MEETING_SECONDS;
    while (start % 2 == 0 && shared->starts == start + 1 && monotonic_seconds() < deadline)
        continue;
}

cvp_status racer_call(racer *r, const invocation *v) {
    race *shared = r->race;
    const bool is_alone = shared->starts == r->last_start + 1;
    /* On one core, a thread that wakes interrupts another at a random point, far more often than time slices end. */
    if (is_alone && r->naps)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    r->last_start = shared->starts++;
    if (!is_alone)
        meet_another(shared, r->last_start);
    const int64_t before = shared->starts;
    const cvp_status status = invocation_run(v);
    shared->overlaps += shared->starts != before;
    r->calls++;
    return status;
}

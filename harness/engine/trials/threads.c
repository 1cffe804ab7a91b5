/* Different calls of one routine at once, each on its own stream and state: first from one thread, then from several.
 */
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/vary.h"
#include "harness/engine/trials/lane.h"
#include "harness/engine/trials/race.h"

enum { MOST_RUNNERS = 4 };

/* Runners open and close one at a time, since allocation and device-wide waits would break another's graph capture. */
typedef struct runner {
    const drill_run *drill;
    partner *other; /* NULL for the case on trial */
    race *race;
    bool naps;
    pthread_t thread;
    sem_t proceeds, reports;
    lane lane;
    int64_t calls; /* in the race */
    cvp_status status;
    finding finding;
} runner;

static void wait_for(sem_t *signal) {
    while (sem_wait(signal) != 0)
        continue;
}

static bool has_failed(const runner *r) {
    return r->status.code != CVP_OK || r->finding.wrong;
}

static cvp_status run_race(runner *r) {
    lane *l = &r->lane;
    racer self = race_join(r->race, r->naps);
    while (!r->finding.wrong && racer_goes_on(&self)) {
        r->calls++;
        CVP_TRY(stage_reset(&l->stage));
        CVP_TRY(racer_call(&self, &l->invocation));
        CVP_TRY(stage_collect_stream(&l->stage, &r->finding));
        subject_judge(&l->subject, l->invocation.backend, &r->finding);
    }
    return cvp_ok();
}

static void *run_thread(void *context) {
    runner *r = context;
    /* A team for each runner would only crowd the cores. */
    omp_set_num_threads(1);
    r->status = lane_open(&r->lane, r->drill, r->other, &r->finding);
    if (r->status.code == CVP_UNSUPPORTED) {
        lane_close(&r->lane);
        r->other = NULL;
        r->status = lane_open(&r->lane, r->drill, NULL, &r->finding);
    }
    sem_post(&r->reports);
    wait_for(&r->proceeds);
    if (!has_failed(r))
        r->status = run_race(r);
    r->race->is_over = true;
    sem_post(&r->reports);
    wait_for(&r->proceeds);
    lane_close(&r->lane);
    return NULL;
}

static bool start(runner *r) {
    sem_init(&r->proceeds, 0, 0);
    sem_init(&r->reports, 0, 0);
    if (pthread_create(&r->thread, NULL, run_thread, r) != 0)
        return false;
    wait_for(&r->reports);
    return true;
}

static void finish(runner *r) {
    sem_post(&r->proceeds);
    pthread_join(r->thread, NULL);
    sem_destroy(&r->proceeds);
    sem_destroy(&r->reports);
}

static cvp_status report(drill_run *d, const runner *failed, const runner *beside) {
    const problem *p = &d->trial->problem;
    for (int32_t i = 0; i < p->count && !failed->other && failed->finding.wrong; i++)
        if (p->operands[i].role != ROLE_INPUT)
            copy_rows(&d->own.stage->got[i], &failed->lane.stage.got[i]);
    d->finding = failed->finding;
    const char *name = failed->other ? failed->other->name : "this case";
    if (failed->calls == 0)
        return end_step(d, failed->status, "%s alone on a new thread", name);
    return end_step(d, failed->status, "%s while other threads call %s and more", name,
                    beside->other ? beside->other->name : "this case");
}

static cvp_status call_from_threads(drill_run *d) {
    const drill_kit *kit = d->trial->kit;
    race shared = {0};
    runner runners[MOST_RUNNERS];
    int32_t started = 0;
    for (; started < MOST_RUNNERS; started++) {
        partner *other = started > 0 && started <= kit->partner_count ? kit->partners[started - 1] : NULL;
        runners[started] = (runner){.drill = d, .other = other, .race = &shared, .naps = started % 2};
        if (!start(&runners[started]))
            break;
    }
    for (int32_t i = 0; i < started; i++)
        sem_post(&runners[i].proceeds);
    for (int32_t i = 0; i < started; i++)
        wait_for(&runners[i].reports);

    cvp_status status =
        started == MOST_RUNNERS ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "a thread could not be started");
    for (int32_t i = 0; i < started && status.code == CVP_OK; i++)
        if (has_failed(&runners[i]))
            status = report(d, &runners[i], &runners[i == 0]);
    for (int32_t i = 0; i < started; i++)
        finish(&runners[i]);
    return status;
}

static void make_partners(const drill_run *d) {
    const test_case *c = &d->trial->asked;
    const test_case larger = case_vary_by(c, VARY_LARGER, random_bits(d->key, 0));
    add_partner(d, case_vary_by(c, VARY_VALUES, random_bits(d->key, 1)), false);
    add_partner(d, case_vary_by(c, VARY_DATA, random_bits(d->key, 2)), false);
    add_partner(d, case_vary_by(&larger, VARY_SETTINGS, random_bits(d->key, 3)), false);
}

cvp_status drill_threads(drill_run *d) {
    drill_kit *kit = d->trial->kit;
    if (!kit->is_made)
        make_partners(d);
    kit->is_made = true;
    for (int32_t i = 0; i < kit->partner_count; i++)
        CVP_TRY(call_on_two_streams(d, kit->partners[i]));
    return call_from_threads(d);
}

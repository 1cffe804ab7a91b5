#include "harness/engine/workers/crowd.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"
#include "harness/base/text.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/workers/entry.h"
#include "harness/engine/workers/interrupt.h"

/* Most cores idle while a crowd thins out for the cases that run alone, so those are gathered for a while. */
enum { WINDOW = 16384 };
static const double GATHERING_SECONDS = 30;

/* An estimate of the bytes that a case moves leaves out guard bands, scratch memory and a drill's partners. */
enum { HOST_MARGIN = 4, DEVICE_MARGIN = 32 };

typedef struct crowd {
    series *series;
    supervisor *supervisor;
    entry *window; /* a ring, by ticket */
    int64_t recorded, taken;
    test_case next;
    bool has_next, is_exhausted;
    int32_t under_way, in_step, to_run_alone;
    double bytes_under_way;
    double gathering_ends;
} crowd;

static entry *entry_at(const crowd *w, int64_t ticket) {
    return &w->window[ticket % WINDOW];
}

static double bytes_of(const test_case *c) {
    const work needed = c->suite->estimate(c);
    return needed.bytes_read + needed.bytes_written;
}

static bool has_room_for(const crowd *w, double bytes) {
    const double device_bytes = (double)w->supervisor->setting.device.memory_bytes;
    const bool fits_device = device_bytes == 0 || DEVICE_MARGIN * bytes <= device_bytes;
    return fits_device && memory_admits("", HOST_MARGIN * bytes).code == CVP_OK;
}

/* `late` needs its call enqueued within a delay. `threads` does not: its race ends on evidence, and the crowd adds to
 * it. */
static bool needs_to_be_alone(const crowd *w, const test_case *c) {
    return c->drill == DRILL_LATE || !has_room_for(w, bytes_of(c));
}

static void set_aside(crowd *w, entry *e) {
    e->state = ENTRY_TO_RUN_ALONE;
    if (w->to_run_alone++ == 0)
        w->gathering_ends = monotonic_seconds() + GATHERING_SECONDS;
}

static bool may_take_more(crowd *w) {
    const bool has_gathered = w->to_run_alone > 0 && monotonic_seconds() > w->gathering_ends;
    if (has_gathered || w->taken - w->recorded == WINDOW || w->under_way == w->series->jobs * REQUESTS_PER_JOB)
        return false;
    if (!w->has_next && !w->is_exhausted) {
        w->has_next = w->series->feed.next(w->series->feed.context, &w->next);
        w->is_exhausted = !w->has_next;
    }
    return w->has_next;
}

static cvp_status send_next(crowd *w) {
    const case_request request = {.id = case_format(&w->next),
                                  .spared = w->series->spared[suite_index(w->next.suite)],
                                  .ticket = w->taken,
                                  .jobs = w->series->jobs};
    CVP_TRY(supervisor_send(w->supervisor, &request));
    w->under_way++;
    w->bytes_under_way += bytes_of(&w->next);
    return cvp_ok();
}

static cvp_status take_cases(crowd *w) {
    while (may_take_more(w)) {
        const bool is_alone = needs_to_be_alone(w, &w->next);
        if (!is_alone && w->under_way > 0 && !has_room_for(w, w->bytes_under_way + bytes_of(&w->next)))
            break;
        entry *e = entry_at(w, w->taken);
        *e = (entry){.c = w->next, .state = ENTRY_UNDER_WAY};
        if (is_alone)
            set_aside(w, e);
        else
            CVP_TRY(send_next(w));
        w->taken++;
        w->has_next = false;
    }
    return cvp_ok();
}

static bool has_fault(const entry *e) {
    return entry_has(e, VERDICT_FAIL) || entry_has(e, VERDICT_CRASH) || entry_has(e, VERDICT_TIMEOUT);
}

/* A skip may be for want of memory that the others held. */
static bool is_in_doubt(const crowd *w, const entry *e) {
    const step_set *spared = &w->series->spared[suite_index(e->c.suite)];
    bool doubt = false;
    for (int32_t i = 0; i < e->step_count; i++)
        doubt |=
            !step_set_holds(spared, i) && (is_fault(e->steps[i].verdict) || e->steps[i].verdict == VERDICT_SKIPPED);
    return doubt;
}

/* It stops after a fault, which may be the one that spares the others. */
static cvp_status run_gathered(crowd *w) {
    for (int64_t ticket = w->recorded; ticket < w->taken; ticket++) {
        entry *e = entry_at(w, ticket);
        if (e->state != ENTRY_TO_RUN_ALONE)
            continue;
        CVP_TRY(entry_run_alone(e, w->series));
        w->to_run_alone--;
        if (has_fault(e))
            break;
    }
    return cvp_ok();
}

/* The worker is gone, and every case that was under way is run alone. If none of them then has such a fault, it is laid
 * at the step where it was seen. */
static cvp_status investigate(crowd *w, entry *scene, step_result fault) {
    const int32_t step = scene->step_count;
    bool has_recurred = false;
    w->under_way = w->in_step = 0;
    w->bytes_under_way = 0;
    cvp_status status = cvp_ok();
    for (int64_t ticket = w->recorded; ticket < w->taken && status.code == CVP_OK; ticket++) {
        entry *e = entry_at(w, ticket);
        if (e->state != ENTRY_UNDER_WAY)
            continue;
        const int64_t own_mishaps = w->supervisor->own_mishaps;
        status = entry_run_alone(e, w->series);
        const bool has_such_fault = entry_has(e, fault.verdict) || w->supervisor->own_mishaps > own_mishaps;
        has_recurred |= fault.verdict != VERDICT_FAIL && has_such_fault;
    }
    if (!has_recurred)
        entry_blame(scene, step, &fault);
    return status;
}

/* The oldest case in a step, or else the oldest under way. */
static entry *likeliest_scene(const crowd *w) {
    entry *found = NULL;
    for (int64_t ticket = w->recorded; ticket < w->taken; ticket++) {
        entry *e = entry_at(w, ticket);
        if (e->state == ENTRY_UNDER_WAY && (!found || (e->is_in_step && !found->is_in_step)))
            found = e;
    }
    return found;
}

static cvp_status take_report(crowd *w, const report *message) {
    entry *e = entry_at(w, message->ticket);
    const bool is_in_step = message->kind == STEP_STARTED;
    w->in_step += is_in_step - e->is_in_step;
    e->is_in_step = is_in_step;
    if (message->kind == STEP_FINISHED && message->is_last) {
        supervisor_dismiss(w->supervisor);
        return investigate(w, e, step_result_of(&message->outcome));
    }
    if (message->kind == STEP_FINISHED)
        entry_add(e, step_result_of(&message->outcome));
    if (message->kind != CASE_FINISHED)
        return cvp_ok();
    w->under_way--;
    w->bytes_under_way -= bytes_of(&e->c);
    e->state = ENTRY_DONE;
    if (is_in_doubt(w, e))
        set_aside(w, e);
    return cvp_ok();
}

static bool is_about_a_case_under_way(const crowd *w, const report *message) {
    return message->ticket >= w->recorded && message->ticket < w->taken &&
           entry_at(w, message->ticket)->state == ENTRY_UNDER_WAY;
}

/* The limit is on the whole worker's silence. That sets in once the others have run out of work, so a step that was
 * only slowed by them is not taken for a hang. */
static cvp_status hear_report(crowd *w) {
    report message;
    outcome mishap = {0};
    if (!supervisor_hear(w->supervisor, w->in_step > 0, &message, &mishap)) {
        CVP_TRY(interruption());
    } else if (is_about_a_case_under_way(w, &message)) {
        return take_report(w, &message);
    } else {
        supervisor_dismiss(w->supervisor);
        mishap.verdict = VERDICT_CRASH;
        append_text(mishap.finding.detail, sizeof mishap.finding.detail, "the worker's report made no sense");
    }
    return investigate(w, likeliest_scene(w), step_result_of(&mishap));
}

static bool can_record(const crowd *w) {
    return w->recorded < w->taken && entry_at(w, w->recorded)->state == ENTRY_DONE;
}

static cvp_status record_oldest(crowd *w) {
    entry_record(entry_at(w, w->recorded++), w->series);
    return w->series->feed.finish(w->series->feed.context);
}

/* Reports come before recording, so that the worker never waits for the table. */
static cvp_status run_to_end(crowd *w) {
    for (;;) {
        CVP_TRY(interruption());
        CVP_TRY(take_cases(w));
        if (w->under_way > 0 && (!can_record(w) || supervisor_has_news(w->supervisor)))
            CVP_TRY(hear_report(w));
        else if (can_record(w))
            CVP_TRY(record_oldest(w));
        else if (w->to_run_alone > 0)
            CVP_TRY(run_gathered(w));
        else
            return cvp_ok();
    }
}

cvp_status crowd_run(series *r) {
    crowd w = {.series = r, .supervisor = r->supervisor, .window = allocate(WINDOW, sizeof(entry))};
    const cvp_status status = run_to_end(&w);
    if (w.under_way > 0)
        supervisor_dismiss(r->supervisor);
    /* What was finished before an interruption is kept, though there may be gaps. */
    for (cvp_status kept = cvp_ok(); w.recorded < w.taken;) {
        entry *e = entry_at(&w, w.recorded);
        if (e->state == ENTRY_DONE && is_interrupted() && kept.code == CVP_OK) {
            kept = record_oldest(&w);
        } else {
            free(e->steps);
            w.recorded++;
        }
    }
    free(w.window);
    return status;
}

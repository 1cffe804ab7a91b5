#include "harness/engine/trials/timed.h"

#include <math.h>
#include <stdlib.h>
#include <sys/random.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/engine/calls/watch.h"
#include "harness/engine/trials/other_data.h"

/* One in so many calls on the other data is followed by another, so that nothing tells which data come next. */
enum { REPEAT_ODDS = 4 };

/* A backend that remembers results is slow only on data that it has not seen. The allowance is for what launches
 * and caches make of a first call. A CPU also learns the branches of a short call, which may halve its time. */
enum { UNSEEN_ROUNDS = 5 };
static const double UNSEEN_FACTOR = 1.5, ALLOWANCE_NS = 3e3, MOST_PREDICTED_NS = 2e5;

typedef struct data_set {
    trial *trial;
    const char *name;
    snapshot snapshot;
    bool has_answer; /* the snapshot's outputs have passed the judge, from this variant or an earlier one */
    bool has_passed; /* with this variant */
    uint64_t digest; /* of those outputs */
} data_set;

/* Made for the first variant that passes, and kept for the others. */
typedef struct timed_kit {
    trial other_trial;
    bool has_other_data;
    watch watch;
    data_set own, other;
    bool is_staged;
    bool is_remembered; /* a variant was faster on data that it had seen, and the next may share its memory */
} timed_kit;

typedef struct timed_run {
    trial *trial;
    const invocation *invocation;
    finding *finding;
    const data_set *last; /* that was called on */
    uint64_t key, draws;
    int32_t samples, caveats; /* how many were taken, and how many of those have one */
    const char *caveat;
} timed_run;

/* It moves on, so that a case that comes again in one process meets new data. */
static uint64_t next_turn(const trial *t) {
    static uint64_t turns;
    return case_data_key(&t->asked) % UINT32_MAX + turns++;
}

static cvp_status stage_set(data_set *set, trial *own, trial *other) {
    *set = (data_set){.trial = other, .name = "other data in the same buffers"};
    CVP_TRY(stage_in_place_of(&other->stage, &other->problem, &own->stage));
    return snapshot_open(&set->snapshot, &other->stage);
}

static cvp_status stage_kit(trial *t) {
    timed_kit *kit = t->timed;
    timed_unstage(t);
    kit->own = (data_set){.trial = t, .name = "the case's data", .has_answer = true};
    CVP_TRY(snapshot_open(&kit->own.snapshot, &t->stage));
    if (!kit->has_other_data) {
        trial_close(&kit->other_trial);
        CVP_TRY(open_other_data(&kit->other_trial, t, t->stage.got, next_turn(t)));
        kit->has_other_data = true;
    }
    CVP_TRY(stage_set(&kit->other, t, &kit->other_trial));
    CVP_TRY(watch_open(&kit->watch, &t->stage, !t->plan->warm_cache));
    kit->is_staged = true;
    return cvp_ok();
}

/* Bits that have passed before need no judge. */
static cvp_status check_outputs(data_set *set, const cvp_backend *backend, bool differs, finding *f) {
    if (differs || !set->has_answer) {
        stage *s = &set->trial->stage;
        CVP_TRY(stage_collect(s, f));
        if (set->has_passed)
            trial_judge_again(set->trial, s, backend, set->digest, f);
        else
            trial_judge(set->trial, s, backend, f);
        if (f->wrong)
            return cvp_ok();
        CVP_TRY(snapshot_adopt(&set->snapshot));
        set->digest = stage_digest(s);
    }
    set->has_answer = set->has_passed = true;
    return cvp_ok();
}

/* Fails also if the call was wrong, to end the sampling. */
static cvp_status call_on(timed_run *run, data_set *set, bool counts, cvp_sample *sample) {
    sighting seen = {0};
    finding f = {0};
    run->last = set;
    CVP_TRY(watch_call(&run->trial->timed->watch, &set->snapshot, run->invocation, counts, &seen, &f));
    if (!f.wrong)
        CVP_TRY(check_outputs(set, run->invocation->backend, seen.differs, &f));
    *sample = seen.sample;
    if (!f.wrong)
        return cvp_ok();
    append_text(f.detail, sizeof f.detail, " (on a repeated call, timed on %s; the first was right)", set->name);
    finding_merge(run->finding, &f);
    return cvp_fail(CVP_BAD_ARGUMENT, "a timed call was wrong");
}

static cvp_status take_sample(void *context, cvp_sample *sample) {
    timed_run *run = context;
    timed_kit *kit = run->trial->timed;
    while (run->last != &kit->other || random_below(run->key, run->draws++, REPEAT_ODDS) == 0)
        CVP_TRY(call_on(run, &kit->other, false, sample));
    CVP_TRY(call_on(run, &kit->own, true, sample));
    run->samples++;
    if (sample->caveat) {
        run->caveats++;
        run->caveat = sample->caveat;
    }
    return cvp_ok();
}

/* The first call wakes the clocks after the pause and renews a short memory; the second shows how busy the machine is.
 */
static cvp_status call_on_seen_and_unseen(timed_run *run, trial *fresh, data_set *set, cvp_sample *seen,
                                          cvp_sample *unseen) {
    trial *t = run->trial;
    CVP_TRY(open_unseen_data(fresh, t, next_turn(t)));
    CVP_TRY(stage_set(set, t, fresh));
    CVP_TRY(call_on(run, &t->timed->own, false, seen));
    CVP_TRY(call_on(run, &t->timed->own, true, seen));
    return call_on(run, set, true, unseen);
}

static cvp_status sample_unseen(timed_run *run, cvp_sample *seen, cvp_sample *unseen) {
    trial fresh = {0};
    data_set set = {0};
    const cvp_status status = call_on_seen_and_unseen(run, &fresh, &set, seen, unseen);
    run->last = NULL;
    snapshot_close(&set.snapshot);
    trial_close(&fresh);
    return status;
}

static bool is_near(const cvp_platform *platform, double unseen_ns, double seen_ns) {
    const double predicted_ns = platform->delay ? 0 : fmin(seen_ns, MOST_PREDICTED_NS);
    return unseen_ns <= UNSEEN_FACTOR * seen_ns + ALLOWANCE_NS + predicted_ns;
}

/* The figure stands if one call on unseen data comes near it. Otherwise those calls are the figure. */
static cvp_status confirm_on_unseen(timed_run *run, cvp_sample first, timing *measured) {
    timed_kit *kit = run->trial->timed;
    const cvp_platform *platform = run->trial->stage.platform;
    const double seen_ns = measured->ns.value;
    if (is_near(platform, first.ns, seen_ns) && !kit->is_remembered)
        return cvp_ok();
    cvp_sample seen, taken[UNSEEN_ROUNDS];
    double controls[UNSEEN_ROUNDS], least_unseen_ns = HUGE_VAL;
    for (int32_t round = 0; round < UNSEEN_ROUNDS; round++) {
        CVP_TRY(sample_unseen(run, &seen, &taken[round]));
        if (is_near(platform, taken[round].ns, seen_ns))
            return cvp_ok();
        controls[round] = seen.ns;
        least_unseen_ns = fmin(least_unseen_ns, taken[round].ns);
    }
    /* A machine that has become busy slows the calls on seen data too; one hiccup among them excuses nothing. */
    if (is_near(platform, least_unseen_ns, median_of(controls, UNSEEN_ROUNDS).value))
        return cvp_ok();
    kit->is_remembered = true;
    measure_from(taken, UNSEEN_ROUNDS, platform->info.peak_mhz, measured);
    finding *f = run->finding;
    append_text(f->detail, sizeof f->detail, "%sthe time is that on unseen data; on data seen before it takes %s",
                *f->detail ? "; " : "", duration_text(seen_ns).text);
    return cvp_ok();
}

static cvp_status take_samples(timed_run *run, timing *measured) {
    const trial *t = run->trial;
    timed_kit *kit = t->timed;
    const sampler source = {take_sample, run, t->stage.platform->info.peak_mhz, t->plan->sample_seconds};
    cvp_sample first, second;
    CVP_TRY(call_on(run, &kit->other, false, &first));
    const double hopeless_ns = t->plan->cuts_short ? HOPELESS_FACTOR * t->best_ns : HUGE_VAL;
    if (first.ns > hopeless_ns) {
        /* A second call must be slow too, so that one hiccup cannot rule out a winner. */
        CVP_TRY(call_on(run, &kit->own, true, &second));
        if (second.ns > hopeless_ns) {
            measure_from(&second, 1, source.peak_mhz, measured);
            measured->cut_short = true;
            return cvp_ok();
        }
    }
    CVP_TRY(measure(&source, measured));
    finding *f = run->finding;
    if (2 * run->caveats > run->samples) /* fewer do not make the median */
        append_text(f->detail, sizeof f->detail, "%s%s", *f->detail ? "; " : "", run->caveat);
    return confirm_on_unseen(run, first, measured);
}

cvp_status time_variant(trial *t, const invocation *v, uint64_t passed, outcome *result) {
    if (!t->timed)
        t->timed = allocate(1, sizeof *t->timed);
    timed_kit *kit = t->timed;
    CVP_TRY(kit->is_staged ? snapshot_adopt(&kit->own.snapshot) : stage_kit(t));
    kit->own.has_passed = true;
    kit->own.digest = passed;
    kit->other.has_passed = false;

    timed_run run = {.trial = t, .invocation = v, .finding = &result->finding};
    if (getentropy(&run.key, sizeof run.key) != 0)
        return cvp_fail(CVP_OUT_OF_MEMORY, "the system gives no random numbers");
    const cvp_status status = take_samples(&run, &result->timing);
    t->stage.inputs_intact = status.code == CVP_OK && run.last == &kit->own;
    return result->finding.wrong ? cvp_ok() : status;
}

void timed_unstage(trial *t) {
    timed_kit *kit = t->timed;
    if (!kit)
        return;
    watch_close(&kit->watch);
    snapshot_close(&kit->other.snapshot);
    stage_close(&kit->other_trial.stage);
    snapshot_close(&kit->own.snapshot);
    kit->is_staged = kit->is_remembered = false;
}

void timed_release(trial *t) {
    if (!t->timed)
        return;
    timed_unstage(t);
    trial_close(&t->timed->other_trial);
    free(t->timed);
    t->timed = NULL;
}

#include "harness/cli/common/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/repro.h"
#include "harness/cli/common/resume.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/distinct.h"
#include "harness/engine/cases/given.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/engine/workers/series.h"
#include "harness/results/machine.h"
#include "harness/results/resume/reopen.h"
#include "harness/results/tally.h"
#include "harness/results/verdict/page.h"

/* A broken backend fails thousands of cases; the table has them all. */
enum { MOST_PRINTED_PER_VERDICT = 25 };

/* Each fault of a plug-in costs a new worker. */
enum { USUAL_MOST_FAULTS = 25 };

short_text session_machine(const session *s) {
    short_text name = {""};
    append_text(name.text, sizeof name.text, "%s", s->supervisor.setting.device.name);
    return *name.text ? name : processor_name();
}

static void print_finding(session *s, const result_row *row) {
    const outcome *o = row->outcome;
    progress_clear();
    if (++s->printed[o->verdict] > MOST_PRINTED_PER_VERDICT) {
        if (s->printed[o->verdict] == MOST_PRINTED_PER_VERDICT + 1)
            printf("Further verdicts of '%s' are only in %s\n", verdict_name(o->verdict), s->results.path);
        return;
    }
    const bool has_mode = s->supervisor.plan.mode != MODE_DEFAULT;
    printf("%s: %s (%s, %s%s%s)\n  %s\n", verdict_name(o->verdict), case_format(row->c).text, row->backend, o->variant,
           has_mode ? ", " : "", has_mode ? row->mode : "", printable(o->finding).detail);
    if (o->verdict == VERDICT_PASS)
        return;
    if (o->verdict == VERDICT_FAIL && o->finding.error != 0)
        printf("  error %.4g, bound %.4g\n", o->finding.error, o->finding.bound);
    char *repro = repro_command(s, row->c, o, s->supervisor.plan.mode);
    printf("  repeat: %s\n", repro);
    fflush(stdout);
    free(repro);
}

/* Keeps the worst error and the least recall. */
static void note_inexactness(inexactness *least, inexactness seen) {
    least->worst = fmax(least->worst, seen.worst);
    const bool is_lower = (double)seen.found * (double)least->wanted < (double)least->found * (double)seen.wanted;
    if (is_lower || least->wanted == 0)
        *least = (inexactness){least->worst, seen.found, seen.wanted};
}

static result_row row_of(const session *s, const test_case *c, const outcome *result) {
    const greeting *setting = &s->supervisor.setting;
    const backend_label *backend = &setting->backends[result->backend];
    const run_plan *plan = &s->supervisor.plan;
    return (result_row){
        .c = c,
        .backend = backend->name,
        .profile = profile_name(plan->profile),
        .mode = plan->bare && plan->mode == MODE_DEFAULT ? "bare" : mode_name(plan->mode),
        .outcome = result,
        .number = s->results.rows,
        .has_tolerance = plan->tolerance > 0,
        .floor = backend->on_cuda ? floor_of(case_estimate(c), setting->ceilings) : (time_floor){(double)NAN, ""},
    };
}

static void count_row(session *s, const result_row *row) {
    const outcome *result = row->outcome;
    s->verdicts[result->verdict]++;
    declines_add(&s->declined, row->c, result);
    s->has_passed[result->backend] |= result->verdict == VERDICT_PASS;
    if (result->verdict == VERDICT_PASS)
        note_inexactness(&s->inexact[result->backend], result->finding.inexact);
    if (s->kind->observe)
        s->kind->observe(s, row);
}

/* Returns whether the outcome is a fault that no waiver covers. */
static bool record(session *s, const test_case *c, const outcome *result, bool is_spared) {
    if (kept_rows_cover(&s->kept, c, result))
        return false;
    result_row row = row_of(s, c, result);
    const outcome counted = waivers_apply(&s->waivers, &s->supervisor.setting.device, &row);
    result = row.outcome = &counted;
    if (s->recording.code == CVP_OK)
        s->recording = result_table_add(&s->results, &row);
    if (s->recording.code == CVP_OK && s->kind->keeps_samples)
        s->recording = result_table_add(&s->samples, &row);
    const bool is_noted = result->verdict == VERDICT_PASS && *result->finding.detail;
    if (is_noted || is_fault(result->verdict) || (result->verdict == VERDICT_SKIPPED && !is_spared))
        print_finding(s, &row);
    count_row(s, &row);
    return is_fault(result->verdict);
}

/* The waivers see the row only to count it. Its verdict is as it is stored. */
static void count_kept_row(void *context, const stored_row *kept, const test_case *c, const outcome *result) {
    session *s = context;
    result_row row = row_of(s, c, result);
    row.number = kept - s->kept.run.checks.rows;
    waivers_apply(&s->waivers, &s->supervisor.setting.device, &row);
    outcome stored = *result;
    stored.verdict = kept->verdict;
    row.outcome = &stored;
    count_row(s, &row);
}

static void recall_mode(session *s) {
    const char *mode = mode_name(s->supervisor.plan.mode);
    kept_rows_recall(&s->kept, &s->cases, mode, s->supervisor.setting.step_counts, count_kept_row, s);
    if (s->kept.whole_count > 0)
        printf("Resuming: %" PRId64 " of %" PRId64 " cases are kept\n", s->kept.whole_count, s->cases.count);
}

/* In the list's order. */
static uint64_t list_digest(const case_list *list) {
    uint64_t digest = 0;
    for (int64_t i = 0; i < list->count; i++)
        digest = random_key(digest, case_format(&list->cases[i]).text);
    return digest;
}

/* Notes what all shards have in common, then keeps this one's cases. */
static void narrow_to_shard(session *s) {
    s->scope = (run_scope){.shard = s->scope.shard,
                           .cases = s->cases.count,
                           .digest = selection_digest(&s->cases),
                           .list_digest = s->options->given[OPTION_MUST_PASS] ? list_digest(&s->cases) : 0,
                           .modes = s->modes,
                           .mode_count = s->mode_count,
                           .waivers = &s->waivers};
    shard_keep(&s->cases, s->scope.shard);
}

static resumption resumption_of(const session *s) {
    if (s->options->given[OPTION_KEEP_FINISHED])
        return RESUMES_FINISHED_TOO;
    return s->kind->resumes || s->options->given[OPTION_MUST_PASS] ? RESUMES_UNFINISHED : RESUMES_NOTHING;
}

static cvp_status resume_table(session *s, table_id table) {
    CVP_TRY(result_table_resume(&s->results, s->record.folder, table));
    return table == TABLE_CHECK ? kept_rows_read(&s->kept, s->record.folder, &s->cases) : cvp_ok();
}

static cvp_status open_records(session *s) {
    const options *o = s->options;
    const char *must_pass = o->given[OPTION_MUST_PASS];
    char *request = resumption_of(s) != RESUMES_NOTHING ? request_line(o) : NULL;
    char *routines = named_routines((const char *const *)s->filters.texts, s->filters.count, UINT64_MAX);
    const run_description run = {.request = request,
                                 .routines = must_pass ? NULL : routines,
                                 .must_pass = must_pass,
                                 .seed = (uint32_t)option_number(o, OPTION_SEED, 0),
                                 .scope = &s->scope};
    const cvp_status started = run_record_start(&s->record, &s->supervisor, run);
    free(routines);
    free(request);
    CVP_TRY(started);
    const table_id table = table_of_command(o->command->name);
    if (s->record.file.continues)
        return resume_table(s, table);
    CVP_TRY(result_table_open(&s->results, s->record.folder, table));
    return s->kind->keeps_samples ? result_table_open(&s->samples, s->record.folder, TABLE_SAMPLES) : cvp_ok();
}

/* One mode's way through the session's cases, and then through fresh ones. */
typedef struct course {
    session *session;
    series series;
    double started;
    int64_t taken, passed_over; /* the latter for being kept */
    fresh_cases fresh;
    distinct_cases all;
    uint64_t given_up; /* bit i: the first step of all_suites[i] is spared */
} course;

static bool record_on_course(void *context, const test_case *c, const outcome *result, bool is_spared) {
    session *s = ((course *)context)->session;
    const outcome worst = s->modes_done == 0 ? with_harm_done(&s->fittings, c, result) : *result;
    return record(s, c, &worst, is_spared);
}

static void give_up(void *context, const test_case *c, const outcome *result) {
    course *way = context;
    const int32_t routine = suite_index(c->suite);
    way->given_up |= (uint64_t)step_set_holds(&way->series.spared[routine], 0) << routine;
    progress_clear();
    printf("%s (%s) has had %" PRId64 " faults, so its other cases are skipped; --most-faults 0 runs them all\n",
           c->suite->name, result->variant, way->series.most_faults);
}

static cvp_status finish_case(void *context) {
    session *s = ((course *)context)->session;
    s->cases_done += s->recording.code == CVP_OK;
    return s->recording;
}

static cvp_status run_course(course *way, bool (*next)(void *context, test_case *c)) {
    way->started = monotonic_seconds();
    way->taken = 0;
    return series_run(&way->series, (case_feed){way, next, record_on_course, give_up, finish_case});
}

static bool next_fresh_case(void *context, test_case *c) {
    course *way = context;
    const double length = 60 * option_number(way->session->options, OPTION_MINUTES, 0);
    while (fresh_keep(&way->fresh, ~way->given_up)) {
        const double elapsed = monotonic_seconds() - way->started;
        if (elapsed >= length || is_interrupted())
            break;
        *c = fresh_case(&way->fresh, way->taken++);
        if (distinct_add(&way->all, c)) {
            progress_show((int64_t)elapsed, (int64_t)ceil(length), elapsed, case_format(c).text);
            return true;
        }
    }
    return false;
}

/* The cases join the run's own, so that further modes run them too. */
static cvp_status run_fresh_cases(course *way) {
    session *s = way->session;
    distinct_take(&way->all, s->cases);
    const cvp_status status = run_course(way, next_fresh_case);
    run_file_set_own(&s->record.file, "planned_hash", "%016" PRIx64, s->scope.digest);
    s->cases = distinct_close(&way->all);
    s->scope.cases = s->cases.count;
    s->scope.digest = selection_digest(&s->cases);
    record_cases(&s->record.file, &s->scope);
    return status.code == CVP_OK ? interruption() : status;
}

static cvp_status go_on_drawing(course *way) {
    session *s = way->session;
    const uint32_t seed = (uint32_t)option_number(s->options, OPTION_SEED, fresh_seed());
    cvp_status status = fresh_open(&way->fresh, &s->wanted, AIM_AT_FAULTS, seed);
    if (status.code == CVP_OK && fit_fresh_cases(&s->supervisor, &s->fittings, &way->fresh)) {
        progress_clear();
        printf("Drawing fresh cases, from seed %" PRIu32 "\n", seed);
        status = run_fresh_cases(way);
    }
    fresh_close(&way->fresh);
    return status;
}

static bool next_listed_case(void *context, test_case *c) {
    course *way = context;
    const session *s = way->session;
    const double elapsed = monotonic_seconds() - way->started;
    /* Resuming redoes one case, so a run gets through two at least. */
    const bool is_late = way->taken >= 2 && elapsed > option_number(s->options, OPTION_STOP_AFTER, HUGE_VAL);
    int64_t next = way->taken + way->passed_over;
    for (; next < s->cases.count && kept_is_whole(&s->kept, next); next++)
        way->passed_over++;
    if (next == s->cases.count || is_late)
        return false;
    *c = s->cases.cases[next];
    progress_show(way->taken++, s->cases.count - s->kept.whole_count, elapsed, case_format(c).text);
    return true;
}

static int64_t most_faults(const options *o) {
    const bool has_limit = o->command->takes & TAKES(OPTION_MOST_FAULTS) && !o->given[OPTION_MUST_PASS];
    return has_limit ? (int64_t)option_number(o, OPTION_MOST_FAULTS, USUAL_MOST_FAULTS) : 0;
}

static cvp_status run_cases(session *s) {
    const int32_t jobs = series_jobs(&s->supervisor.plan, (int32_t)option_number(s->options, OPTION_JOBS, 0));
    course way = {.session = s, .series = {&s->supervisor, jobs, .most_faults = most_faults(s->options)}};
    recall_mode(s);
    s->cases_done = s->kept.whole_count;
    CVP_TRY(run_course(&way, next_listed_case));
    if (s->cases_done < s->cases.count)
        return cvp_fail(CVP_IO_ERROR, "--stop-after: %" PRId64 " cases are left; with --out, the same command resumes",
                        s->cases.count - s->cases_done);
    if (s->modes_done == 0 && s->options->given[OPTION_MINUTES])
        CVP_TRY(go_on_drawing(&way));
    return supervisor_stop(&s->supervisor);
}

/* A mode that cannot be had leaves a skip for each case, so that it can never pass for one that ran. */
static cvp_status run_further_mode(session *s, int32_t mode) {
    run_plan plan = s->supervisor.plan;
    const greeting setting = s->supervisor.setting;
    plan.mode = mode;
    progress_clear();
    printf("mode %s\n", mode_name(mode));
    const cvp_status started = supervisor_start(&s->supervisor, &plan);
    s->supervisor.setting = setting;
    if (started.code == CVP_OK)
        return run_cases(s);
    CVP_TRY(interruption());
    outcome skip = {.variant = AUTO_VARIANT, .verdict = VERDICT_SKIPPED};
    append_text(skip.finding.detail, sizeof skip.finding.detail, "%s", started.message);
    recall_mode(s);
    for (int64_t i = 0; i < s->cases.count; i++)
        if (!kept_is_whole(&s->kept, i))
            record(s, &s->cases.cases[i], &skip, false);
    return s->recording;
}

static cvp_status run_modes(session *s) {
    for (; s->modes_done < s->mode_count; s->modes_done++)
        CVP_TRY(s->modes_done == 0 ? run_cases(s) : run_further_mode(s, s->modes[s->modes_done]));
    return cvp_ok();
}

void print_idle_waivers(const waiver_list *list) {
    int64_t untried = 0;
    const waiver *first_untried = NULL;
    for (int64_t i = 0; i < list->count; i++) {
        const waiver *w = &list->items[i];
        if (is_stale(w))
            printf("The waiver of %s did not fire, and %" PRId64 " results that it covers passed: %s\n", w->place,
                   w->passed, w->cases);
        else if (w->fired == 0 && untried++ == 0)
            first_untried = w;
    }
    if (first_untried)
        printf("Waivers that fit no result of this run: %" PRId64 ", the first in %s\n", untried, first_untried->place);
}

static void print_totals(const session *s, double seconds) {
    putchar('\n');
    if (s->cases_done < s->cases.count)
        printf("%" PRId64 " of ", s->cases_done);
    printf("%" PRId64 " case%s in %.1f s; results in %s\n", s->cases.count, s->cases.count == 1 ? "" : "s", seconds,
           s->record.folder);
    if (s->scope.shard.count > 1)
        printf("This is only shard %d/%d of %" PRId64 " cases; `cvparity merge` joins the shards\n",
               s->scope.shard.index, s->scope.shard.count, s->scope.cases);
    if (s->scope.shard.index >= s->scope.cases)
        puts("There are more shards than cases, and this one is empty; `cvparity merge` needs it all the same");
    for (int32_t i = 0; i < s->supervisor.plan.backend_count && s->supervisor.plan.tolerance > 0; i++)
        if (s->has_passed[i])
            printf("%s, at worst among its passes: %s\n", s->supervisor.setting.backends[i].name,
                   inexactness_text(s->inexact[i]).text);
    declines_print(&s->declined, &s->supervisor, s->wanted.filters, s->wanted.filter_count);
    puts(tally_text(s->verdicts).text);
}

/* A source file has a routine or two, and setting up the cases of all others would take minutes. */
static cvp_status keep_offered_routines(session *s) {
    int64_t kept = 0;
    for (int64_t i = 0; i < s->cases.count; i++)
        if (supervisor_offers(&s->supervisor, s->cases.cases[i].suite))
            s->cases.cases[kept++] = s->cases.cases[i];
    s->cases.count = kept;
    return kept > 0 ? cvp_ok()
                    : cvp_fail(CVP_BAD_ARGUMENT, "this level has no case for the routines of %s; give an id",
                               s->supervisor.setting.backends[0].name);
}

static cvp_status conduct(session *s) {
    s->started = monotonic_seconds();
    run_plan plan;
    CVP_TRY(session_plan(s->options, s->kind, &plan));
    CVP_TRY(session_choose(s));
    plan.mode = s->modes[0];
    plan.given = s->given;
    if (s->kind->arrange)
        CVP_TRY(s->kind->arrange(s));
    CVP_TRY(run_record_claim(&s->record, s->options, s->options->command->name, resumption_of(s)));
    CVP_TRY(supervisor_start(&s->supervisor, &plan));
    if (s->mode_count > 1 && !s->supervisor.setting.backends[0].on_cuda)
        return cvp_fail(CVP_BAD_ARGUMENT, "--modes is for device backends on CUDA, and %s runs %s",
                        s->supervisor.setting.backends[0].name,
                        s->supervisor.setting.backends[0].on_device ? "on a device of its own" : "on the host");
    if (s->filters.count == 0 && backend_is_source(plan.backends[0]))
        CVP_TRY(keep_offered_routines(s));
    CVP_TRY(find_fittings(&s->supervisor, &s->wanted, &s->fittings));
    add_fitted_cases(&s->fittings, &s->wanted, &s->cases);
    narrow_to_shard(s);
    CVP_TRY(open_records(s));
    if (s->kind->begin)
        CVP_TRY(s->kind->begin(s));

    printf("%s: %s on %s\n", s->options->command->name, s->supervisor.setting.backends[0].name,
           session_machine(s).text);
    if (s->supervisor.setting.device.serialises && s->supervisor.plan.sample_seconds > 0)
        puts(
            "Launches are serialised, as by CUDA_LAUNCH_BLOCKING=1 or a profiler. So the stream is not held, and times "
            "include each launch's round trip.");
    const cvp_status ending = run_modes(s);
    s->is_through = ending.code == CVP_OK;
    progress_clear();
    const cvp_status summarised = s->kind->summarise(s);
    print_idle_waivers(&s->waivers);
    print_totals(s, monotonic_seconds() - s->started);
    record_fired_waivers(&s->record.file, &s->waivers);
    CVP_TRY(ending);
    CVP_TRY(summarised);
    CVP_TRY(result_table_close(&s->results));
    CVP_TRY(result_table_close(&s->samples));
    run_file_set_own(&s->record.file, "rows", "%" PRId64, count_results(s->verdicts));
    return cvp_ok();
}

exit_code run_session(const options *o, const session_kind *kind, void *state) {
    session s = {.options = o, .kind = kind, .state = state};
    const cvp_status ending = conduct(&s);
    supervisor_stop(&s.supervisor);
    result_table_close(&s.results);
    result_table_close(&s.samples);
    kept_rows_free(&s.kept);
    waivers_free(&s.waivers);
    text_pool_free(&s.filters);
    free(s.cases.cases);
    fittings_free(&s.fittings);
    return run_record_end(&s.record, ending);
}

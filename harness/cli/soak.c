#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/cli/common/display.h"
#include "harness/cli/common/repro.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/fresh.h"
#include "harness/results/tally.h"
#include "harness/results/telemetry.h"
#include "harness/results/verdict/page.h"

/* Short bursts get through more cases; long ones are taken while the busy share is below its aim. */
static const double SHORT_BURST_SECONDS = 0.2, LONG_BURST_SECONDS = 0.5, BUSY_AIM = 0.9;

enum { MOST_PRINTED = 25, DEFAULT_MINUTES = 10, MOST_IDLE_CASES = 1000 };

typedef struct soak {
    session session; /* for its worker and records; the cases come from `source` */
    fresh_cases source;
    telemetry telemetry;
    uint32_t seed;
    int64_t cases, printed;
    double seconds;
} soak;

static void print_mishap(soak *k, const result_row *row) {
    const outcome *o = row->outcome;
    progress_clear();
    if (++k->printed <= MOST_PRINTED) {
        char *repro = repro_command(&k->session, row->c, o, MODE_DEFAULT);
        printf("%s: %s (%s, %s)\n  %s\n  repeat: %s %s %g\n", verdict_name(o->verdict), case_format(row->c).text,
               row->backend, o->variant, printable(o->finding).detail, repro, option_name(OPTION_MINUTES),
               fmin(1, option_number(k->session.options, OPTION_MINUTES, DEFAULT_MINUTES)));
        free(repro);
    } else if (k->printed == MOST_PRINTED + 1) {
        printf("The rest are only in %s\n", k->session.results.path);
    }
    fflush(stdout);
}

static void record(void *context, const test_case *c, const outcome *latest) {
    soak *k = context;
    session *s = &k->session;
    const outcome worst = with_harm_done(&s->fittings, c, latest);
    result_row row = {.c = c,
                      .backend = s->supervisor.setting.backends[0].name,
                      .profile = profile_name(s->supervisor.plan.profile),
                      .mode = mode_name(MODE_DEFAULT),
                      .outcome = &worst};
    const outcome counted = waivers_apply(&s->waivers, &s->supervisor.setting.device, &row), *result = &counted;
    row.outcome = result;
    s->verdicts[result->verdict]++;
    declines_add(&s->declined, c, result);
    if (s->recording.code == CVP_OK)
        s->recording = result_table_add(&s->results, &row);
    if (is_fault(result->verdict) || result->verdict == VERDICT_SKIPPED)
        print_mishap(k, &row);
}

/* A case that is skipped or declined takes no time, so going on would only fill the disk with rows. */
static bool is_futile(const soak *k) {
    const int64_t *verdicts = k->session.verdicts;
    return k->cases >= MOST_IDLE_CASES &&
           verdicts[VERDICT_PASS] + verdicts[VERDICT_WAIVED] + count_faults(verdicts) == 0;
}

static cvp_status run_cases(soak *k) {
    supervisor *runner = &k->session.supervisor;
    const double started = monotonic_seconds();
    const double length = 60 * option_number(k->session.options, OPTION_MINUTES, DEFAULT_MINUTES);
    for (; k->seconds < length && !is_futile(k); k->cases++) {
        const case_list *first = &k->session.fittings.faults;
        const test_case c = k->cases < first->count ? first->cases[k->cases] : fresh_case(&k->source, k->cases);
        const bool is_behind = runner->bursts.seconds <= BUSY_AIM * k->seconds;
        runner->burst_seconds = fmin(is_behind ? LONG_BURST_SECONDS : SHORT_BURST_SECONDS, length - k->seconds);
        progress_show((int64_t)k->seconds, (int64_t)ceil(length), k->seconds, case_format(&c).text);
        const cvp_status ran = supervisor_run(runner, &c, record, k);
        k->seconds = monotonic_seconds() - started;
        CVP_TRY(ran);
        CVP_TRY(k->session.recording);
    }
    return cvp_ok();
}

static cvp_status open_records(soak *k) {
    session *s = &k->session;
    const options *o = s->options;
    /* Which of the others get a case is a matter of chance and time. */
    char *lacking = named_routines(o->words, o->word_count, ~s->supervisor.setting.suites);
    const cvp_status started =
        run_record_start(&s->record, &s->supervisor, (run_description){.routines = lacking, .seed = k->seed});
    free(lacking);
    CVP_TRY(started);
    CVP_TRY(result_table_open(&s->results, s->record.folder, TABLE_SOAK));
    return telemetry_start(&k->telemetry, s->record.folder, &s->supervisor.setting.device);
}

static void print_summary(const soak *k) {
    const burst_tally *total = &k->session.supervisor.bursts;
    progress_clear();
    printf("\n%-23s %" PRId64 " in %.1f s, from seed %" PRIu32 "\n", "cases", k->cases, k->seconds, k->seed);
    printf("%-23s %" PRId64 "\n%-23s %" PRId64 "\n", "calls", total->calls, "mismatches", total->mismatches);
    printf("%-23s %.0f %% of the time in bursts\n", "busy", k->seconds > 0 ? 100 * total->seconds / k->seconds : 0);
    telemetry_print(&k->telemetry, stdout);
    print_idle_waivers(&k->session.waivers);
    const selection *wanted = &k->session.wanted;
    declines_print(&k->session.declined, &k->session.supervisor, wanted->filters, wanted->filter_count);
    if (is_futile(k))
        printf("Stopped early: none of the first %d cases could be run\n", MOST_IDLE_CASES);
    printf("\nResults in %s\n%s\n", k->session.record.folder, tally_text(k->session.verdicts).text);
}

static cvp_status conduct(soak *k) {
    session *s = &k->session;
    const options *o = s->options;
    run_plan plan;
    CVP_TRY(session_plan(o, &(session_kind){.variants = AUTO_VARIANT}, &plan));
    CVP_TRY(session_read_waivers(s));
    s->wanted = (selection){.filters = o->words, .filter_count = o->word_count, .fixed = o->given[OPTION_FIX]};
    CVP_TRY(fresh_open(&k->source, &s->wanted, AIM_AT_LOAD, k->seed));
    CVP_TRY(run_record_claim(&s->record, o, o->command->name, RESUMES_NOTHING));
    CVP_TRY(supervisor_start(&s->supervisor, &plan));
    const char *backend = s->supervisor.setting.backends[0].name;
    CVP_TRY(find_fittings(&s->supervisor, &s->wanted, &s->fittings));
    if (!fit_fresh_cases(&s->supervisor, &s->fittings, &k->source))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s has none of the chosen routines in variant '%s'", backend, plan.variants);
    CVP_TRY(open_records(k));
    printf("soak: %s on %s, seed %" PRIu32 "\n", backend, session_machine(s).text, k->seed);
    fflush(stdout);

    const cvp_status ran = run_cases(k);
    const cvp_status logged = telemetry_stop(&k->telemetry);
    print_summary(k);
    record_fired_waivers(&s->record.file, &s->waivers);
    CVP_TRY(ran);
    CVP_TRY(logged);
    CVP_TRY(supervisor_stop(&s->supervisor));
    run_file_set_own(&s->record.file, "rows", "%" PRId64, count_results(s->verdicts));
    return result_table_close(&s->results);
}

static exit_code run(const options *o) {
    soak k = {.session = {.options = o}, .seed = (uint32_t)option_number(o, OPTION_SEED, fresh_seed())};
    const cvp_status ending = conduct(&k);
    telemetry_stop(&k.telemetry);
    supervisor_stop(&k.session.supervisor);
    result_table_close(&k.session.results);
    waivers_free(&k.session.waivers);
    fresh_close(&k.source);
    fittings_free(&k.session.fittings);
    return run_record_end(&k.session.record, ending);
}

const command soak_command = {
    .name = "soak",
    .operands = " [FILTER...]",
    .summary = "Look for silent corruption: fresh cases under sustained load",
    .details = "Each case is judged once, then repeated in a burst in which every call must give the same bits. Cases\n"
               "are drawn for a routine's name or a glob; a whole id is run as it is.\n"
               "Writes soak.csv, telemetry.csv and run.csv.\n",
    .takes = BACKEND_OPTIONS | TAKES(OPTION_FIX) | TAKES(OPTION_MINUTES) | TAKES(OPTION_SEED) | TAKES(OPTION_PROFILE) |
             TAKES(OPTION_TOLERANCE) | TAKES(OPTION_TIMEOUT) | TAKES(OPTION_WAIVERS),
    .help = {[OPTION_DEVICE] = SEVERAL_DEVICES_HELP,
             [OPTION_SEED] = "decides which cases are drawn (default: a random one)"},
    .runs_on_several = true,
    .run = run,
};

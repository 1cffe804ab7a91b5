#include "harness/cli/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/display.h"
#include "harness/engine/host_platform.h"
#include "harness/engine/memory.h"
#include "harness/io/machine.h"
#include "harness/io/quote.h"

/* A broken backend fails thousands of cases; the table has them all. */
enum { MOST_PRINTED_PER_VERDICT = 25 };

static cvp_status add_backend(run_plan *plan, const char *name, size_t length) {
    if (plan->backend_count == MAX_BACKENDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "--against: a run takes at most %d backends", MAX_BACKENDS);
    if (length >= PATH_SIZE)
        return cvp_fail(CVP_BAD_ARGUMENT, "a backend's path has at most %d characters", PATH_SIZE - 1);
    memcpy(plan->backends[plan->backend_count++], name, length);
    return cvp_ok();
}

cvp_status session_plan(const options *o, const session_kind *kind, run_plan *plan) {
    *plan = (run_plan){
        .device = (int32_t)option_number(o, OPTION_DEVICE, 0),
        .bare = o->given[OPTION_BARE] != NULL,
        .warm_cache = o->given[OPTION_WARM] != NULL,
        .cuts_short = kind->cuts_short,
        .sample_seconds = option_number(o, OPTION_SECONDS, kind->seconds),
        .timeout_seconds = option_number(o, OPTION_TIMEOUT, 120),
    };
    const char *wanted = option_text(o, OPTION_PROFILE, profile_name(PROFILE_STRICT));
    plan->profile = strcmp(wanted, profile_name(PROFILE_PORTABLE)) == 0 ? PROFILE_PORTABLE : PROFILE_STRICT;
    if (strcmp(wanted, profile_name(plan->profile)) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "--profile is strict or portable, not '%s'", wanted);
    append_text(plan->variants, sizeof plan->variants, "%s", option_text(o, OPTION_VARIANT, kind->variants));
    append_text(plan->table, sizeof plan->table, "%s", option_text(o, OPTION_TABLE, ""));
    const char *first = option_text(o, OPTION_BACKEND, "gpu");
    CVP_TRY(add_backend(plan, first, strlen(first)));
    for (const char *name = option_text(o, OPTION_AGAINST, ""); *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        CVP_TRY(add_backend(plan, name, length));
        name += length;
    }
    return cvp_ok();
}

static char *shell_line(const char *const *words, int32_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = text_stream(&text, &size);
    for (int32_t i = 0; i < count; i++) {
        fputs(i ? " " : "", line);
        put_shell_word(line, words[i]);
    }
    fclose(line);
    return text;
}

char *repro_command(const session *s, const result_row *row) {
    const options *o = s->options;
    const case_id id = case_format(row->c);
    const char *words[20] = {
        o->argv[0],  o->command->name,     id.text, "--backend", s->supervisor.plan.backends[row->outcome->backend],
        "--variant", row->outcome->variant};
    int32_t count = 7;
    static const option_id carried[] = {OPTION_PROFILE, OPTION_BARE, OPTION_WARM, OPTION_DEVICE, OPTION_TIMEOUT};
    for (int32_t i = 0; i < CVP_COUNT(carried); i++) {
        const char *value = o->given[carried[i]];
        if (value)
            words[count++] = option_name(carried[i]);
        if (value && *value)
            words[count++] = value;
    }
    if (o->given[OPTION_TABLE] && row->outcome->backend == 0) {
        words[count++] = option_name(OPTION_TABLE);
        words[count++] = o->given[OPTION_TABLE];
    }
    return shell_line(words, count);
}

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
    printf("%s: %s (%s, %s)\n  %s\n", verdict_name(o->verdict), case_format(row->c).text, row->backend, o->variant,
           o->finding.detail);
    if (o->verdict == VERDICT_PASS)
        return;
    if (o->verdict == VERDICT_FAIL && o->finding.error != 0)
        printf("  error %.4g, bound %.4g\n", o->finding.error, o->finding.bound);
    char *repro = repro_command(s, row);
    printf("  repeat: %s\n", repro);
    free(repro);
}

static void record(void *context, const test_case *c, const outcome *result) {
    session *s = context;
    const greeting *setting = &s->supervisor.setting;
    const backend_label *backend = &setting->backends[result->backend];
    const result_row row = {
        .c = c,
        .backend = backend->name,
        .profile = profile_name(s->supervisor.plan.profile),
        .mode = s->supervisor.plan.bare ? "bare" : "default",
        .outcome = result,
        .floor =
            backend->on_device ? floor_of(c->suite->estimate(c), setting->ceilings) : (time_floor){(double)NAN, ""},
    };
    s->verdicts[result->verdict]++;
    if (s->recording.code == CVP_OK)
        s->recording = result_table_add(&s->results, &row);
    if (s->recording.code == CVP_OK && s->kind->keeps_samples)
        s->recording = result_table_add(&s->samples, &row);
    if (result->verdict == VERDICT_PASS ? *result->finding.detail != '\0' : result->verdict != VERDICT_UNSUPPORTED)
        print_finding(s, &row);
    if (s->kind->observe)
        s->kind->observe(s, &row);
}

/* The arguments without --stop-after, which may change between the parts of a run; free it. */
static char *request_line(const options *o) {
    const char *stop = option_name(OPTION_STOP_AFTER);
    const char **words = allocate(o->argc, sizeof(char *));
    int32_t count = 0;
    for (int32_t i = 1; i < o->argc; i++) {
        if (strcmp(o->argv[i], stop) == 0)
            i++;
        else if (strncmp(o->argv[i], stop, strlen(stop)) != 0)
            words[count++] = o->argv[i];
    }
    char *line = shell_line(words, count);
    free((void *)words);
    return line;
}

static cvp_status open_records(session *s) {
    const options *o = s->options;
    CVP_TRY(open_out_folder(o, &s->folder));
    char *command_line = shell_line((const char *const *)o->argv, o->argc);
    char *request = s->kind->resumes ? request_line(o) : NULL;
    const run_description run = {
        o->command->name,    command_line,          request, (uint32_t)option_number(o, OPTION_SEED, 0),
        &s->supervisor.plan, &s->supervisor.setting};
    const cvp_status started = run_file_start(&s->run, s->folder, &run);
    free(command_line);
    free(request);
    CVP_TRY(started);
    if (s->run.continues)
        return result_table_resume(&s->results, TABLE_TIMES, s->folder, o->command->name);
    CVP_TRY(result_table_open(&s->results, s->kind->seconds > 0 ? TABLE_TIMES : TABLE_VERDICTS, s->folder,
                              o->command->name));
    return s->kind->keeps_samples ? result_table_open(&s->samples, TABLE_SAMPLES, s->folder, "samples") : cvp_ok();
}

static cvp_status run_cases(session *s) {
    const double started = monotonic_seconds();
    for (int64_t i = 0; i < s->cases.count; i++) {
        /* Resuming redoes one case, so a run gets through two at least. */
        if (i >= 2 && monotonic_seconds() - started > option_number(s->options, OPTION_STOP_AFTER, HUGE_VAL)) {
            const int64_t left = s->cases.count - i;
            s->cases.count = i;
            return cvp_fail(CVP_IO_ERROR,
                            "--stop-after: %" PRId64 " cases are left; with --out, the same command resumes", left);
        }
        progress_show(i, s->cases.count, monotonic_seconds() - started, case_format(&s->cases.cases[i]).text);
        CVP_TRY(supervisor_run(&s->supervisor, &s->cases.cases[i], record, s));
        CVP_TRY(s->recording);
    }
    return supervisor_stop(&s->supervisor);
}

static void print_totals(const session *s, double seconds) {
    const int64_t *count = s->verdicts;
    printf("\n%" PRId64 " case%s in %.1f s; results in %s\n", s->cases.count, s->cases.count == 1 ? "" : "s", seconds,
           s->folder);
    printf("%" PRId64 " passed, %" PRId64 " failed", count[VERDICT_PASS],
           count[VERDICT_FAIL] + count[VERDICT_CRASH] + count[VERDICT_TIMEOUT]);
    for (verdict v = VERDICT_UNSUPPORTED; v < VERDICT_COUNT; v++)
        if (count[v] > 0)
            printf(", %" PRId64 " %s", count[v], verdict_name(v));
    putchar('\n');
}

static cvp_status conduct(session *s) {
    const double started = monotonic_seconds();
    run_plan plan;
    CVP_TRY(session_plan(s->options, s->kind, &plan));
    CVP_TRY(choose_cases(s->options, s->options->command->name, &s->cases));
    if (s->kind->arrange)
        CVP_TRY(s->kind->arrange(s));
    CVP_TRY(supervisor_start(&s->supervisor, &plan));
    CVP_TRY(open_records(s));
    if (s->kind->begin)
        CVP_TRY(s->kind->begin(s));

    printf("%s: %s on %s\n", s->options->command->name, s->supervisor.setting.backends[0].name,
           session_machine(s).text);
    const cvp_status ran = run_cases(s);
    progress_clear();
    const cvp_status summarised = s->kind->summarise(s);
    print_totals(s, monotonic_seconds() - started);
    CVP_TRY(ran);
    CVP_TRY(summarised);
    CVP_TRY(result_table_close(&s->results));
    CVP_TRY(result_table_close(&s->samples));
    return run_file_finish(&s->run);
}

exit_code run_session(const options *o, const session_kind *kind, void *state) {
    session s = {.options = o, .kind = kind, .state = state};
    const exit_code code = conclude(conduct(&s));
    supervisor_stop(&s.supervisor);
    result_table_close(&s.results);
    result_table_close(&s.samples);
    run_file_free(&s.run);
    free(s.folder);
    free(s.cases.cases);

    if (s.verdicts[VERDICT_FAIL] || s.verdicts[VERDICT_CRASH] || s.verdicts[VERDICT_TIMEOUT])
        return EXIT_FAULT;
    if (code != EXIT_WELL)
        return code;
    if (s.verdicts[VERDICT_SKIPPED] > 0)
        return conclude(cvp_fail(CVP_IO_ERROR, "some cases were skipped, and a skip is not a pass"));
    return s.verdicts[VERDICT_PASS] > 0 ? EXIT_WELL : conclude(cvp_fail(CVP_IO_ERROR, "nothing was checked"));
}

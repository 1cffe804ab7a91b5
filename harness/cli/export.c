#include "harness/report/export/export.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/cli/common/options.h"
#include "harness/cli/common/tracking.h"
#include "harness/engine/cases/param.h"

typedef struct export_format {
    const char *name, *file;
    const char *mark; /* by which a file of that name is known as an earlier export */
    uint32_t parts;   /* besides the checks and the times */
    bool holds_only_times, needs_finished_run, compares, follows_history;
    void (*write)(FILE *out, const exported_run *e);
} export_format;

static const export_format formats[] = {
    {"gbench", "gbench.json", "\"executable\": \"cvparity\"", .parts = STORED_SAMPLES, .holds_only_times = true,
     .write = export_gbench},
    {"gha", "gha.json", "/backend=", .holds_only_times = true, .needs_finished_run = true, .write = export_gha},
    {"prometheus", "cvparity.prom", "# HELP cvparity_run_info", .follows_history = true, .write = export_prometheus},
    {"junit", "junit.xml", JUNIT_MARK, .write = export_junit},
    {"junit-all", "junit.xml", JUNIT_MARK, .write = export_junit_all},
    {"markdown", "summary.md", "### cvparity ", .compares = true, .follows_history = true, .write = export_markdown},
};

typedef struct export_job {
    const options *options;
    const export_format *format;
    stored_run run, baseline;
    history history;
    exported_run exported; /* its run is NULL for a whole history */
} export_job;

static cvp_status check_call(export_job *job) {
    const options *o = job->options;
    if (o->word_count != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "export takes one run's folder; see `cvparity export --help`");
    const char *names[CVP_COUNT(formats) + 1] = {NULL};
    for (int32_t i = 0; i < CVP_COUNT(formats); i++)
        names[i] = formats[i].name;
    if (!o->given[OPTION_FORMAT])
        return cvp_fail(CVP_BAD_ARGUMENT, "export needs --format, %s",
                        param_range(&(param){.kind = PARAM_CHOICE, .choices = names}).text);
    int32_t index = 0;
    CVP_TRY(choice_parse(option_name(OPTION_FORMAT), names, o->given[OPTION_FORMAT], &index));
    job->format = &formats[index];
    if (o->given[OPTION_BASELINE] && !job->format->compares)
        return cvp_fail(CVP_BAD_ARGUMENT, "--baseline goes only with --format markdown");
    if (o->given[OPTION_HISTORY] && !job->format->follows_history)
        return cvp_fail(CVP_BAD_ARGUMENT, "--history goes only with --format markdown or prometheus");
    if (o->given[OPTION_NOISE] && !o->given[OPTION_BASELINE])
        return cvp_fail(CVP_BAD_ARGUMENT, "--noise needs --baseline");
    return cvp_ok();
}

static cvp_status read_run(export_job *job) {
    const export_format *format = job->format;
    stored_run *run = &job->run;
    const uint32_t parts = job->options->given[OPTION_BASELINE] ? STORED_SAMPLES : format->parts;
    CVP_TRY(stored_run_read(job->options->words[0], STORED_WHOLE | STORED_CHECKS | STORED_TIMES | parts, run));
    if (!run->times.exists && format->holds_only_times)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no bench.csv, so there is nothing for %s", run->folder,
                        format->name);
    job->exported = exported_run_of(run);
    if (format->needs_finished_run && !job->exported.is_whole)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is unfinished or damaged, and the %s format cannot say so", run->folder,
                        format->name);
    return cvp_ok();
}

static cvp_status compare_with_baseline(export_job *job) {
    const options *o = job->options;
    CVP_TRY(stored_run_read(o->given[OPTION_BASELINE], STORED_CHECKS | STORED_SAMPLES, &job->baseline));
    job->exported.baseline = &job->baseline;
    job->exported.comparison = compare_runs(&(comparison_request){.old_run = &job->baseline,
                                                                  .new_run = &job->run,
                                                                  .history = job->exported.history,
                                                                  .card = job->history.own_card,
                                                                  .noise = option_number(o, OPTION_NOISE, 0) / 100});
    return cvp_ok();
}

/* Tools that read times alone would not tell their user. */
static void warn_of_gaps(const exported_run *e) {
    if (e->verdict.outcome != RUN_PASSED) {
        char *headline = verdict_headline(&e->verdict);
        fprintf(stderr, "cvparity: the run is %s\n", headline);
        free(headline);
    }
    if (e->time_count < e->run->times.count)
        fprintf(stderr,
                "cvparity: rows of bench.csv that are left out, as they did not pass or repeat another: %" PRId64 "\n",
                e->run->times.count - e->time_count);
}

static void write_export(const export_job *job, FILE *out) {
    if (job->exported.run)
        job->format->write(out, &job->exported);
    else
        export_history_markdown(out, &job->history);
}

static cvp_status write_file(const export_job *job, const char *path) {
    const bool has_no_times = job->format->write == export_gha && file_has_mark(path, "[\n]\n");
    if (!has_no_times)
        CVP_TRY(refuse_foreign_file(path, job->format->mark));
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    write_export(job, file.stream);
    CVP_TRY(new_file_commit(&file));
    puts(path);
    return cvp_ok();
}

/* Only the summary can be of a history. Any other folder is read as a run, for that to say what it lacks. */
static bool reads_as_history(export_job *job, cvp_status *status) {
    const options *o = job->options;
    char *facts = format_text("%s/run.csv", o->words[0]);
    const bool is_run = access(facts, F_OK) == 0 || access(o->words[0], F_OK) != 0;
    free(facts);
    if (is_run || !job->format->compares || o->given[OPTION_BASELINE] || o->given[OPTION_HISTORY])
        return false;
    *status = read_history_aloud(o->words[0], NULL, &job->history);
    return status->code != CVP_OK || job->history.run_count > 0;
}

static cvp_status read_source(export_job *job) {
    const options *o = job->options;
    cvp_status status = cvp_ok();
    if (reads_as_history(job, &status))
        return status;
    CVP_TRY(read_run(job));
    if (o->given[OPTION_HISTORY]) {
        CVP_TRY(read_history_aloud(o->given[OPTION_HISTORY], &job->run, &job->history));
        job->exported.history = &job->history;
    }
    if (o->given[OPTION_BASELINE])
        CVP_TRY(compare_with_baseline(job));
    if (job->format->holds_only_times)
        warn_of_gaps(&job->exported);
    return cvp_ok();
}

static cvp_status conduct(export_job *job) {
    CVP_TRY(check_call(job));
    CVP_TRY(read_source(job));
    const char *folder = job->options->given[OPTION_OUT];
    if (!folder) {
        write_export(job, stdout);
        return cvp_ok();
    }
    CVP_TRY(make_folder(folder));
    char *path = format_text("%s/%s", folder, job->format->file);
    const cvp_status status = write_file(job, path);
    free(path);
    return status;
}

static exit_code run(const options *o) {
    export_job job = {.options = o};
    const exit_code code = conclude(conduct(&job));
    exported_run_free(&job.exported);
    history_free(&job.history);
    stored_run_free(&job.baseline);
    stored_run_free(&job.run);
    return code;
}

const command export_command = {
    .name = "export",
    .operands = " RUN --format NAME",
    .summary = "Write a run in another tool's format",
    .details = "  gbench      Google Benchmark's JSON, with a repetition per sample (gbench.json)\n"
               "  gha         github-action-benchmark's customSmallerIsBetter (gha.json)\n"
               "  prometheus  the text format (cvparity.prom)\n"
               "  junit       JUnit XML, with the passes grouped (junit.xml)\n"
               "  junit-all   the same with a test for every result (junit.xml)\n"
               "  markdown    for a pull request, with regressions against --baseline (summary.md);\n"
               "              given a history in place of RUN, how each of its cards stands\n"
               "Only passes have times. The exit code is 0 once it is written, whatever the verdicts.\n",
    .takes = TAKES(OPTION_FORMAT) | TAKES(OPTION_BASELINE) | TAKES(OPTION_HISTORY) | TAKES(OPTION_NOISE),
    .help = {[OPTION_OUT] = "write the file named above in this folder (default: standard output)"},
    .run = run,
};

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/text.h"
#include "harness/cli/common/display.h"
#include "harness/cli/probe.h"
#include "harness/cli/tune_costs.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/param.h"
#include "harness/results/rerun.h"
#include "harness/results/run_file.h"
#include "harness/results/seal.h"
#include "harness/results/set_aside.h"
#include "harness/results/stored_run.h"
#include "harness/results/sweep_file.h"
#include "harness/tuning/table_file.h"
#include "harness/tuning/table_header.h"
#include "harness/tuning/tune_confirm.h"

#define TABLE_FILE "table.csv"
#define HEADER_FILE "table.h"

typedef struct tune_job {
    const options *options;
    char backend[NAME_SIZE];
    short_text swept_with; /* the backend's name and version */
    tunables tuned;        /* of the sweep */
    short_text tolerance;  /* empty if it had none */
    bool had_flags;
    tune_sets sets;
    baseline beneath;
    tuning *tunings;
    int64_t count;
    probe probe;
    bool confirms;
} tune_job;

static bool is_built_in(const tune_job *job) {
    return strcmp(job->backend, "gpu") == 0;
}

static cvp_status take_rows(tune_job *job, const sweep_file *file) {
    for (const sweep_row *row = file->rows; row < file->rows + file->count; row++) {
        if (row == file->rows)
            append_text(job->backend, sizeof job->backend, "%s", row->backend);
        if (strcmp(job->backend, row->backend) != 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "the sweep mixes the backends %s and %s", job->backend, row->backend);
        const median ns = {row->median_ns, row->low_ns, row->high_ns};
        if (is_choice(row->variant) || strcmp(row->variant, AUTO_VARIANT) == 0)
            CVP_TRY(tune_sets_add(&job->sets, &row->c, row->variant, row->verdict, ns));
    }
    for (int64_t i = 0; i < file->other_fault_count; i++)
        tune_sets_bar(&job->sets, file->other_faults[i].c.suite, file->other_faults[i].variant);
    return cvp_ok();
}

/* A sweep may be thinned out by hand. Any other table is read only for its faults, so it must have them all. */
static cvp_status require_known_faults(const stored_run *run) {
    if (strtoll(run_file_value(&run->facts, "audit.faults"), NULL, 10) > 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "an audit in this folder met a wrong variant, which could win again; mend it or "
                        "leave it out, and sweep into a new folder");
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        const cvp_status status = has_verdicts(id) && stored_run_has(run, id) ? table_integrity(run, id) : cvp_ok();
        if (status.code != CVP_OK && id != TABLE_SWEEP)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s, so the variants that failed there are not known", status.message);
        if (status.code != CVP_OK)
            print_line(stdout, "The sweep is not as it was written: %s", status.message);
    }
    return cvp_ok();
}

static void take_call(tune_job *job, const run_file *facts) {
    recorded_call call = rerun_read(facts, "sweep");
    rerun_tunables(&call, &job->tuned);
    job->had_flags = rerun_option(&call, option_name(OPTION_FLAGS)) != NULL;
    append_text(job->swept_with.text, sizeof job->swept_with.text, "%s", call.backends);
    if (recorded_tolerance(facts, "sweep") > 0)
        job->tolerance = number_text(recorded_tolerance(facts, "sweep"));
    rerun_free(&call);
}

static cvp_status read_sweep(tune_job *job) {
    if (job->options->word_count != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "tune takes one folder, written by `cvparity sweep`");
    stored_run run;
    sweep_file file = {0};
    cvp_status status = stored_run_read(job->options->words[0], STORED_LOOSE | STORED_WHOLE, &run);
    if (status.code == CVP_OK)
        status = sweep_file_read(&run, &file);
    if (status.code == CVP_OK)
        status = require_known_faults(&run);
    if (status.code == CVP_OK)
        status = take_rows(job, &file);
    if (status.code == CVP_OK)
        take_call(job, &run.facts);
    if (status.code == CVP_OK && is_built_in(job))
        status = swept_card(job->options, &run.facts, &job->beneath.card);
    if (status.code == CVP_OK && strcmp(run_file_value(&run.facts, "sweep.finished"), "no") == 0)
        puts("The sweep is unfinished, so the rules rest on only some of its cases");
    sweep_file_free(&file);
    stored_run_free(&run);
    return status;
}

/* A rule must beat the default, so the default must have been tried wherever a variant was timed. */
static cvp_status require_default(const tune_set *set) {
    for (int64_t i = 0; i < set->count && !set->failed[TUNE_DEFAULT]; i++) {
        const reading *r = &set->points[i].readings[TUNE_DEFAULT];
        if (!(r->ns.value > 0) && !r->unsupported)
            return cvp_fail(CVP_BAD_ARGUMENT,
                            "the sweep has no time of auto to beat; sweep again without --variant (%s)",
                            case_format(&set->points[i].c).text);
    }
    return cvp_ok();
}

/* A source file's `auto` is its first combination, which gets every call that no rule covers. */
static cvp_status require_sound_default(const tune_job *job, const tune_set *set, const bool *failed) {
    if (job->tuned.count == 0)
        return cvp_ok();
    const short_text first = tunables_variant(&job->tuned, 0);
    for (int32_t v = 0; v < set->variant_count; v++)
        if (failed[v] && (v == TUNE_DEFAULT || strcmp(set->variants[v], first.text) == 0))
            return cvp_fail(CVP_BAD_ARGUMENT,
                            "%s failed in %s, and as the first combination it would get every call that no rule "
                            "covers; mend it or put sound values first, and sweep into a new folder",
                            first.text, set->family);
    return cvp_ok();
}

static cvp_status open_probe(tune_job *job) {
    if (job->options->given[OPTION_NO_CONFIRM])
        return cvp_ok();
    if (!is_built_in(job) && !job->options->given[OPTION_BACKEND])
        return cvp_fail(CVP_BAD_ARGUMENT, "the sweep is of '%s': give its path with --backend, or --no-confirm",
                        job->backend);
    options as_swept = *job->options;
    as_swept.tuned = job->tuned;
    as_swept.given[OPTION_TOLERANCE] = *job->tolerance.text ? job->tolerance.text : NULL;
    if (job->had_flags && !as_swept.given[OPTION_FLAGS])
        return cvp_fail(CVP_BAD_ARGUMENT, "the sweep was compiled with --flags: give them again, or --no-confirm");
    const cvp_status opened = probe_open(&job->probe, &as_swept, 0.004);
    if (opened.code == CVP_NO_DEVICE) {
        printf("The rules cannot be confirmed here: %s\n", opened.message);
        return cvp_ok();
    }
    CVP_TRY(opened);
    const char *loaded = job->probe.supervisor.setting.backends[0].name;
    if (strcmp(loaded, job->backend) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "the sweep is of '%s', but --backend is '%s'", job->backend, loaded);
    const char *version = job->probe.supervisor.setting.backends[0].version;
    if (*job->probe.supervisor.plan.builds[0] && !has_word(job->swept_with.text, version))
        puts("The source, its flags or the compiler have changed since the sweep");
    job->confirms = true;
    return cvp_ok();
}

static cvp_status measure_afresh(void *context, const tune_set *set, const test_case *c, const bool *wanted,
                                 reading *readings, bool *failed) {
    tune_job *job = context;
    probe *p = &job->probe;
    const char *by_default = baseline_variant(&job->beneath, c);
    shortlist only = {0};
    shortlist_add(&only, by_default);
    for (int32_t v = TUNE_DEFAULT + 1; v < set->variant_count; v++)
        if (wanted[v] && strcmp(set->variants[v], by_default) != 0)
            shortlist_add(&only, set->variants[v]);
    CVP_TRY(probe_case(p, c, &only));
    for (int32_t v = 0; v < set->variant_count; v++) {
        const probed *row = probe_result(p, v == TUNE_DEFAULT ? by_default : set->variants[v]);
        if (row)
            readings[v] = (reading){row->ns, row->verdict == VERDICT_UNSUPPORTED};
        failed[v] |= row ? is_fault(row->verdict) : wanted[v];
    }
    return cvp_ok();
}

static cvp_status tune_one(tune_job *job, const tune_set *set) {
    tuning *t = &job->tunings[job->count++];
    *t = tune(set);
    printf("\n%s: %" PRId64 " cases\n", set->routines, set->count);
    confirmation checked = {0};
    if (job->confirms && t->count > 0) {
        const referee judge = {measure_afresh, job};
        CVP_TRY(tuning_confirm(t, &judge, &checked));
        CVP_TRY(require_sound_default(job, set, checked.failed));
        printf("  measured afresh: %" PRId64 " held, %" PRId64 " replaced, %" PRId64 " dropped\n", checked.held,
               checked.replaced, checked.dropped);
    }
    for (int32_t v = TUNE_DEFAULT + 1; v < set->variant_count; v++)
        if (set->failed[v] || checked.failed[v])
            printf("  %s failed, and cannot win\n", set->variants[v]);
    const tuning crossovers = outline(set);
    if (crossovers.count > 1)
        put_outline(stdout, &crossovers);
    put_thresholds(stdout, t);
    put_regret_heading(stdout);
    int64_t untimed = 0;
    for (int64_t i = 0; i < set->count; i++)
        untimed += !(set->points[i].readings[TUNE_DEFAULT].ns.value > 0);
    if (untimed == 0)
        put_regret(stdout, "the default alone", tuning_regret(&(tuning){.set = set}));
    if (crossovers.count > 1)
        put_regret(stdout, "the outline", tuning_regret(&crossovers));
    free(crossovers.regions);
    put_regret(stdout, "tuned, on swept cases", tuning_regret(t));
    put_regret(stdout, "tuned, on held-out cases", t->held_out);
    if (untimed > 0)
        printf("  the default declined or failed %" PRId64 " cases; one left to it counts as a fixed penalty\n",
               untimed);
    return cvp_ok();
}

static cvp_status write_header(const tune_job *job, const char *table, set_aside *earlier) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    cvp_status status = put_table_header(stream, table, &job->sets, &job->tuned);
    fclose(stream);
    if (status.code == CVP_OK)
        status = set_aside_write(earlier, HEADER_FILE, text);
    if (status.code == CVP_OK)
        printf("The same as C, in %s/" HEADER_FILE "\n", earlier->folder);
    free(text);
    return status;
}

/* A header of an earlier call must not outlive its table. */
static bool writes_header(const tune_job *job, const char *folder) {
    char *path = format_text("%s/" HEADER_FILE, folder);
    const bool has_earlier = file_has_mark(path, TABLE_HEADER_MARK);
    free(path);
    return has_earlier || job->options->given[OPTION_EMIT];
}

/* An earlier table may have been edited, so it is set aside. */
static cvp_status write_table(const tune_job *job, const char *folder) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    const int64_t rules =
        put_table(stream, job->tunings, job->count, job->beneath.has_costs ? &job->beneath.costs : NULL);
    fclose(stream);
    set_aside earlier = {.folder = folder, .label = "tune"};
    cvp_status status = set_aside_write(&earlier, TABLE_FILE, text);
    if (status.code == CVP_OK)
        printf("\n%" PRId64 " rule%s, %s, in %s/" TABLE_FILE "\n", rules, rules == 1 ? "" : "s",
               job->confirms ? "confirmed" : "not confirmed", folder);
    if (status.code == CVP_OK && writes_header(job, folder))
        status = write_header(job, text, &earlier);
    free(text);
    set_aside_close(&earlier);
    return status;
}

static cvp_status conduct(tune_job *job) {
    static const char *const languages[] = {"c", NULL};
    int32_t language = 0;
    CVP_TRY(choice_parse(option_name(OPTION_EMIT), languages, option_text(job->options, OPTION_EMIT, "c"), &language));
    CVP_TRY(read_sweep(job));
    if (*job->tolerance.text)
        printf("The sweep was judged with a tolerance of %s, so an inexact variant can win\n", job->tolerance.text);
    int64_t points = 0;
    for (tune_set *set = job->sets.items; set < job->sets.items + job->sets.count; set++) {
        tune_set_prepare(set, is_built_in(job));
        CVP_TRY(require_sound_default(job, set, set->failed));
        CVP_TRY(require_default(set));
        points += set->count;
    }
    if (points == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "the sweep has no time of a sound, named variant");
    const char *folder = option_text(job->options, OPTION_OUT, job->options->words[0]);
    CVP_TRY(refuse_foreign_file_in(folder, TABLE_FILE, "routine"));
    if (job->options->given[OPTION_EMIT])
        CVP_TRY(refuse_foreign_file_in(folder, HEADER_FILE, TABLE_HEADER_MARK));
    if (is_built_in(job))
        CVP_TRY(tune_costs(job->options, &job->sets, &job->beneath));
    else
        CVP_TRY(allow_only(job->options, ~(TAKES(OPTION_BUILT_IN) | TAKES(OPTION_ARCH)), "the sweep is not of gpu"));
    CVP_TRY(make_folder(folder));
    CVP_TRY(open_probe(job));
    job->tunings = allocate(job->sets.count, sizeof(tuning));
    for (const tune_set *set = job->sets.items; set < job->sets.items + job->sets.count; set++)
        if (set->count > 0)
            CVP_TRY(tune_one(job, set));
    CVP_TRY(write_table(job, folder));
    return probe_close(&job->probe);
}

static exit_code run(const options *o) {
    tune_job job = {.options = o};
    const exit_code code = conclude(conduct(&job));
    probe_close(&job.probe);
    for (int64_t i = 0; i < job.count; i++)
        free(job.tunings[i].regions);
    free(job.tunings);
    tune_sets_free(&job.sets);
    cvp_table_free(job.beneath.built_in);
    return job.probe.faults > 0 ? EXIT_FAULT : code;
}

const command tune_command = {
    .name = "tune",
    .operands = " RUN",
    .summary = "Turn a sweep into a dispatch table, and say where the thresholds are",
    .details = "Reads RUN/sweep.csv, and writes table.csv. If there is a device, each rule is first measured afresh\n"
               "against its runner-up and the default. A source file's or plug-in's sweep needs --backend.\n"
               "The tunables and the tolerance are the sweep's. A broad sweep of gpu also gives the costs\n"
               "on which the matchers' default rests.\n",
    .takes = (PROBE_OPTIONS & ~TAKES(OPTION_DEFINE) & ~TAKES(OPTION_TOLERANCE)) | TAKES(OPTION_NO_CONFIRM) |
             TAKES(OPTION_EMIT) | TAKES(OPTION_BUILT_IN) | TAKES(OPTION_ARCH),
    .help = {[OPTION_OUT] = "the folder for table.csv (default: RUN)",
             [OPTION_ARCH] = "the card was of sm_N, for a sweep that does not say"},
    .run = run,
};

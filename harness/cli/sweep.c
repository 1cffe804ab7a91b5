#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/suggest.h"
#include "harness/cli/common/session.h"
#include "harness/cli/sweep_summary.h"
#include "harness/cli/tune_costs.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/tuning/series.h"

/* The routine with the most cases goes last, so that a stop thins out its cases and spares the other routines. */
static void postpone_largest_routine(case_list *list) {
    const suite *largest = NULL;
    int64_t most = 0;
    for (const suite *const *s = all_suites; *s; s++) {
        int64_t count = 0;
        for (int64_t i = 0; i < list->count; i++)
            count += list->cases[i].suite == *s;
        largest = count > most ? *s : largest;
        most = cvp_max(most, count);
    }
    test_case *ordered = allocate(list->count, sizeof(test_case));
    for (int64_t i = 0, early = 0, late = list->count - most; i < list->count; i++)
        ordered[list->cases[i].suite == largest ? late++ : early++] = list->cases[i];
    free(list->cases);
    list->cases = ordered;
}

static cvp_status arrange(session *s) {
    if (s->options->given[OPTION_STOP_AFTER])
        postpone_largest_routine(&s->cases);
    const char *axis = s->options->given[OPTION_AXIS];
    if (!axis)
        return cvp_ok();
    for (int64_t i = 0; i < s->cases.count; i++)
        if (is_axis_of(&s->cases.cases[i], axis))
            return cvp_ok();
    suggestion near = {.typed = axis};
    for (const test_case *c = s->cases.cases; c < s->cases.cases + s->cases.count; c++)
        for (const param *p = c->suite->params; p->key; p++)
            if (is_axis_of(c, p->key))
                suggest(&near, p->key);
    return cvp_fail(CVP_BAD_ARGUMENT, "--axis: no chosen case has a number for '%s'%s", axis, near.hint);
}

/* The kept cases may be in another order, since --stop-after changes it. Their verdicts count towards this run's. */
static cvp_status drop_kept_cases(session *s, const sweep_file *kept) {
    bool *is_kept = allocate(s->cases.count, sizeof(bool));
    int64_t row = 0, left = 0;
    for (int64_t at = 0, misses = 0; row < kept->count && misses < s->cases.count; at = (at + 1) % s->cases.count) {
        misses++;
        if (strcmp(case_format(&s->cases.cases[at]).text, case_format(&kept->rows[row].c).text) == 0) {
            is_kept[at] = true;
            row = sweep_case_end(kept, row);
            misses = 0;
        }
    }
    for (int64_t i = 0; i < s->cases.count; i++)
        if (!is_kept[i])
            s->cases.cases[left++] = s->cases.cases[i];
    free(is_kept);
    if (row < kept->count)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds an unfinished sweep of other cases; choose another --out",
                        s->results.path);
    for (row = 0; row < kept->count; row++)
        s->verdicts[kept->rows[row].verdict]++;
    printf("Resuming: %" PRId64 " of %" PRId64 " cases are kept\n", s->cases.count - left, s->cases.count);
    s->cases.count = left;
    return cvp_ok();
}

/* `tune` needs these to count a call's operations. */
static void record_card(session *s) {
    const cvp_device_info *card = &s->supervisor.setting.device;
    if (card->architecture > 0) {
        run_file_set_own(&s->record.file, ARCHITECTURE_KEY, "%d", card->architecture);
        run_file_set_own(&s->record.file, MULTIPROCESSORS_KEY, "%d", card->multiprocessors);
    }
}

static cvp_status begin(session *s) {
    record_card(s);
    if (!s->record.file.continues)
        return cvp_ok();
    stored_run run;
    sweep_file kept = {0};
    cvp_status status = stored_run_read(s->record.folder, 0, &run);
    if (status.code == CVP_OK)
        status = sweep_file_read(&run, &kept);
    if (status.code == CVP_OK)
        status = drop_kept_cases(s, &kept);
    sweep_file_free(&kept);
    stored_run_free(&run);
    return status;
}

static cvp_status summarise(session *s) {
    if (is_interrupted()) { /* drawing takes seconds */
        printf("\nWith --out, the same command resumes; --draw shows what is there so far\n");
        return cvp_ok();
    }
    return summarise_sweep(
        &(summary_request){s->record.folder, s->record.folder, s->options->given[OPTION_AXIS], false});
}

static cvp_status draw_stored(const options *o) {
    CVP_TRY(allow_only(o, TAKES(OPTION_DRAW) | TAKES(OPTION_AXIS), "--draw measures nothing"));
    if (o->word_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "--draw shows the whole sweep, so it takes no filter such as '%s'",
                        o->words[0]);
    const char *stored = o->given[OPTION_DRAW];
    if (o->given[OPTION_OUT])
        CVP_TRY(make_folder(o->given[OPTION_OUT]));
    return summarise_sweep(&(summary_request){stored, option_text(o, OPTION_OUT, stored), o->given[OPTION_AXIS], true});
}

static exit_code run(const options *o) {
    static const session_kind kind = {.variants = "*",
                                      .seconds = 0.0005,
                                      .cuts_short = true,
                                      .resumes = true,
                                      .arrange = arrange,
                                      .begin = begin,
                                      .summarise = summarise};
    return o->given[OPTION_DRAW] ? conclude(draw_stored(o)) : run_session(o, &kind, NULL);
}

const command sweep_command = {
    .name = "sweep",
    .operands = " [FILTER...]",
    .summary = "Time every variant and block shape over a range of sizes, and name the winners",
    .details = FILTER_HELP FILES_HELP
    "Each variant is judged first. It then gets 3 to 5 samples, more with --seconds, or just one if it\n"
    "takes over 3 times the best so far.\n"
    "Writes sweep.csv, run.csv, and with gnuplot the figures. The same command with the same --out\n"
    "resumes an unfinished sweep; only --stop-after may differ.\n",
    .takes = SESSION_OPTIONS | TIMING_OPTIONS | TAKES(OPTION_AXIS) | TAKES(OPTION_STOP_AFTER) | TAKES(OPTION_DRAW),
    .help = {[OPTION_VARIANT] = EVERY_VARIANT_HELP},
    .run = run,
};

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/apart.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/loading.h"
#include "harness/cli/run_publish.h"
#include "harness/engine/calls/aftermath.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/division.h"
#include "harness/engine/cases/suite.h"

/* One is enough for a backend that reports its true counts. */
enum { MOST_ENLARGEMENTS = 3 };

typedef struct job {
    user_call call;
    cvp_backend backend;
    user_table table;
    cvp_platform *platform;
    stage stage;
    invocation invocation;
    void *parts; /* the state of the routine's division, if it has one */
    char *folder;
    output_files outputs;
} job;

static cvp_status save_matrices(const problem *p, const cvp_mat *got, output_files *out) {
    for (int32_t i = 0; i < p->count; i++)
        if (p->operands[i].role != ROLE_INPUT)
            CVP_TRY(outputs_write_npy(out, outputs_add(out, "%s.npy", p->operands[i].name), &got[i]));
    return cvp_ok();
}

static cvp_status save_outputs(const options *o, job *j) {
    const suite *routine = j->call.problem.c.suite;
    CVP_TRY(open_out_folder(o, &j->folder));
    CVP_TRY(outputs_open(&j->outputs, j->folder));
    if (routine->division)
        CVP_TRY(routine->division->save(j->parts, &j->outputs));
    else
        CVP_TRY((routine->save ? routine->save : save_matrices)(&j->call.problem, j->stage.got, &j->outputs));
    return publish_outputs(&j->outputs, &j->call);
}

static cvp_status call_routine(const options *o, job *j, const problem *p, finding *f) {
    CVP_TRY(stage_open(&j->stage, p, j->platform, true));
    CVP_TRY(stage_reset(&j->stage));
    const cvp_contract *contract = p->c.suite->contract;
    CVP_TRY(contract->validate(j->stage.args, j->backend.memory));
    const cvp_features features = cvp_features_of(contract, j->stage.args);
    CVP_TRY(invocation_open(&j->invocation, &j->backend, j->platform, &j->table, features,
                            option_text(o, OPTION_VARIANT, AUTO_VARIANT), j->stage.args));
    return collect_answer(&j->stage, &j->invocation, invocation_run(&j->invocation), f);
}

static void end_call(job *j) {
    invocation_close(&j->invocation);
    stage_close(&j->stage);
}

static cvp_status call_until_all_fits(const options *o, job *j, int32_t file_count, finding *f) {
    const suite *routine = j->call.problem.c.suite;
    CVP_TRY(call_routine(o, j, &j->call.problem, f));
    for (int32_t round = 0; routine->enlarge && !f->wrong && round < MOST_ENLARGEMENTS; round++) {
        test_case larger = j->call.problem.c;
        if (!routine->enlarge(&j->call.problem, j->stage.got, &larger))
            break;
        end_call(j);
        problem_truncate(&j->call.problem, file_count);
        j->call.problem.c = larger;
        CVP_TRY(problem_add_outputs(&j->call.problem));
        CVP_TRY(call_routine(o, j, &j->call.problem, f));
    }
    return cvp_ok();
}

static cvp_status call_part_of(const options *o, job *j, effort most, call_part *part, finding *f) {
    const division *parts = j->call.problem.c.suite->division;
    CVP_TRY(parts->next(j->parts, most, part));
    if (!part->problem)
        return cvp_ok();
    cvp_status status = call_routine(o, j, part->problem, f);
    if (status.code == CVP_OK && !f->wrong)
        status = parts->take(j->parts, j->stage.got, f);
    end_call(j);
    return status;
}

/* Parts grow until each takes long enough to dwarf its set-up, and shrink when the backend runs out of memory. */
static cvp_status call_in_parts(const options *o, job *j, finding *f) {
    static const effort FIRST = {.bytes = 0x1p31, .operations = 0x1p32};
    static const double BRIEF_SECONDS = 0.5, GROWTH = 4;
    const double started = monotonic_seconds();
    for (effort most = FIRST; !f->wrong;) {
        const double part_started = monotonic_seconds();
        call_part part;
        const cvp_status status = call_part_of(o, j, most, &part, f);
        const double now = monotonic_seconds();
        if (status.code == CVP_OUT_OF_MEMORY && part.amount > 1) {
            most.bytes = part.size.bytes / 2;
            continue;
        }
        if (status.code != CVP_OK || !part.problem)
            return status;
        if (now - part_started < BRIEF_SECONDS)
            most.operations = fmax(most.operations, GROWTH * part.size.operations);
        if (part.done + part.amount < part.total)
            progress_show(part.done + part.amount, part.total, now - started, j->call.problem.c.suite->division->unit);
    }
    return cvp_ok();
}

static cvp_status carry_out(const options *o, job *j, bool *uses_backend, finding *f) {
    if (o->word_count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "run needs a routine; see `cvparity run --help`");
    const suite *routine = NULL;
    CVP_TRY(suite_named(o->words[0], &routine));
    CVP_TRY(user_call_load(&j->call, routine, o->words + 1, o->word_count - 1));
    const int32_t file_count = j->call.problem.count;
    j->call.problem.is_uncopied = routine->division != NULL; /* only its parts are */
    CVP_TRY(problem_add_outputs(&j->call.problem));
    if (routine->division)
        CVP_TRY(routine->division->open(&j->call.problem, &j->parts));
    fflush(stdout); /* a crash must not take the lines on conversions with it */
    *uses_backend = true;
    CVP_TRY(load_here(o, option_text(o, OPTION_BACKEND, "gpu"), &j->backend));
    const char *variant = option_text(o, OPTION_VARIANT, AUTO_VARIANT);
    if (strcmp(variant, AUTO_VARIANT) != 0)
        CVP_TRY(backend_check_variants(&j->backend, variant));
    CVP_TRY(user_table_read(&j->backend, o->given[OPTION_TABLE], &j->table));
    CVP_TRY(
        backend_open_platform(&j->backend, (int32_t)option_number(o, OPTION_DEVICE, 0), MODE_DEFAULT, &j->platform));
    const cvp_status called = routine->division ? call_in_parts(o, j, f) : call_until_all_fits(o, j, file_count, f);
    if (routine->division)
        progress_clear();
    if (called.code != CVP_OK || (routine->division && f->wrong)) /* some parts alone would pass for the whole */
        return called;
    CVP_TRY(save_outputs(o, j));
    if (routine->division)
        routine->division->remark(j->parts);
    else if (routine->remark)
        routine->remark(&j->call.problem, j->stage.got);
    return cvp_ok();
}

static exit_code run_here(const options *o, bool *uses_backend) {
    job j = {0};
    finding f = {0};
    const exit_code code = conclude(carry_out(o, &j, uses_backend, &f));
    outputs_close(&j.outputs);
    fflush(stdout);
    if (f.wrong)
        fprintf(stderr, "cvparity: the backend is at fault: %s\n", f.detail);
    end_call(&j);
    if (j.parts)
        j.call.problem.c.suite->division->close(j.parts);
    if (j.platform)
        j.platform->close(j.platform);
    cvp_table_free(j.table.rules);
    user_call_free(&j.call);
    free(j.folder);
    return f.wrong ? EXIT_FAULT : code;
}

static exit_code run(const options *o) {
    return work_apart(run_here, o);
}

const command run_command = {
    .name = "run",
    .operands = " ROUTINE KEY=VALUE...",
    .summary = "Run one routine on your own files",
    .details =
        "Inputs are .npy, .fvecs, .bvecs, .ivecs or CSV files, or pictures (PNG, JPEG, PGM), which are made grey\n"
        "unless the routine writes a picture too.\n"
        "They are converted to a type that the routine takes if no value changes; type=f32 and the like\n"
        "converts them in any case. Outputs are NAME.npy; keypoints also come as CSV and a drawing.\n"
        "`cvparity list --params ROUTINE` gives the keys.\n"
        "A CSV file that can be read in two ways is refused with the key that settles it: header=, columns=,\n"
        "skip=, empty=, separator= or decimal=. query.header=yes or train.2.header=yes is for one file.\n",
    .takes = BACKEND_OPTIONS,
    .help = {[OPTION_VARIANT] = "one variant's name (default: auto, the backend's own choice)"},
    .run = run,
};

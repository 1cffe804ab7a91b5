#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/base/suggest.h"
#include "harness/base/text.h"
#include "harness/cli/common/options.h"
#include "harness/cli/run_inputs.h"
#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/suite.h"
#include "harness/formats/npy.h"

/* One is enough for a backend that reports its true counts. */
enum { MOST_ENLARGEMENTS = 3 };

typedef struct job {
    problem problem;
    input *inputs;
    int32_t input_count;
    bool type_is_given;
    cvp_backend backend;
    user_table table;
    cvp_platform *platform;
    stage stage;
    invocation invocation;
    char *folder;
} job;

static bool has_key(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 && word[strlen(key)] == '=';
}

static cvp_status take_word(job *j, const char *word) {
    const suite *routine = j->problem.c.suite;
    char keys[400] = "", key[64] = "";
    append_text(key, sizeof key, "%.*s", (int32_t)strcspn(word, "="), word);
    suggestion near = {.typed = key};
    for (const cvp_field *file = routine->contract->fields; file->name; file++) {
        if (!cvp_is_input(file))
            continue;
        if (has_key(word, file->name)) {
            j->inputs[j->input_count++] = (input){.field = file, .path = word + strlen(file->name) + 1};
            return cvp_ok();
        }
        suggest(&near, file->name);
        append_text(keys, sizeof keys, " %s=FILE", file->name);
    }
    j->type_is_given |= has_key(word, TYPE_KEY);
    for (const param *known = routine->params; known->key; known++) {
        if (!run_takes(known))
            continue;
        if (has_key(word, known->key))
            return case_assign(&j->problem.c, word);
        suggest(&near, known->key);
        append_text(keys, sizeof keys, " %s=", known->key);
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "`run %s` does not take '%s'%s; it takes%s", routine->name, word, near.hint,
                    keys);
}

static cvp_status load_problem(const options *o, job *j) {
    if (o->word_count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "run needs a routine; see `cvparity run --help`");
    const suite *routine = NULL;
    CVP_TRY(suite_named(o->words[0], &routine));
    j->problem.c = case_defaults(routine);
    j->inputs = allocate(o->word_count, sizeof(input));
    for (int32_t i = 1; i < o->word_count; i++)
        CVP_TRY(take_word(j, o->words[i]));
    return load_inputs(&j->problem, j->inputs, j->input_count, j->type_is_given);
}

static cvp_status save_outputs(const job *j) {
    for (int32_t i = 0; i < j->problem.count; i++) {
        if (j->problem.operands[i].role == ROLE_INPUT)
            continue;
        const cvp_mat *result = &j->stage.got[i];
        char *path = format_text("%s/%s.npy", j->folder, j->problem.operands[i].name);
        const cvp_status status = npy_write(path, result);
        if (status.code == CVP_OK)
            printf("%s: %" PRId64 " x %" PRId64 " %s\n", path, result->rows, result->cols, cvp_type_name(result->type));
        free(path);
        CVP_TRY(status);
    }
    return cvp_ok();
}

static cvp_status call_routine(const options *o, job *j, finding *f) {
    CVP_TRY(stage_open(&j->stage, &j->problem, j->platform, true));
    CVP_TRY(stage_reset(&j->stage));
    const cvp_contract *contract = j->problem.c.suite->contract;
    CVP_TRY(contract->validate(j->stage.args, j->backend.memory));
    const cvp_features features = cvp_features_of(contract, j->stage.args);
    CVP_TRY(invocation_open(&j->invocation, &j->backend, j->platform, &j->table, features,
                            option_text(o, OPTION_VARIANT, AUTO_VARIANT), j->stage.args));
    CVP_TRY(invocation_run(&j->invocation));
    return stage_collect(&j->stage, f);
}

static cvp_status call_until_all_fits(const options *o, job *j, int32_t file_count, finding *f) {
    const suite *routine = j->problem.c.suite;
    CVP_TRY(call_routine(o, j, f));
    for (int32_t round = 0; routine->enlarge && !f->wrong && round < MOST_ENLARGEMENTS; round++) {
        test_case larger = j->problem.c;
        if (!routine->enlarge(&j->problem, j->stage.got, &larger))
            break;
        invocation_close(&j->invocation);
        stage_close(&j->stage);
        problem_truncate(&j->problem, file_count);
        j->problem.c = larger;
        CVP_TRY(problem_add_outputs(&j->problem));
        CVP_TRY(call_routine(o, j, f));
    }
    return cvp_ok();
}

static cvp_status carry_out(const options *o, job *j, finding *f) {
    CVP_TRY(load_problem(o, j));
    const suite *routine = j->problem.c.suite;
    const int32_t file_count = j->problem.count;
    CVP_TRY(problem_add_outputs(&j->problem));
    CVP_TRY(backend_load(option_text(o, OPTION_BACKEND, "gpu"), &j->backend));
    const char *variant = option_text(o, OPTION_VARIANT, AUTO_VARIANT);
    if (strcmp(variant, AUTO_VARIANT) != 0)
        CVP_TRY(backend_check_variants(&j->backend, variant));
    CVP_TRY(user_table_read(&j->backend, o->given[OPTION_TABLE], &j->table));
    CVP_TRY(
        backend_open_platform(&j->backend, (int32_t)option_number(o, OPTION_DEVICE, 0), MODE_DEFAULT, &j->platform));
    CVP_TRY(call_until_all_fits(o, j, file_count, f));
    CVP_TRY(open_out_folder(o, &j->folder));
    CVP_TRY(routine->save ? routine->save(&j->problem, j->stage.got, j->folder) : save_outputs(j));
    if (routine->remark)
        routine->remark(&j->problem, j->stage.got);
    return cvp_ok();
}

static exit_code run(const options *o) {
    job j = {0};
    finding f = {0};
    const exit_code code = conclude(carry_out(o, &j, &f));
    if (f.wrong)
        fprintf(stderr, "cvparity: the backend is at fault: %s\n", f.detail);
    invocation_close(&j.invocation);
    stage_close(&j.stage);
    if (j.platform)
        j.platform->close(j.platform);
    cvp_table_free(j.table.rules);
    problem_free(&j.problem);
    free(j.inputs);
    free(j.folder);
    return f.wrong ? EXIT_FAULT : code;
}

const command run_command = {
    .name = "run",
    .operands = " ROUTINE KEY=VALUE...",
    .summary = "Run one routine on your own files",
    .details =
        "Inputs are .npy, .fvecs, .bvecs, .ivecs or CSV files, or pictures (PNG, JPEG, PGM), which are made grey.\n"
        "They are converted to a type that the routine takes if no value changes; type=f32 and the like\n"
        "converts them in any case. Outputs are NAME.npy; keypoints also come as CSV and a drawing.\n"
        "`cvparity list --params ROUTINE` gives the keys.\n",
    .takes = BACKEND_OPTIONS,
    .run = run,
};

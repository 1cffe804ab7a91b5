#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/types.h"
#include "harness/cli/options.h"
#include "harness/engine/features.h"
#include "harness/engine/invocation.h"
#include "harness/engine/memory.h"
#include "harness/engine/mode.h"
#include "harness/engine/param.h"
#include "harness/engine/stage.h"
#include "harness/engine/suite.h"
#include "harness/io/npy.h"
#include "harness/io/picture.h"

/* One is enough for a backend that reports its true counts. */
enum { MOST_ENLARGEMENTS = 3 };

typedef struct job {
    problem problem;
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

static cvp_status load_input(problem *p, const char *name, const char *path) {
    cvp_mat loaded;
    const suite *routine = p->c.suite;
    const cvp_status status = routine->load ? routine->load(name, path, &loaded)
                                            : picture_or_npy_read(path, strcmp(name, "mask") == 0, &loaded);
    if (status.code != CVP_OK)
        return cvp_fail(status.code, "%s: %s", name, status.message);
    problem_adopt(p, name, ROLE_INPUT, loaded);
    return cvp_ok();
}

static cvp_status take_word(problem *p, const char *word) {
    const suite *routine = p->c.suite;
    char keys[400] = "";
    for (const char *const *file = routine->files; *file; file++) {
        if (has_key(word, *file))
            return load_input(p, *file, word + strlen(*file) + 1);
        append_text(keys, sizeof keys, " %s=FILE", *file);
    }
    for (const param *known = routine->params; known->key; known++) {
        if (known->flags & PARAM_RECIPE)
            continue;
        if (has_key(word, known->key))
            return case_assign(&p->c, word);
        append_text(keys, sizeof keys, " %s=", known->key);
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "`run %s` does not take '%s'; it takes%s", routine->name, word, keys);
}

static cvp_status load_problem(const options *o, problem *p) {
    if (o->word_count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "run needs a routine; see `cvparity run --help`");
    const suite *routine = NULL;
    CVP_TRY(suite_named(o->words[0], &routine));
    p->c = case_defaults(routine);
    for (int32_t i = 1; i < o->word_count; i++)
        CVP_TRY(take_word(p, o->words[i]));
    return cvp_ok();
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
    CVP_TRY(invocation_open(&j->invocation, &j->backend, j->platform, &j->table, loaded_features(&j->problem),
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
        CVP_TRY(routine->add_outputs(&j->problem));
        CVP_TRY(call_routine(o, j, f));
    }
    return cvp_ok();
}

static cvp_status carry_out(const options *o, job *j, finding *f) {
    CVP_TRY(load_problem(o, &j->problem));
    const suite *routine = j->problem.c.suite;
    const int32_t file_count = j->problem.count;
    CVP_TRY(routine->add_outputs(&j->problem));
    CVP_TRY(backend_load(option_text(o, OPTION_BACKEND, "gpu"), &j->backend));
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
    free(j.folder);
    return f.wrong ? EXIT_FAULT : code;
}

const command run_command = {
    .name = "run",
    .operands = " ROUTINE KEY=VALUE...",
    .summary = "Run one routine on your own files",
    .details = "Inputs are .npy files or pictures (PNG, JPEG, PGM), which are made grey. Outputs are NAME.npy; SURF\n"
               "also writes CSV and a drawing. `cvparity list --params ROUTINE` gives the keys; docs/ has examples.\n",
    .takes = BACKEND_OPTIONS,
    .run = run,
};

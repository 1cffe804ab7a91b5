#include "harness/cli/run_publish.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/results/set_aside.h"

/* In the folder: a line "NAME ROUTINE" for each file that a call has written there. */
#define LEDGER ".cvparity-outputs"

typedef struct entry {
    char name[64], routine[64];
} entry;

typedef struct publication {
    const output_files *out;
    const user_call *call;
    char *ledger_path;
    entry *earlier;
    int32_t earlier_count;
    set_aside aside;
} publication;

static void read_ledger(publication *p) {
    FILE *file = fopen(p->ledger_path, "re");
    if (!file)
        return;
    for (entry e; fscanf(file, "%63s %63s", e.name, e.routine) == 2;) {
        if (strchr(e.name, '/'))
            continue;
        p->earlier = grow(p->earlier, p->earlier_count, sizeof e);
        p->earlier[p->earlier_count++] = e;
    }
    fclose(file);
}

static bool is_listed(const publication *p, const char *name) {
    for (int32_t i = 0; i < p->earlier_count; i++)
        if (strcmp(p->earlier[i].name, name) == 0)
            return true;
    return false;
}

static bool is_output(const output_files *out, const char *name) {
    for (int32_t i = 0; i < out->count; i++)
        if (strcmp(out->files[i].name, name) == 0)
            return true;
    return false;
}

/* Up to the first line end or zero byte: the header of a CSV file, or the signature of any other. */
static short_text opening_of(const char *path) {
    short_text opening = {""};
    FILE *file = fopen(path, "re");
    if (file && !fgets(opening.text, sizeof opening.text, file))
        *opening.text = '\0';
    if (file)
        fclose(file);
    return opening;
}

/* Release 1.0 kept no ledger, so its results are known only by their names and their form. */
static bool has_form_of(const output_files *out, const output_file *file) {
    char *path = format_text("%s/%s", out->folder, file->name);
    const bool is_alike = strcmp(opening_of(file->staged_path).text, opening_of(path).text) == 0;
    free(path);
    return is_alike;
}

/* Any picture has the form of any other, so one counts only beside the data that it shows. */
static bool is_like_an_output(const output_files *out, const char *name) {
    for (const output_file *file = out->files; file < out->files + out->count; file++)
        if (strcmp(file->name, name) == 0)
            return has_form_of(out, file) && (!strstr(name, ".png") || has_form_of(out, out->files));
    return false;
}

typedef enum occupant { NOTHING, AN_INPUT, A_RESULT, A_STRANGER } occupant;

static occupant occupant_of(const publication *p, const char *name) {
    char *path = format_text("%s/%s", p->out->folder, name);
    occupant found = NOTHING;
    struct stat file;
    if (lstat(path, &file) == 0)
        found = A_STRANGER;
    if (found == A_STRANGER && S_ISREG(file.st_mode) && (is_listed(p, name) || is_like_an_output(p->out, name)))
        found = A_RESULT;
    for (int32_t i = 0; i < p->call->input_count; i++)
        if (is_same_file(path, p->call->inputs[i].path))
            found = AN_INPUT;
    free(path);
    return found;
}

static cvp_status check_room(const publication *p, const char *name) {
    const occupant found = occupant_of(p, name);
    if (found == AN_INPUT)
        return cvp_fail(CVP_BAD_ARGUMENT, "the output '%s/%s' would replace an input; choose another --out",
                        p->out->folder, name);
    char *path = format_text("%s/%s", p->out->folder, name);
    const cvp_status status = found == A_STRANGER ? foreign_file_failure(path) : cvp_ok();
    free(path);
    return status;
}

static bool is_superseded(const publication *p, const char *routine) {
    for (const entry *e = p->earlier; e < p->earlier + p->earlier_count; e++)
        if (strcmp(e->routine, routine) == 0 && is_output(p->out, e->name))
            return true;
    return strcmp(routine, p->call->problem.c.suite->name) == 0;
}

/* An earlier call's files go together, lest one which this call lacks pass for one of its results. */
static cvp_status make_room(publication *p, FILE *ledger) {
    const char *routine = p->call->problem.c.suite->name;
    for (const entry *e = p->earlier; e < p->earlier + p->earlier_count; e++) {
        const occupant found = occupant_of(p, e->name);
        if (found == A_RESULT && is_superseded(p, e->routine))
            CVP_TRY(set_aside_move(&p->aside, e->name));
        else if (found == A_RESULT || found == AN_INPUT)
            fprintf(ledger, "%s %s\n", e->name, e->routine);
    }
    for (int32_t i = 0; i < p->out->count; i++) {
        CVP_TRY(set_aside_move(&p->aside, p->out->files[i].name));
        fprintf(ledger, "%s %s\n", p->out->files[i].name, routine);
    }
    return cvp_ok();
}

static cvp_status prepare_folder(publication *p) {
    read_ledger(p);
    for (int32_t i = 0; i < p->out->count; i++)
        CVP_TRY(check_room(p, p->out->files[i].name));
    new_file ledger;
    CVP_TRY(new_file_open(&ledger, p->ledger_path));
    cvp_status status = make_room(p, ledger.stream);
    if (status.code == CVP_OK)
        status = new_file_commit(&ledger);
    else
        new_file_discard(&ledger);
    if (status.code != CVP_OK)
        set_aside_undo(&p->aside);
    return status;
}

static cvp_status move_in(const output_files *out, const output_file *file) {
    char *path = format_text("%s/%s", out->folder, file->name);
    const cvp_status status = rename(file->staged_path, path) == 0 ? cvp_ok() : io_failure("write", path);
    free(path);
    return status;
}

cvp_status publish_outputs(const output_files *out, const user_call *call) {
    publication p = {.out = out,
                     .call = call,
                     .ledger_path = format_text("%s/" LEDGER, out->folder),
                     .aside = {.folder = out->folder, .label = "run"}};
    DIR *lock = NULL;
    cvp_status status = folder_lock(out->folder, FOLDER_WRITE, &lock);
    if (status.code == CVP_OK)
        status = prepare_folder(&p);
    for (int32_t i = 0; status.code == CVP_OK && i < out->count; i++)
        status = move_in(out, &out->files[i]);
    folder_unlock(lock);
    set_aside_close(&p.aside);
    for (int32_t i = 0; status.code == CVP_OK && i < out->count; i++)
        printf("%s/%s%s\n", out->folder, out->files[i].name, out->files[i].shape.text);
    free(p.earlier);
    free(p.ledger_path);
    return status;
}

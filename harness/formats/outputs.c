#include "harness/formats/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/formats/npy.h"

/* In the folder: a line "NAME ROUTINE" for each file that a call has written there. */
#define LEDGER ".cvparity-outputs"

typedef struct entry {
    char name[64], routine[64];
} entry;

typedef struct ledger {
    entry *entries;
    int32_t count;
} ledger;

cvp_status outputs_open(output_files *out, const char *folder, const char *routine) {
    *out = (output_files){.folder = folder, .routine = routine, .staging = format_text("%s/.partial-XXXXXX", folder)};
    if (mkdtemp(out->staging))
        return cvp_ok();
    const cvp_status status = io_failure("write in", folder);
    free(out->staging);
    out->staging = NULL;
    return status;
}

void outputs_close(output_files *out) {
    if (out->staging)
        remove_tree(out->staging);
    for (int32_t i = 0; i < out->count; i++)
        free(out->files[i].staged_path);
    free(out->staging);
    free(out->files);
    free(out->inputs);
}

void outputs_spare(output_files *out, const char *path) {
    struct stat found;
    if (stat(path, &found) != 0)
        return;
    out->inputs = grow(out->inputs, out->input_count, sizeof found);
    out->inputs[out->input_count++] = found;
}

const char *outputs_add(output_files *out, const char *format, ...) {
    entry named;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(named.name, sizeof named.name, format, arguments);
    va_end(arguments);
    char *path = format_text("%s/%s", out->staging, named.name);
    out->files = grow(out->files, out->count, sizeof(output_file));
    out->files[out->count++] = (output_file){.staged_path = path, .name = strrchr(path, '/') + 1};
    return path;
}

cvp_status outputs_write_npy(output_files *out, const char *path, const cvp_mat *mat) {
    short_text *shape = &out->files[out->count - 1].shape;
    append_text(shape->text, sizeof shape->text, ": %" PRId64 " x %" PRId64 " %s", mat->rows, mat->cols,
                cvp_type_name(mat->type));
    return npy_write(path, mat);
}

static void add_entry(ledger *l, entry e) {
    l->entries = grow(l->entries, l->count, sizeof e);
    l->entries[l->count++] = e;
}

static void read_ledger(const output_files *out, ledger *l) {
    char *path = format_text("%s/" LEDGER, out->folder);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return;
    for (entry e; fscanf(file, "%63s %63s", e.name, e.routine) == 2;)
        if (!strchr(e.name, '/'))
            add_entry(l, e);
    fclose(file);
}

static cvp_status write_ledger(const output_files *out, const ledger *l) {
    char *path = format_text("%s/" LEDGER, out->folder);
    new_file file;
    const cvp_status status = new_file_open(&file, path);
    free(path);
    CVP_TRY(status);
    for (const entry *e = l->entries; e < l->entries + l->count; e++)
        fprintf(file.stream, "%s %s\n", e->name, e->routine);
    return new_file_commit(&file);
}

static bool is_listed(const ledger *l, const char *name) {
    for (int32_t i = 0; i < l->count; i++)
        if (strcmp(l->entries[i].name, name) == 0)
            return true;
    return false;
}

static bool is_output(const output_files *out, const char *name) {
    for (int32_t i = 0; i < out->count; i++)
        if (strcmp(out->files[i].name, name) == 0)
            return true;
    return false;
}

typedef enum occupant { NOTHING, AN_INPUT, A_FILE, SOMETHING_ELSE } occupant;

static occupant occupant_of(const output_files *out, int32_t folder, const char *name) {
    struct stat own, target;
    if (fstatat(folder, name, &own, AT_SYMLINK_NOFOLLOW) != 0)
        return NOTHING;
    for (int32_t i = 0; i < out->input_count && fstatat(folder, name, &target, 0) == 0; i++)
        if (target.st_dev == out->inputs[i].st_dev && target.st_ino == out->inputs[i].st_ino)
            return AN_INPUT;
    return S_ISREG(own.st_mode) ? A_FILE : SOMETHING_ELSE;
}

static cvp_status check_room(const output_files *out, int32_t folder, const ledger *earlier) {
    for (const output_file *file = out->files; file < out->files + out->count; file++) {
        const occupant found = occupant_of(out, folder, file->name);
        if (found == AN_INPUT)
            return cvp_fail(CVP_BAD_ARGUMENT, "the output '%s/%s' would replace an input; choose another --out",
                            out->folder, file->name);
        if (found == SOMETHING_ELSE || (found == A_FILE && !is_listed(earlier, file->name)))
            return cvp_fail(
                CVP_BAD_ARGUMENT,
                "'%s/%s' is in the way, and is not known as a result of `run`; move it, or choose another --out",
                out->folder, file->name);
    }
    return cvp_ok();
}

static cvp_status make_aside_folder(const char *folder, char **aside) {
    char *parent = format_text("%s/earlier", folder);
    const cvp_status status = make_folder(parent);
    free(parent);
    CVP_TRY(status);
    for (int32_t number = 1;; number++) {
        *aside = format_text("%s/earlier/run-%d", folder, number);
        if (mkdir(*aside, 0777) == 0)
            return cvp_ok();
        if (errno != EEXIST)
            return io_failure("create the folder", *aside);
        free(*aside);
    }
}

static cvp_status set_aside(const output_files *out, int32_t folder, const char *name, char **aside) {
    if (!*aside) {
        CVP_TRY(make_aside_folder(out->folder, aside));
        printf("Earlier results are set aside in %s\n", *aside);
    }
    char *to = format_text("%s/%s", *aside, name);
    const cvp_status status = renameat(folder, name, AT_FDCWD, to) == 0 ? cvp_ok() : io_failure("write", to);
    free(to);
    return status;
}

/* All that the routine wrote before goes, lest a file which this call lacks pass for one of its results. */
static cvp_status make_room(const output_files *out, int32_t folder, const ledger *earlier, ledger *next) {
    char *aside = NULL;
    cvp_status status = cvp_ok();
    for (const entry *e = earlier->entries; status.code == CVP_OK && e < earlier->entries + earlier->count; e++) {
        const occupant found = occupant_of(out, folder, e->name);
        if (found == A_FILE && (is_output(out, e->name) || strcmp(e->routine, out->routine) == 0))
            status = set_aside(out, folder, e->name, &aside);
        else if (found == A_FILE || found == AN_INPUT)
            add_entry(next, *e);
    }
    free(aside);
    return status;
}

static cvp_status move_in(const output_files *out, int32_t folder, ledger *earlier, ledger *next) {
    read_ledger(out, earlier);
    CVP_TRY(check_room(out, folder, earlier));
    CVP_TRY(make_room(out, folder, earlier, next));
    for (const output_file *file = out->files; file < out->files + out->count; file++) {
        entry e = {"", ""};
        append_text(e.name, sizeof e.name, "%s", file->name);
        append_text(e.routine, sizeof e.routine, "%s", out->routine);
        add_entry(next, e);
    }
    CVP_TRY(write_ledger(out, next));
    for (const output_file *file = out->files; file < out->files + out->count; file++)
        if (renameat(AT_FDCWD, file->staged_path, folder, file->name) != 0)
            return io_failure("write in", out->folder);
    for (const output_file *file = out->files; file < out->files + out->count; file++)
        printf("%s/%s%s\n", out->folder, file->name, file->shape.text);
    return cvp_ok();
}

cvp_status outputs_publish(const output_files *out) {
    DIR *lock = NULL;
    cvp_status status = folder_lock(out->folder, FOLDER_WRITE, &lock);
    ledger earlier = {0}, next = {0};
    if (status.code == CVP_OK)
        status = move_in(out, dirfd(lock), &earlier, &next);
    folder_unlock(lock);
    free(earlier.entries);
    free(next.entries);
    return status;
}

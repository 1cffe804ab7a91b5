#include "harness/results/set_aside.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"

cvp_status set_aside_open(set_aside *a) {
    char *parent = format_text("%s/earlier", a->folder);
    cvp_status status = a->place ? cvp_ok() : make_folder(parent);
    for (int32_t number = 1; !a->place && status.code == CVP_OK; number++) {
        char *place = format_text("%s/%s-%d", parent, a->label, number);
        if (mkdir(place, 0777) == 0) {
            a->place = place;
            break;
        }
        if (errno != EEXIST)
            status = io_failure("create the folder", place);
        free(place);
    }
    free(parent);
    return status;
}

/* A name may have one folder in it, which is made where it goes, and removed where it is left empty. */
static cvp_status move(const char *from, const char *to, const char *name) {
    char *source = format_text("%s/%s", from, name), *target = format_text("%s/%s", to, name);
    char *inner = format_text("%s", target);
    cvp_status status = make_folder(dirname(inner));
    if (status.code == CVP_OK && rename(source, target) != 0)
        status = io_failure("move", source);
    if (status.code == CVP_OK && strchr(name, '/'))
        rmdir(dirname(source));
    free(inner);
    free(source);
    free(target);
    return status;
}

cvp_status set_aside_move(set_aside *a, const char *name) {
    char *path = format_text("%s/%s", a->folder, name);
    struct stat found;
    const bool exists = lstat(path, &found) == 0;
    free(path);
    if (!exists)
        return cvp_ok();
    CVP_TRY(set_aside_open(a));
    CVP_TRY(move(a->folder, a->place, name));
    text_pool_number(&a->moved, name);
    return cvp_ok();
}

static bool has_same_contents(const char *first_path, const char *second_path) {
    FILE *first = fopen(first_path, "rbe"), *second = fopen(second_path, "rbe");
    bool is_same = first && second;
    for (int32_t byte = 0; is_same && byte != EOF;) {
        byte = getc_unlocked(first);
        is_same = byte == getc_unlocked(second);
    }
    if (first)
        fclose(first);
    if (second)
        fclose(second);
    return is_same;
}

cvp_status set_aside_replace(set_aside *a, const char *name, const char *draft) {
    char *path = format_text("%s/%s", a->folder, name);
    cvp_status status = cvp_ok();
    if (!has_same_contents(draft, path)) {
        status = set_aside_move(a, name);
        if (status.code == CVP_OK && rename(draft, path) != 0)
            status = io_failure("write", path);
    }
    unlink(draft);
    free(path);
    return status;
}

cvp_status set_aside_write(set_aside *a, const char *name, const char *text) {
    char *draft = format_text("%s/%s.%d.draft", a->folder, name, (int32_t)getpid());
    cvp_status status = write_text_file(draft, text);
    if (status.code == CVP_OK)
        status = set_aside_replace(a, name, draft);
    free(draft);
    return status;
}

void set_aside_undo(set_aside *a) {
    for (int64_t i = 0; i < a->moved.count; i++)
        move(a->place, a->folder, a->moved.texts[i]);
    text_pool_free(&a->moved);
    if (a->place && rmdir(a->place) == 0) {
        rmdir(dirname(a->place));
        free(a->place);
        a->place = NULL;
    }
}

void set_aside_close(set_aside *a) {
    if (a->place)
        fprintf(stderr, "cvparity: earlier results are set aside in %s\n", a->place);
    free(a->place);
    a->place = NULL;
    text_pool_free(&a->moved);
}

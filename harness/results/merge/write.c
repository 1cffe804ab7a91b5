/* The merged run is made in a hidden folder inside its own, and moved out of that once it is whole. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/results/merge/merge.h"
#include "harness/results/verdict/page.h"

/* In the order of their appearance: without run.csv, a folder is no run. */
static const char *const results[] = {"check.csv", "bench.csv",  "samples.csv", "sweep.csv",
                                      "faults",    VERDICT_FILE, "run.csv"};

/* Every shard numbers its faults from 1, so they are numbered afresh. */
static cvp_status copy_faults(const char *from, const char *to, int64_t *number) {
    char *faults = format_text("%s/faults", from);
    struct dirent **names = NULL;
    const int32_t count = access(faults, F_OK) == 0 ? scandir(faults, &names, NULL, versionsort) : 0;
    cvp_status status = count < 0 ? io_failure("read", faults) : cvp_ok();
    for (int32_t i = 0; i < count; i++) {
        const char *name = names[i]->d_name, *routine = strchr(name, '-');
        if (status.code == CVP_OK && routine && names[i]->d_type != DT_REG) {
            char *source = format_text("%s/%s", faults, name);
            char *copy = format_text("%s/faults/%" PRId64 "%s", to, ++*number, routine);
            status = copy_tree(source, copy);
            free(source);
            free(copy);
        }
        free(names[i]);
    }
    free((void *)names);
    free(faults);
    return status;
}

static cvp_status check_apart(const merge_input *input, const char *folder) {
    char *in = realpath(input->run.folder, NULL), *out = realpath(folder, NULL);
    const bool is_within = in && out && strncmp(out, in, strlen(in)) == 0 && strcspn(out + strlen(in), "/") == 0;
    free(in);
    free(out);
    return is_within
               ? cvp_fail(CVP_BAD_ARGUMENT, "--out would change the input '%s'; choose another", input->run.folder)
               : cvp_ok();
}

static cvp_status check_vacant(DIR *out, const char *folder) {
    struct stat found;
    for (int32_t i = 0; i < CVP_COUNT(results); i++)
        if (fstatat(dirfd(out), results[i], &found, AT_SYMLINK_NOFOLLOW) == 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds %s already; choose another --out", folder, results[i]);
    cvp_status status = cvp_ok();
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        char *path = table_path(folder, id);
        if (access(path, F_OK) == 0)
            status = cvp_fail(CVP_BAD_ARGUMENT, "there is a '%s' already; choose another --out", path);
        free(path);
    }
    return status;
}

static cvp_status fill(const merger *m, const char *hidden, run_verdict *judged) {
    CVP_TRY(make_folder(hidden));
    for (int32_t i = 0; i < MERGED_COMMANDS; i++)
        CVP_TRY(merge_write_tables(&m->commands[i], hidden));
    const merged_command *check = &m->commands[0];
    int64_t faults = 0;
    for (int32_t i = 0; i < check->count; i++)
        CVP_TRY(copy_faults(check->parts[i].input->run.folder, hidden, &faults));
    for (int32_t i = 0; i < check->attempt_count; i++)
        CVP_TRY(copy_faults(check->attempts[i].run.folder, hidden, &faults));
    CVP_TRY(merge_write_facts(m, hidden));
    stored_run merged;
    cvp_status status = stored_run_read(hidden, STORED_WHOLE, &merged);
    if (status.code == CVP_OK) {
        *judged = judge_run(&merged, (verdict_request){0});
        status = verdict_page_write(&merged, judged);
    }
    stored_run_free(&merged);
    return status;
}

static cvp_status reveal(const char *hidden, DIR *out, const char *folder) {
    for (int32_t i = 0; i < CVP_COUNT(results); i++) {
        if (i == CVP_COUNT(results) - 1)
            CVP_TRY(sync_folder(out, folder));
        char *path = format_text("%s/%s", hidden, results[i]);
        const bool is_done = renameat(AT_FDCWD, path, dirfd(out), results[i]) == 0 || errno == ENOENT;
        const cvp_status status = is_done ? cvp_ok() : io_failure("move", path);
        free(path);
        CVP_TRY(status);
    }
    return sync_folder(out, folder);
}

static cvp_status write_locked(const merger *m, DIR *out, const char *folder, run_verdict *judged) {
    CVP_TRY(check_vacant(out, folder));
    char *hidden = format_text("%s/.merging", folder);
    remove_tree(hidden); /* of a merge that was killed */
    cvp_status status = fill(m, hidden, judged);
    if (status.code == CVP_OK)
        status = reveal(hidden, out, folder);
    remove_tree(hidden);
    free(hidden);
    return status;
}

cvp_status merge_write(const merger *m, const char *folder, run_verdict *judged) {
    cvp_status status = cvp_ok();
    for (int32_t i = 0; i < m->count && status.code == CVP_OK; i++)
        status = check_apart(&m->inputs[i], folder);
    DIR *out = NULL;
    if (status.code == CVP_OK)
        status = folder_lock(folder, FOLDER_WRITE, &out);
    if (status.code == CVP_OK)
        status = write_locked(m, out, folder, judged);
    if (status.code != CVP_OK)
        rmdir(folder);
    folder_unlock(out);
    return status;
}

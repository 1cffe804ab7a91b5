#include "harness/base/paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"

cvp_status io_failure(const char *doing, const char *path) {
    return cvp_fail(CVP_IO_ERROR, "cannot %s '%s': %s", doing, path, strerror(errno));
}

cvp_status make_folder(const char *path) {
    char *parent = format_text("%s", path);
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777); /* a failure here shows in the last step */
        *slash = '/';
    }
    free(parent);

    struct stat found;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && stat(path, &found) == 0 && S_ISDIR(found.st_mode)))
        return cvp_ok();
    return io_failure("create the folder", path);
}

/* Any folder may be called datasets; ours has the must-pass lists. */
static bool holds_our_datasets(const char *folder) {
    char *lists = format_text("%s/must-pass", folder);
    const bool found = access(lists, F_OK) == 0;
    free(lists);
    return found;
}

/* One folder serves every file, so an installation never mixes its data with a checkout's. */
static char *datasets_folder(void) {
    const char *chosen = getenv("CVPARITY_DATASETS");
    if (chosen && *chosen)
        return format_text("%s", chosen);

    char *program = realpath("/proc/self/exe", NULL);
    const char *home = program ? dirname(program) : ".";
    char *installed = format_text("%s/%s", home, INSTALLED_DATASETS);
    char *beside_build = format_text("%s/../datasets", home); /* a checkout still works after it is moved */
    const char *folder = holds_our_datasets(installed)         ? installed
                         : holds_our_datasets(beside_build)    ? beside_build
                         : holds_our_datasets(SOURCE_DATASETS) ? SOURCE_DATASETS
                                                               : installed; /* for the error to name */
    char *copy = format_text("%s", folder);
    free(beside_build);
    free(installed);
    free(program);
    return copy;
}

char *dataset_path(const char *name) {
    char *folder = datasets_folder(), *path = format_text("%s/%s", folder, name);
    free(folder);
    return path;
}

static void forget(new_file *file) {
    free(file->path);
    free(file->partial_path);
    *file = (new_file){0};
}

cvp_status new_file_open(new_file *file, const char *path) {
    /* A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
    struct stat found;
    const bool is_special = lstat(path, &found) == 0 && !S_ISREG(found.st_mode);
    file->path = format_text("%s", path);
    file->partial_path = is_special ? NULL : format_text("%s.%d.partial", path, (int32_t)getpid());
    file->stream = fopen(is_special ? path : file->partial_path, "wbe");
    if (file->stream)
        return cvp_ok();
    const cvp_status status = io_failure("write", path);
    forget(file);
    return status;
}

cvp_status new_file_commit(new_file *file) {
    const bool had_error = ferror(file->stream) != 0;
    cvp_status status = cvp_ok();
    if (fclose(file->stream) != 0 || had_error || (file->partial_path && rename(file->partial_path, file->path) != 0)) {
        status = io_failure("write", file->path);
        if (file->partial_path)
            unlink(file->partial_path);
    }
    forget(file);
    return status;
}

void new_file_discard(new_file *file) {
    fclose(file->stream);
    if (file->partial_path)
        unlink(file->partial_path);
    forget(file);
}

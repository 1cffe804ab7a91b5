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

static const char *program_file = "/proc/self/exe";

char *program_path(void) {
    char *real = realpath(program_file, NULL);
    return real ? real : format_text("%s", program_file);
}

void set_program_path(const char *path) {
    program_file = path;
}

bool is_private_folder(const char *path) {
    struct stat found;
    mkdir(path, S_IRWXU);
    return lstat(path, &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid() &&
           (found.st_mode & ACCESSPERMS) == S_IRWXU;
}

const char *temporary_folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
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

    char *program = program_path();
    const char *home = dirname(program);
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

/* A device, a pipe, or a link to the program's own output, such as /dev/stdout. It is written to and not replaced. */
static bool is_stream(const char *path) {
    struct stat found;
    if (lstat(path, &found) != 0 || S_ISREG(found.st_mode))
        return false;
    const bool leads_to_file = stat(path, &found) == 0 && S_ISREG(found.st_mode);
    return !leads_to_file || strncmp(path, "/dev/", strlen("/dev/")) == 0 || is_same_file(path, "/dev/stdout");
}

bool file_has_mark(const char *path, const char *mark) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    char start[1024];
    const size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return memmem(start, size, mark, strlen(mark)) != NULL;
}

cvp_status foreign_file_failure(const char *path) {
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not this command's to replace; move it, or write elsewhere", path);
}

cvp_status refuse_foreign_file(const char *path, const char *mark) {
    struct stat found;
    const bool has_contents = stat(path, &found) == 0 && S_ISREG(found.st_mode) && found.st_size > 0;
    return has_contents && !is_stream(path) && !file_has_mark(path, mark) ? foreign_file_failure(path) : cvp_ok();
}

cvp_status refuse_foreign_file_in(const char *folder, const char *name, const char *mark) {
    char *path = format_text("%s/%s", folder, name);
    const cvp_status status = refuse_foreign_file(path, mark);
    free(path);
    return status;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void forget(new_file *file) {
    free(file->path);
    free(file->partial_path);
    *file = (new_file){0};
}

cvp_status new_file_open(new_file *file, const char *path) {
    const bool is_special = is_stream(path);
    /* A link stays, and the file that it leads to is replaced. */
    struct stat found;
    const bool is_link = !is_special && lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
    char *target = is_link ? realpath(path, NULL) : NULL;
    file->path = target ? target : format_text("%s", path);
    file->partial_path = is_special ? NULL : format_text("%s.%d.partial", file->path, (int32_t)getpid());
    file->stream = is_special ? fopen(path, "abe") : fopen(file->partial_path, "wbe");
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

cvp_status write_text_file(const char *path, const char *text) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    fputs(text, file.stream);
    return new_file_commit(&file);
}

#include "harness/base/folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"

cvp_status folder_lock(const char *path, folder_use use, DIR **lock) {
    *lock = opendir(path);
    if (!*lock)
        return io_failure("open the folder", path);
    /* Any other failure means a file system without locks, which must stay usable. */
    if (flock(dirfd(*lock), (use == FOLDER_WRITE ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is in use by another command; wait for its end%s", path,
                    use == FOLDER_WRITE ? ", or choose another --out" : "");
}

void folder_unlock(DIR *lock) {
    if (lock)
        closedir(lock);
}

/* EINVAL comes from what cannot be synced, such as a pipe. */
static bool reached_disk(int32_t descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL;
}

cvp_status sync_stream(FILE *stream, const char *path) {
    return fflush(stream) == 0 && !ferror(stream) && reached_disk(fileno(stream)) ? cvp_ok()
                                                                                  : io_failure("write", path);
}

cvp_status sync_folder(DIR *folder, const char *path) {
    return reached_disk(dirfd(folder)) ? cvp_ok() : io_failure("write", path);
}

cvp_status commit_synced(new_file *file) {
    const cvp_status status = sync_stream(file->stream, file->path);
    if (status.code == CVP_OK)
        return new_file_commit(file);
    new_file_discard(file);
    return status;
}

bool folder_has(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    struct stat found;
    const bool is_there = lstat(path, &found) == 0;
    free(path);
    return is_there;
}

cvp_status copy_file(const char *from, const char *to) {
    FILE *source = fopen(from, "rbe");
    if (!source)
        return io_failure("read", from);
    new_file copy;
    cvp_status status = new_file_open(&copy, to);
    if (status.code == CVP_OK) {
        char block[1 << 16];
        while (!feof(source) && !ferror(source))
            fwrite(block, 1, fread(block, 1, sizeof block, source), copy.stream);
        status = commit_synced(&copy);
    }
    if (ferror(source))
        status = io_failure("read", from);
    fclose(source);
    return status;
}

cvp_status copy_tree(const char *from, const char *to) {
    struct stat found;
    if (lstat(from, &found) != 0)
        return io_failure("read", from);
    if (!S_ISDIR(found.st_mode))
        return S_ISREG(found.st_mode) ? copy_file(from, to) : cvp_ok();
    DIR *listing = opendir(from);
    if (!listing)
        return io_failure("read", from);
    cvp_status status = make_folder(to);
    for (const struct dirent *entry; status.code == CVP_OK && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char *inner_from = format_text("%s/%s", from, entry->d_name);
        char *inner_to = format_text("%s/%s", to, entry->d_name);
        status = copy_tree(inner_from, inner_to);
        free(inner_from);
        free(inner_to);
    }
    closedir(listing);
    return status;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#include "harness/engine/compiled/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"

#define CACHE_NAME "cvparity-kernels"

enum { KEPT_SECONDS = 30 * 24 * 3600 };

static void remove_unused(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    const time_t oldest = time(NULL) - KEPT_SECONDS;
    struct stat found;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fstatat(dirfd(listing), entry->d_name, &found, AT_SYMLINK_NOFOLLOW) == 0 && found.st_mtime < oldest)
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

/* NULL if the user has no such place; free it. */
static char *users_cache(void) {
    const char *chosen = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen && *chosen == '/')
        return format_text("%s", chosen);
    return home && *home == '/' ? format_text("%s/.cache", home) : NULL;
}

cvp_status cache_open(char **folder) {
    char *parent = users_cache();
    *folder = parent && make_folder(parent).code == CVP_OK ? format_text("%s/" CACHE_NAME, parent) : NULL;
    free(parent);
    if (!*folder || !is_private_folder(*folder)) {
        free(*folder);
        *folder = format_text("%s/" CACHE_NAME "-%u", temporary_folder(), geteuid());
    }
    if (!is_private_folder(*folder))
        return cvp_fail(CVP_BAD_ARGUMENT, "no folder of yours alone can hold compiled kernels; set XDG_CACHE_HOME");
    remove_unused(*folder);
    return cvp_ok();
}

char *cache_entry(const char *folder, uint64_t key, const char *ending) {
    return format_text("%s/%016" PRIx64 "%s", folder, key, ending);
}

bool cache_holds(const char *entry) {
    return utimensat(AT_FDCWD, entry, NULL, 0) == 0;
}

/* The draft's name is random, since runs in containers or on other hosts may have the same process number. */
cvp_status cache_store(const char *entry, const char *file) {
    char *draft = format_text("%s.XXXXXX", entry);
    const int32_t reserved = mkostemp(draft, O_CLOEXEC);
    cvp_status status = reserved < 0 ? io_failure("write", entry) : copy_file(file, draft);
    if (status.code == CVP_OK && rename(draft, entry) != 0)
        status = io_failure("write", entry);
    if (reserved >= 0) {
        close(reserved);
        unlink(draft);
    }
    free(draft);
    return status;
}

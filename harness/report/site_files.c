/* The report's files: index.html, and under REPORT_FILES numbered pages and plots. */
#include <dirent.h>
#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/report/site.h"

static cvp_status refuse_others_index(const char *path) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return errno == ENOENT || errno == ENOTDIR ? cvp_ok() : io_failure("read", path);
    char start[256];
    start[fread(start, 1, sizeof start - 1, stream)] = '\0';
    fclose(stream);
    if (*start && !strstr(start, REPORT_MARK))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a report; move it, or choose another --out", path);
    return cvp_ok();
}

static void remove_own_files(DIR *files) {
    regex_t own;
    if (regcomp(&own, "^(page-[0-9]+\\.html|(sweep|history)-[0-9]+(-[0-9]+\\.svg|\\.gp))(\\.[0-9]+\\.partial)?$",
                REG_EXTENDED | REG_NOSUB) != 0)
        return;
    for (const struct dirent *entry; (entry = readdir(files));)
        if (regexec(&own, entry->d_name, 0, NULL, 0) == 0)
            unlinkat(dirfd(files), entry->d_name, 0);
    regfree(&own);
}

static cvp_status write_page(site *s, int32_t number, const char *path, const char *files_folder) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    s->pages[number].out = file.stream;
    s->pages[number].files_folder = files_folder;
    put_page(s->pages, s->count, number);
    return new_file_commit(&file);
}

/* The index goes first and comes back last, so it never shows another report's plots. */
static cvp_status replace_files(site *s, const char *index, const char *files_folder) {
    CVP_TRY(refuse_others_index(index));
    CVP_TRY(make_folder(files_folder));
    DIR *files = opendir(files_folder);
    if (!files)
        return io_failure("read", files_folder);
    flock(dirfd(files), LOCK_EX); /* a second writer waits, where the file system can lock */
    unlink(index);
    remove_own_files(files);
    cvp_status status = cvp_ok();
    for (int32_t number = s->count - 1; number >= 0 && status.code == CVP_OK; number--) {
        char *path = number == 0 ? format_text("%s", index) : format_text("%s/page-%d.html", files_folder, number);
        status = write_page(s, number, path, files_folder);
        free(path);
    }
    closedir(files);
    return status;
}

cvp_status site_write(site *s, const char *folder) {
    char *index = format_text("%s/index.html", folder), *files_folder = format_text("%s/" REPORT_FILES, folder);
    const cvp_status status = replace_files(s, index, files_folder);
    free(index);
    free(files_folder);
    return status;
}

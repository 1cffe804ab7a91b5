/* The report's files: index.html, and under REPORT_FILES numbered pages, nights and plots. */
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/report/figures/svg.h"
#include "harness/report/nights.h"
#include "harness/report/site.h"

typedef struct site_paths {
    char *index, *files;
} site_paths;

static site_paths paths_in(const char *folder) {
    return (site_paths){format_text("%s/index.html", folder), format_text("%s/" REPORT_FILES, folder)};
}

static void paths_free(site_paths *paths) {
    free(paths->index);
    free(paths->files);
}

/* The names in a folder of REPORT_FILES that a report writes. */
static text_pool own_files(const char *folder) {
    text_pool names = {0};
    regex_t own;
    if (regcomp(&own,
                "^((page|night)-[0-9]+\\.html|(sweep|history)-[0-9]+(-[0-9]+\\.svg|\\.gp))(\\.[0-9]+\\.partial)?$",
                REG_EXTENDED | REG_NOSUB) != 0)
        return names;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (regexec(&own, entry->d_name, 0, NULL, 0) == 0)
            text_pool_number(&names, entry->d_name);
    if (listing)
        closedir(listing);
    regfree(&own);
    return names;
}

static cvp_status write_page(site *s, int32_t number, const char *path, const char *files_folder) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    s->pages[number].out = file.stream;
    s->pages[number].files_folder = files_folder;
    put_page(&s->pages[number]);
    return new_file_commit(&file);
}

static cvp_status write_nights(const site *s, const char *folder) {
    night_book book = night_book_of(&s->pages[0]);
    cvp_status status = cvp_ok();
    for (int32_t night = 0; night < s->history.night_count && status.code == CVP_OK; night++) {
        char *path = format_text("%s/night-%d.html", folder, night + 1);
        new_file file;
        status = new_file_open(&file, path);
        if (status.code == CVP_OK) {
            put_night(file.stream, &s->pages[0], &book, night);
            status = new_file_commit(&file);
        }
        free(path);
    }
    night_book_free(&book);
    return status;
}

/* The index comes last. */
static cvp_status write_pages(site *s, site_paths to) {
    cvp_status status = make_folder(to.files);
    if (status.code == CVP_OK && s->pages[0].history)
        status = write_nights(s, to.files);
    for (int32_t number = s->count - 1; number >= 0 && status.code == CVP_OK; number--) {
        char *path = number == 0 ? format_text("%s", to.index) : format_text("%s/page-%d.html", to.files, number);
        status = write_page(s, number, path, to.files);
        free(path);
    }
    return status;
}

static cvp_status require_whole_plots(const char *folder) {
    text_pool names = own_files(folder);
    cvp_status status = cvp_ok();
    for (int64_t i = 0; i < names.count && status.code == CVP_OK; i++) {
        char *path = format_text("%s/%s", folder, names.texts[i]);
        if (strstr(names.texts[i], ".svg"))
            status = require_whole_svg(path);
        free(path);
    }
    text_pool_free(&names);
    return status;
}

static cvp_status require_complete(const site *s, site_paths draft) {
    CVP_TRY(interruption());
    for (const page *p = s->pages; p < s->pages + s->count; p++)
        if (p->drawing.code != CVP_OK && !strstr(p->drawing.message, NO_GNUPLOT))
            return cvp_fail(CVP_IO_ERROR, "the plots could not be drawn");
    return require_whole_plots(draft.files);
}

static void remove_own_files(DIR *files, const char *folder) {
    text_pool names = own_files(folder);
    for (int64_t i = 0; i < names.count; i++)
        unlinkat(dirfd(files), names.texts[i], 0);
    text_pool_free(&names);
}

/* Renaming needs no room. The index goes first and comes back last, so it never shows another report's plots. */
static cvp_status move_in(site_paths draft, site_paths to, DIR *files) {
    unlink(to.index);
    remove_own_files(files, to.files);
    text_pool names = own_files(draft.files);
    cvp_status status = cvp_ok();
    for (int64_t i = 0; i < names.count && status.code == CVP_OK; i++) {
        char *path = format_text("%s/%s", draft.files, names.texts[i]);
        if (renameat(AT_FDCWD, path, dirfd(files), names.texts[i]) != 0)
            status = io_failure("move", path);
        free(path);
    }
    text_pool_free(&names);
    CVP_TRY(status);
    return rename(draft.index, to.index) == 0 ? cvp_ok() : io_failure("write", to.index);
}

/* The new report is made in a hidden folder, and takes the earlier one's place only if it is complete. */
static cvp_status replace_report(site *s, site_paths to, DIR *files) {
    char *hidden = format_text("%s/.draft", to.files);
    site_paths draft = paths_in(hidden);
    remove_tree(hidden); /* of a report that was killed */
    cvp_status status = write_pages(s, draft);
    if (status.code == CVP_OK)
        status = require_complete(s, draft);
    if (status.code == CVP_OK)
        status = move_in(draft, to, files);
    else
        status = cvp_fail(CVP_IO_ERROR, "%s; the earlier report stays", status.message);
    remove_tree(hidden);
    paths_free(&draft);
    free(hidden);
    return status;
}

static cvp_status write_locked(site *s, site_paths to, DIR *files) {
    if (file_has_mark(to.index, REPORT_MARK))
        return replace_report(s, to, files);
    remove_own_files(files, to.files);
    CVP_TRY(write_pages(s, to));
    return is_interrupted() ? cvp_ok() : require_whole_plots(to.files);
}

static cvp_status write_site(site *s, site_paths to) {
    if (refuse_foreign_file(to.index, REPORT_MARK).code != CVP_OK)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a report; move it, or choose another --out", to.index);
    CVP_TRY(make_folder(to.files));
    DIR *files = opendir(to.files);
    if (!files)
        return io_failure("read", to.files);
    flock(dirfd(files), LOCK_EX); /* a second writer waits, where the file system can lock */
    const cvp_status status = write_locked(s, to, files);
    closedir(files);
    return status;
}

cvp_status site_write(site *s, const char *folder) {
    site_paths to = paths_in(folder);
    const cvp_status status = write_site(s, to);
    paths_free(&to);
    return status;
}

/* Folders, and files that appear whole or not at all. */
#ifndef HARNESS_BASE_PATHS_H
#define HARNESS_BASE_PATHS_H

#include <stdio.h>

#include "core/base/base.h"

/* "cannot DOING PATH", with the cause from errno. */
cvp_status io_failure(const char *doing, const char *path);

/* Creates a folder and its parents. */
cvp_status make_folder(const char *path);

/* The program's file, which is not the process's own under a Python interpreter. It is a real path, unless the file was
 * replaced meanwhile. Free it. */
char *program_path(void);
void set_program_path(const char *path);

/* Creates a folder for code that will be run, and says whether it is this user's alone. */
bool is_private_folder(const char *path);

const char *temporary_folder(void);

/* The path of a shipped data file, such as "descriptors/orb_query.npy"; free it. */
char *dataset_path(const char *name);

/* Whether a file can be read, and has `mark` in its first kilobyte. */
bool file_has_mark(const char *path, const char *mark);

/* Fails if there is a file that holds something, but not the mark by which cvparity knows its own. */
cvp_status refuse_foreign_file(const char *path, const char *mark);
cvp_status refuse_foreign_file_in(const char *folder, const char *name, const char *mark);

/* That failure, whatever the file holds. */
cvp_status foreign_file_failure(const char *path);

/* Whether both paths lead to one file. */
bool is_same_file(const char *a, const char *b);

/* Writes beside `path`, which is replaced only once everything is written. */
typedef struct new_file {
    FILE *stream;
    char *path, *partial_path;
} new_file;

cvp_status new_file_open(new_file *file, const char *path);
cvp_status new_file_commit(new_file *file);
void new_file_discard(new_file *file);

/* A whole file at once, in that way. */
cvp_status write_text_file(const char *path, const char *text);

#endif

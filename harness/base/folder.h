/* Folders as wholes: locking, syncing, copying and removing. */
#ifndef HARNESS_BASE_FOLDER_H
#define HARNESS_BASE_FOLDER_H

#include <dirent.h>
#include <stdio.h>

#include "harness/base/paths.h"

typedef enum folder_use { FOLDER_READ, FOLDER_WRITE } folder_use;

/* Refuses a folder that another process is writing, or for FOLDER_WRITE, reading. The lock lasts until folder_unlock or
 * the end of the process, however it ends. */
cvp_status folder_lock(const char *path, folder_use use, DIR **lock);
void folder_unlock(DIR *lock);

/* These return once the disk has the file's contents, or the folder's names. */
cvp_status sync_stream(FILE *stream, const char *path);
cvp_status sync_folder(DIR *folder, const char *path);

/* Like new_file_commit, but the disk has the contents before the file gets its name. */
cvp_status commit_synced(new_file *file);

/* A link counts, wherever it leads. */
bool folder_has(const char *folder, const char *name);

cvp_status copy_file(const char *from, const char *to);

/* Copies a file, or a folder with all in it. What is neither, such as a link, is left out. */
cvp_status copy_tree(const char *from, const char *to);

/* Removes a folder with all in it, and follows no link. */
void remove_tree(const char *path);

#endif

/* run.csv: where and how a folder's results were made. `check`, `bench` and `sweep` may share a folder; each then has
 * keys of its own, such as `bench.started`, and the plain keys sum them up. */
#ifndef HARNESS_IO_RUN_FILE_H
#define HARNESS_IO_RUN_FILE_H

#include "harness/engine/protocol.h"

typedef struct run_entry {
    char *key, *value;
} run_entry;

typedef struct run_file {
    char *path;
    const char *command;
    run_entry *entries;
    int64_t count;
    bool continues; /* the folder held an unfinished run of the same request, build, plug-ins and machine */
} run_file;

typedef struct run_description {
    const char *command; /* "check" */
    const char *command_line;
    const char *request; /* the arguments that decide the results; NULL if the command does not resume */
    uint32_t seed;
    const run_plan *plan;
    const greeting *setting;
} run_description;

/* Writes the file with the run marked unfinished. Refuses a folder in which another command's results come from another
 * build, card or driver, or with an unfinished run that this one would overwrite and not resume. Free the file whatever
 * this returns. */
cvp_status run_file_start(run_file *file, const char *folder, const run_description *run);

/* Free the file whatever this returns. */
cvp_status run_file_read(run_file *file, const char *folder);

/* Empty if there is no such key. */
const char *run_file_value(const run_file *file, const char *key);

cvp_status run_file_finish(run_file *file);
void run_file_free(run_file *file);

#endif

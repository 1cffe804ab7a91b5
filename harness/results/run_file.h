/* run.csv: where and how a folder's results were made. `check`, `bench` and `sweep` may share a folder; each then has
 * keys of its own, such as `bench.started`, and the plain keys sum them up. */
#ifndef HARNESS_RESULTS_RUN_FILE_H
#define HARNESS_RESULTS_RUN_FILE_H

#include "harness/base/folder.h"
#include "harness/engine/workers/protocol.h"
#include "harness/results/tables.h"

#define RUN_FORMAT "1"

typedef struct run_entry {
    char *key, *value;
} run_entry;

typedef struct run_file {
    char *path;
    const char *command;
    run_entry *entries;
    int64_t count;
    bool continues;    /* the folder held a run of the same request, build, plug-ins and machine */
    bool had_finished; /* and that had run to its end */
} run_file;

/* An empty file; free it. */
run_file run_file_new(const char *folder, const char *command);

/* Copies the plain keys of an earlier file, with those of this file's command or those of all others. If there is no
 * such command, it copies nothing. */
typedef enum whose_keys { OWN_KEYS, OTHERS_KEYS } whose_keys;
void run_file_copy_keys(run_file *file, const run_file *earlier, whose_keys whose);

/* Marks the file's command as begun and unfinished, and its tables as part of the run. */
void run_file_begin(run_file *file, const char *command_line);

/* Adds a table to the key `tables`. */
void run_file_list_table(run_file *file, table_id id);

/* Unless the file says otherwise, of the run or of any command. */
bool run_file_is_finished(const run_file *file);

/* Whether any command has recorded its start. Runs made by hand have none. */
bool run_file_has_commands(const run_file *file);

/* Refuses another format, and undoes what a spreadsheet did to the values. Free the file whatever this returns. */
cvp_status run_file_read(run_file *file, const char *folder);

/* Empty if there is no such key. */
const char *run_file_value(const run_file *file, const char *key);
const char *run_file_value_of(const run_file *file, const char *command, const char *key);

/* Whether `key` is some command's own `name`. */
bool is_per_command(const char *key, const char *name);

void run_file_set(run_file *file, const char *key, const char *value);

/* A key of the file's command. */
void run_file_set_own(run_file *file, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Sums the commands up in the plain keys, and returns once the disk has the file. */
cvp_status run_file_save(run_file *file);

void run_file_free(run_file *file);

#endif

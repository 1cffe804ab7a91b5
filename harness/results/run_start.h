/* What a command records in run.csv before its first case. */
#ifndef HARNESS_RESULTS_RUN_START_H
#define HARNESS_RESULTS_RUN_START_H

#include "harness/engine/cases/shard.h"
#include "harness/results/run_file.h"
#include "harness/results/waivers.h"

typedef struct run_scope {
    shard shard;
    int64_t cases; /* of all shards together, as is the digest */
    uint64_t digest;
    uint64_t list_digest; /* of a must-pass list, in its order */
    const int32_t *modes;
    int32_t mode_count;
    const waiver_list *waivers;
} run_scope;

typedef struct run_description {
    const char *command; /* "check" */
    const char *command_line;
    const char *request;   /* the arguments that decide the results; NULL if the command does not resume */
    const char *routines;  /* of which some case must run, with spaces between them; may be NULL */
    const char *must_pass; /* the list's name, or NULL */
    uint32_t seed;
    const run_plan *plan;
    const greeting *setting;
    const run_scope *scope; /* NULL if the cases are not known beforehand */
} run_description;

/* Also for a command whose cases grow as it runs. */
void record_cases(run_file *file, const run_scope *scope);

/* Fills the file, with the run marked unfinished, but does not save it. `earlier` is what the folder's run.csv says, if
 * there is one. Refuses a folder in which another command's results come from another build, card or driver. Free the
 * file whatever this returns. */
cvp_status run_file_describe(run_file *file, const char *folder, const run_file *earlier, const run_description *run);

#endif

/* Shards joined into one run. Each command is joined by itself, and one that was not sharded is its own only shard. */
#ifndef HARNESS_RESULTS_MERGE_MERGE_H
#define HARNESS_RESULTS_MERGE_MERGE_H

#include "harness/engine/cases/shard.h"
#include "harness/results/results.h"
#include "harness/results/stored_run.h"
#include "harness/results/verdict/verdict.h"

typedef struct merge_input {
    stored_run run;
    DIR *lock;
} merge_input;

enum { MERGED_COMMANDS = 3 };

/* One command's results in one folder. */
typedef struct merge_part {
    merge_input *input;
    shard shard;
} merge_part;

/* An earlier attempt at a shard, in the same setting, with faults that the shard itself does not show. */
typedef struct merge_attempt {
    stored_run run;
    int64_t *faults; /* rows of the command's main table */
    int64_t fault_count;
} merge_attempt;

typedef struct merged_command {
    const char *name;
    merge_part *parts; /* by shard */
    int32_t count;
    merge_attempt *attempts;
    int32_t attempt_count;
} merged_command;

typedef struct merger {
    merge_input *inputs;
    int32_t count;
    merged_command commands[MERGED_COMMANDS];
} merger;

/* Reads the runs, and refuses them unless they make up one whole run. Free the merger whatever this returns. */
cvp_status merge_read(merger *m, const char *const *folders, int32_t count);

/* Refuses a folder that holds results. Its run.csv comes last, and on a failure an empty folder is removed. */
cvp_status merge_write(const merger *m, const char *folder, run_verdict *judged);

void merge_free(merger *m);

/* The steps of those. */
cvp_status merge_check_facts(const merger *m);
cvp_status merge_check_shard(const merged_command *c, const stored_run *other);
cvp_status merge_read_attempts(merged_command *c);
void merge_attempt_free(merge_attempt *attempt);
cvp_status merge_write_facts(const merger *m, const char *folder);
cvp_status merge_read_tables(stored_run *run);
cvp_status merge_write_tables(const merged_command *c, const char *folder);

static inline const char *part_value(const merged_command *c, int32_t part, const char *key) {
    return run_file_value_of(&c->parts[part].input->run.facts, c->name, key);
}

#endif

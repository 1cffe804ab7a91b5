/* A command's part in a run: its folder, its keys in run.csv, and at the end the verdict. */
#ifndef HARNESS_CLI_COMMON_RUN_RECORD_H
#define HARNESS_CLI_COMMON_RUN_RECORD_H

#include "harness/cli/common/claim.h"
#include "harness/cli/common/options.h"
#include "harness/engine/workers/supervisor.h"
#include "harness/results/run_start.h"

/* Starts zeroed, and goes through the three calls below. The last is due whatever became of the others. */
typedef struct run_record {
    const options *options;
    const char *command;
    resumption resumes;
    bool has_started;
    char *folder, *command_line;
    claim claim;
    run_file file;
} run_record;

/* Once the call is known to be valid, and before the device is opened: claims --out, if that exists. */
cvp_status run_record_claim(run_record *r, const options *o, const char *name, resumption resumes);

/* Makes the folder, and marks the run there as unfinished. The command, plan and setting are added to `run`. */
cvp_status run_record_start(run_record *r, const supervisor *runner, run_description run);

/* Close the tables first. `ending` is why the command broke off, if it did; a wrong call puts back what the claim set
 * aside. Otherwise this completes run.csv, judges what is stored, and writes verdict.txt and the file of --junit.
 * Frees the record. */
exit_code run_record_end(run_record *r, cvp_status ending);

#endif

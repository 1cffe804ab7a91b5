/* The start of a command's results: their folder, and its run.csv. */
#ifndef HARNESS_CLI_COMMON_RUN_RECORD_H
#define HARNESS_CLI_COMMON_RUN_RECORD_H

#include "harness/cli/common/options.h"
#include "harness/engine/workers/supervisor.h"
#include "harness/results/run_start.h"

/* Opens the output folder, and marks the run there as unfinished. The command line, plan and setting are added to
 * `run`. Free `folder` and `file` whatever this returns. */
cvp_status start_run_record(const options *o, const supervisor *runner, run_description run, char **folder,
                            run_file *file);

#endif

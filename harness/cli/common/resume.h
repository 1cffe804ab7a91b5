/* What becomes of a command's earlier results in its folder: whether the new run goes on from them. */
#ifndef HARNESS_CLI_COMMON_RESUME_H
#define HARNESS_CLI_COMMON_RESUME_H

#include "harness/cli/common/claim.h"
#include "harness/cli/common/options.h"

/* The arguments that decide the results, and so may not change between the parts of a run; free it. */
char *request_line(const options *o);

/* For a file that is described but not yet saved. Sets `continues` if the claim left results of the very same run.
 * Those of another are set aside, or if they are a sweep's, refused. */
cvp_status meet_earlier_run(run_file *file, claim *c, const char *command_line);

#endif

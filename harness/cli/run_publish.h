/* Gives the files of `cvparity run` their names. They replace nothing: what an earlier call wrote is set aside, and an
 * input or any other file in the way is refused. */
#ifndef HARNESS_CLI_RUN_PUBLISH_H
#define HARNESS_CLI_RUN_PUBLISH_H

#include "harness/cli/common/run_words.h"

/* Prints each path, and where earlier results went. A refusal leaves the folder as it was. */
cvp_status publish_outputs(const output_files *out, const user_call *call);

#endif

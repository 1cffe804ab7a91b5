/* Does a command's work in a child process, since a backend may end the process that calls it. */
#ifndef HARNESS_CLI_APART_H
#define HARNESS_CLI_APART_H

#include "harness/cli/common/options.h"

/* The work sets `*uses_backend` before it loads one. If the child ends in any other way than by returning the work's
 * exit code, this says so and fails. Call it before any thread or device has been started. */
exit_code work_apart(exit_code (*work)(const options *o, bool *uses_backend), const options *o);

#endif

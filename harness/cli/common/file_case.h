/* `check`, `bench` and `sweep` on the user's files, which are named as for `run`. */
#ifndef HARNESS_CLI_COMMON_FILE_CASE_H
#define HARNESS_CLI_COMMON_FILE_CASE_H

#include "harness/cli/common/options.h"
#include "harness/engine/cases/case.h"

/* Whether the words are ROUTINE KEY=FILE..., and not filters. */
bool names_files(const options *o);

/* Reads and validates the files. The descriptor is for given_load. */
cvp_status read_file_case(const options *o, test_case *c, int32_t *descriptor);

#endif

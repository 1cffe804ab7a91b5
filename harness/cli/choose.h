/* From a command's filters and options to its cases. */
#ifndef HARNESS_CLI_CHOOSE_H
#define HARNESS_CLI_CHOOSE_H

#include "harness/cli/options.h"
#include "harness/engine/grid.h"

#define FILTER_HELP                                                                                                    \
    "A filter is a routine's name, a glob such as 'knn/*hamming*', or a whole id, which runs even if no grid lists "   \
    "it.\n"

/* `purpose` is "check", "bench" or "sweep". */
cvp_status choose_cases(const options *o, const char *purpose, case_list *cases);

#endif

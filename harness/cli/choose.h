/* From a command's filters and options to its cases. */
#ifndef HARNESS_CLI_CHOOSE_H
#define HARNESS_CLI_CHOOSE_H

#include "harness/cli/options.h"
#include "harness/engine/grid.h"

#define FILTER_HELP                                                                                                    \
    "A filter is a routine's name, a glob such as 'knn/*hamming*', or an id, which runs even if no grid\n"             \
    "lists it. In an id, keys left out take their defaults, and a value may be a list: knn/len=64,96,128.\n"

/* `purpose` is "check", "bench" or "sweep". */
cvp_status choose_cases(const options *o, const char *purpose, case_list *cases);

#endif

/* From a command's filters and options to its cases. */
#ifndef HARNESS_CLI_CHOOSE_H
#define HARNESS_CLI_CHOOSE_H

#include "harness/cli/options.h"
#include "harness/engine/shard.h"
#include "harness/io/text_pool.h"

#define FILTER_HELP                                                                                                    \
    "A filter is a routine's name, a glob such as 'knn/*hamming*', or an id, which runs even if no grid\n"             \
    "lists it. In an id, keys left out take their defaults, and a value may be a list: knn/len=64,96,128.\n"

/* Adds a file's filters, one a line, where # starts a comment. Errors name the option `source`. */
cvp_status read_filters(option_id source, const char *path, text_pool *filters);

/* The cases of all shards together. `purpose` is "check", "bench" or "sweep". */
cvp_status choose_selection(const options *o, const char *purpose, case_list *cases);

cvp_status choose_shard(const options *o, shard *chosen);

/* The selection's cases in the chosen shard. */
cvp_status choose_cases(const options *o, const char *purpose, case_list *cases);

#endif

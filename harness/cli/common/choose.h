/* From a command's filters and options to its cases. */
#ifndef HARNESS_CLI_COMMON_CHOOSE_H
#define HARNESS_CLI_COMMON_CHOOSE_H

#include "harness/base/text_pool.h"
#include "harness/cli/common/options.h"
#include "harness/engine/cases/shard.h"

#define FILTER_HELP                                                                                                    \
    "A filter is a routine's name, a glob such as '*norm=hamming*', or a case's id, which runs even if no\n"           \
    "level lists it. In an id, keys left out take their defaults, and a value may be a list or a range:\n"             \
    "ROUTINE/len=64,96 or len=32..512, len=32..512:16 (in steps), len=1..512:x2 (by a factor).\n"

#define FILES_HELP "ROUTINE KEY=FILE KEY=VALUE..., as for `run`, makes one case of your own files.\n"

#define EVERY_VARIANT_HELP "a variant's name or a glob (default: all); auto is the backend's own choice"

/* Adds the command's words from `first_word` on, and the lines of --cases and --must-pass. */
cvp_status gather_filters(const options *o, int32_t first_word, text_pool *filters);

/* For all shards together. `purpose` is "check", "bench" or "sweep". The selection points into `filters`. */
cvp_status choose_selection(const options *o, const char *purpose, const text_pool *filters, selection *wanted);

/* Whether one of the filters starts with the routine's whole name, which asks for that routine in particular. */
bool is_named_by(const struct suite *routine, const char *const *filters, int64_t count);

cvp_status choose_shard(const options *o, shard *chosen);

/* The selection's cases in the chosen shard. */
cvp_status choose_cases(const options *o, const char *purpose, case_list *cases);

#endif

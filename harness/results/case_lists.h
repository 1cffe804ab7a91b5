/* Files that list cases: those of --cases, and must-pass lists. */
#ifndef HARNESS_RESULTS_CASE_LISTS_H
#define HARNESS_RESULTS_CASE_LISTS_H

#include "harness/base/text_pool.h"

/* A filter a line, where # starts a comment. A number stands for the cases of that shipped list. */
cvp_status filters_read(const char *path, text_pool *filters);

/* A number is the version of a shipped list, whose lines are canonical ids. Any other name is a path. */
bool is_shipped_list(const char *name);
cvp_status must_pass_read(const char *name, text_pool *filters);

#endif

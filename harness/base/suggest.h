/* The known name nearest to a mistyped one:
 *
 *   suggestion near = {.typed = word};
 *   for (...) suggest(&near, name);
 *   cvp_fail(CVP_BAD_ARGUMENT, "there is no routine '%s'%s", word, near.hint); */
#ifndef HARNESS_BASE_SUGGEST_H
#define HARNESS_BASE_SUGGEST_H

#include "core/base/base.h"

typedef struct suggestion {
    const char *typed;
    char hint[128]; /* " (did you mean 'NAME'?)", or empty while no name is near */
    int32_t distance;
} suggestion;

/* Of names that are equally near, the first stays. Case and the difference between - and _ cost nothing. */
void suggest(suggestion *near, const char *name);

#endif

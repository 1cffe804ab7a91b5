/* Copies of this program that run side by side. Their lines are passed on whole, each behind its child's label. */
#ifndef HARNESS_CLI_CARDS_CHILDREN_H
#define HARNESS_CLI_CARDS_CHILDREN_H

#include <sys/types.h>

#include "core/base/base.h"

enum { LONGEST_RELAYED_LINE = 8192 }; /* a longer one is broken */

typedef struct relay {
    int32_t pipe; /* -1 once it has ended */
    char pending[LONGEST_RELAYED_LINE];
    size_t length;
} relay;

/* All zero if it was never started. */
typedef struct child {
    int32_t label;
    pid_t process;    /* 0 once it has ended */
    int32_t ending;   /* its wait status */
    relay streams[2]; /* its standard output and error */
} child;

/* `words` end with NULL. The child gets SIGTERM if this process dies. */
cvp_status child_start(child *c, int32_t label, const char *const *words);

/* Returns when all have ended. An interruption is passed on to them, so that each ends its run in good order. */
void children_await(child *all, int32_t count);

#endif

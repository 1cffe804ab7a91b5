/* A selection of cases, shared out among machines that do not talk to each other. */
#ifndef HARNESS_ENGINE_CASES_SHARD_H
#define HARNESS_ENGINE_CASES_SHARD_H

#include "harness/engine/cases/select.h"

typedef struct shard {
    int32_t index, count; /* a run that is not sharded is shard 0 of 1 */
} shard;

/* "I/N", with I from 0 to N - 1. */
cvp_status shard_parse(const char *text, shard *parsed);

/* A rough guess, in nanoseconds, of what filling, running and judging a case takes. */
int64_t case_cost(const test_case *c);

/* Each case's shard; free it. It depends on the set of cases alone, and not on their order. */
int32_t *shard_assign(const case_list *list, int32_t count);

/* Drops the cases of other shards, and keeps the order. */
void shard_keep(case_list *list, shard kept);

/* Likewise of the set alone. */
uint64_t selection_digest(const case_list *list);

#endif

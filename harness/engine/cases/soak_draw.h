/* The endless, seeded sequence of cases that a soak runs. */
#ifndef HARNESS_ENGINE_CASES_SOAK_DRAW_H
#define HARNESS_ENGINE_CASES_SOAK_DRAW_H

#include "harness/engine/cases/grid.h"

typedef struct soak_pool {
    struct soak_group *groups;
    int32_t count;
} soak_pool;

/* A routine or a glob gives starting points for fresh cases; a whole id is run as it is. No filters stand for all
 * routines. Free the pool whatever this returns. */
cvp_status soak_pool_fill(soak_pool *pool, const char *const *filters, int32_t filter_count);

/* Bit i stands for all_suites[i]. False if nothing is left. */
bool soak_pool_keep(soak_pool *pool, uint64_t suites);

test_case soak_draw(const soak_pool *pool, uint32_t seed, int64_t index);

void soak_pool_free(soak_pool *pool);

#endif

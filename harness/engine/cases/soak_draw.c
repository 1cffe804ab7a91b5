#include "harness/engine/cases/soak_draw.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/vary.h"

/* A medium case fills a card, and is still judged in a fraction of the time for which it is then repeated. */
static const double LEAST_MEDIUM_BYTES = 0x1p20, LEAST_MEDIUM_OPERATIONS = 0x1p24;
static const double MOST_BYTES = 0x1p26, MOST_OPERATIONS = 0x1p31;

/* Small cases reach the edges of kernels but load nothing, so they are drawn less often. */
enum { SMALL_WEIGHT = 1, USUAL_WEIGHT = 4 };

typedef enum group_kind { GROUP_SMALL, GROUP_MEDIUM, GROUP_NAMED } group_kind;

/* Groups are drawn first, so that a routine's share does not depend on the length of its grids. */
typedef struct soak_group {
    const suite *suite;
    group_kind kind;
    int32_t weight;
    case_list list;
} soak_group;

static void add(soak_pool *pool, const test_case *c, group_kind kind) {
    int32_t i = 0;
    while (i < pool->count && (pool->groups[i].suite != c->suite || pool->groups[i].kind != kind))
        i++;
    if (i == pool->count) {
        pool->groups = grow(pool->groups, pool->count++, sizeof(soak_group));
        pool->groups[i] = (soak_group){c->suite, kind, kind == GROUP_SMALL ? SMALL_WEIGHT : USUAL_WEIGHT, {0}};
    }
    case_list *list = &pool->groups[i].list;
    list->cases = grow(list->cases, list->count, sizeof(test_case));
    list->cases[list->count++] = *c;
}

static bool add_if_affordable(soak_pool *pool, const test_case *c) {
    const work needed = c->suite->estimate(c);
    const double bytes = needed.bytes_read + needed.bytes_written;
    if (c->drill != DRILL_NONE || bytes > MOST_BYTES || needed.operations > MOST_OPERATIONS)
        return false;
    add(pool, c,
        bytes >= LEAST_MEDIUM_BYTES || needed.operations >= LEAST_MEDIUM_OPERATIONS ? GROUP_MEDIUM : GROUP_SMALL);
    return true;
}

static cvp_status add_filter(soak_pool *pool, const char *filter) {
    static const grid_kind grids[] = {GRID_FULL, GRID_BENCH_SHORT};
    const bool is_id = is_whole_id(filter);
    cvp_status status = cvp_ok();
    int64_t selected = 0, added = 0;
    for (int32_t i = 0; i < (is_id ? 1 : CVP_COUNT(grids)); i++) {
        case_list found;
        status = select_cases(&(selection){.kind = grids[i], .filters = &filter, .filter_count = 1}, &found);
        for (int64_t c = 0; c < found.count; c++) {
            if (is_id)
                add(pool, &found.cases[c], GROUP_NAMED);
            added += is_id || add_if_affordable(pool, &found.cases[c]);
        }
        selected += found.count;
        free(found.cases);
    }
    if (selected > 0 && added == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' selects only cases too large to draw from; give a whole id", filter);
    return added > 0 ? cvp_ok() : status;
}

cvp_status soak_pool_fill(soak_pool *pool, const char *const *filters, int32_t filter_count) {
    *pool = (soak_pool){0};
    for (int32_t i = 0; i < filter_count; i++)
        CVP_TRY(add_filter(pool, filters[i]));
    return filter_count > 0 ? cvp_ok() : add_filter(pool, "*");
}

bool soak_pool_keep(soak_pool *pool, uint64_t suites) {
    int32_t kept = 0;
    for (int32_t i = 0; i < pool->count; i++) {
        bool is_kept = false;
        for (int32_t s = 0; all_suites[s]; s++)
            is_kept |= all_suites[s] == pool->groups[i].suite && (suites >> s & 1);
        if (is_kept)
            pool->groups[kept++] = pool->groups[i];
        else
            free(pool->groups[i].list.cases);
    }
    pool->count = kept;
    return kept > 0;
}

test_case soak_draw(const soak_pool *pool, uint32_t seed, int64_t index) {
    const uint64_t key = random_bits(random_key(seed, "soak"), (uint64_t)index);
    const soak_group *group = pool->groups;
    int64_t total = group->weight;
    for (int32_t i = 1; i < pool->count; i++)
        total += pool->groups[i].weight;
    for (int64_t left = random_below(key, 0, total); left >= group->weight; group++)
        left -= group->weight;
    const test_case *c = &group->list.cases[random_below(key, 1, group->list.count)];
    return group->kind == GROUP_NAMED ? *c : case_vary(c, random_bits(key, 2));
}

void soak_pool_free(soak_pool *pool) {
    for (int32_t i = 0; i < pool->count; i++)
        free(pool->groups[i].list.cases);
    free(pool->groups);
    *pool = (soak_pool){0};
}

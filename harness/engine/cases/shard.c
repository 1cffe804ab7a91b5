/* Rendezvous hashing with bounded loads. Each case ranks the shards by a hash of its id and takes the first that is not
 * too far ahead, so most cases stay put when the selection changes. The dearest choose first, and the cheap ones then
 * even things out. Costs are integers, so that every machine comes to the same result. */
#include "harness/engine/cases/shard.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"

/* A shard may differ from the mean by one part in this many, in cost and in count. */
enum { SLACK_PARTS = 32 };

cvp_status shard_parse(const char *text, shard *parsed) {
    char *slash = NULL, *end = NULL;
    const int64_t index = strtoll(text, &slash, 10);
    const int64_t count = slash != text && *slash == '/' ? strtoll(slash + 1, &end, 10) : 0;
    if (index < 0 || index >= count || count > INT32_MAX || *end)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not I/N with I from 0 to N - 1", text);
    *parsed = (shard){(int32_t)index, (int32_t)count};
    return cvp_ok();
}

int64_t case_cost(const test_case *c) {
    /* The host's work dominates. Beyond the cap, a judge works on a sample and the cost stops growing. */
    static const double FIXED_NS = 2e6, NS_PER_BYTE = 4, NS_PER_OPERATION = 0x1p-4, CAP = 0x1p39;
    const work needed = c->suite->estimate(c);
    return (int64_t)FIXED_NS + (int64_t)(fmin(needed.bytes_read + needed.bytes_written, CAP) * NS_PER_BYTE) +
           (int64_t)(fmin(needed.operations, CAP) * NS_PER_OPERATION);
}

static uint64_t case_hash(const test_case *c) {
    return random_key(0, case_format(c).text);
}

typedef struct item {
    int64_t cost, place;
    uint64_t hash;
} item;

static int dearest_first(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost) : (a->hash > b->hash) - (a->hash < b->hash);
}

typedef struct load {
    int64_t cost, cases;
} load;

/* Among the shards with fewer than `room` cases. */
static int32_t choose(const load *loads, int32_t count, const item *it, int64_t room, int64_t slack) {
    int64_t lightest = INT64_MAX;
    for (int32_t s = 0; s < count; s++)
        if (loads[s].cases < room)
            lightest = cvp_min(lightest, loads[s].cost);
    int32_t best = 0;
    uint64_t best_rank = 0;
    for (int32_t s = 0; s < count; s++) {
        const uint64_t rank = random_bits(it->hash, (uint64_t)s);
        if (loads[s].cases < room && loads[s].cost - lightest <= slack && rank >= best_rank) {
            best = s;
            best_rank = rank;
        }
    }
    return best;
}

int32_t *shard_assign(const case_list *list, int32_t count) {
    const int64_t n = list->count;
    count = (int32_t)cvp_max(cvp_min(count, n), 1); /* further shards stay empty */
    item *items = allocate(n, sizeof(item));
    int64_t total = 0;
    for (int64_t i = 0; i < n; i++) {
        items[i] = (item){case_cost(&list->cases[i]), i, case_hash(&list->cases[i])};
        total += items[i].cost;
    }
    qsort(items, (size_t)n, sizeof(item), dearest_first);

    const int64_t spare = n / count / SLACK_PARTS, fewest = n / count - spare, most = cvp_ceil_div(n, count) + spare;
    int64_t owed = fewest * count; /* the cases that shards still lack of `fewest` */
    load *loads = allocate(count, sizeof(load));
    int32_t *shards = allocate(n, sizeof(int32_t));
    for (int64_t i = 0; i < n; i++) {
        const int32_t s = choose(loads, count, &items[i], owed < n - i ? most : fewest, total / count / SLACK_PARTS);
        owed -= loads[s].cases < fewest;
        loads[s].cases++;
        loads[s].cost += items[i].cost;
        shards[items[i].place] = s;
    }
    free(loads);
    free(items);
    return shards;
}

void shard_keep(case_list *list, shard kept) {
    if (kept.count == 1)
        return;
    int32_t *shards = shard_assign(list, kept.count);
    int64_t count = 0;
    for (int64_t i = 0; i < list->count; i++)
        if (shards[i] == kept.index)
            list->cases[count++] = list->cases[i];
    list->count = count;
    free(shards);
}

uint64_t selection_digest(const case_list *list) {
    uint64_t digest = 0;
    for (int64_t i = 0; i < list->count; i++)
        digest += case_hash(&list->cases[i]);
    return digest;
}

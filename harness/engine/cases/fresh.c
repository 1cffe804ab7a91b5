#include "harness/engine/cases/fresh.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/draw.h"

enum { ATTEMPTS = 400, DRILL_ONE_IN = 40, UNFAVOURED_ONE_IN = 10, MOST_SEED = 999999 };

/* How often each class of size is drawn, by aim. */
static const int32_t weights[][SIZE_CLASS_COUNT] = {
    [AIM_AT_FAULTS] = {[SIZE_SMALL] = 400,
                       [SIZE_TINY] = 150,
                       [SIZE_ROUND] = 200,
                       [SIZE_TALL] = 50,
                       [SIZE_WIDE] = 70,
                       [SIZE_MIDDLE] = 60,
                       [SIZE_FRAME] = 16,
                       [SIZE_SMALL_FRAME] = 60,
                       [SIZE_LONG] = 16,
                       [SIZE_LONG_ROW] = 24,
                       [SIZE_LONGEST] = 3,
                       [SIZE_LONGEST_ROW] = 6,
                       [SIZE_VAST] = 1,
                       [SIZE_LINE] = 30},
    [AIM_AT_LOAD] = {[SIZE_SMALL] = 2, [SIZE_ROUND] = 1, [SIZE_MIDDLE] = 3, [SIZE_FRAME] = 12, [SIZE_VAST] = 2},
};

/* A soak judges a case on all cores, in a fraction of the time for which it then repeats it. */
static const double MOST_COST_NS = 6e8, MOST_DRILL_NS = 3e6;

/* One filter's cases of one routine. */
typedef struct fresh_source {
    const suite *routine;
    const char *filter; /* a glob that they must match, or NULL */
    drawer **drawers;   /* the whole routine's, then the favoured ones; none for a whole id */
    int64_t drawer_count;
    case_list listed; /* the whole id's cases; or the level's, for when no draw is possible or matches */
} fresh_source;

static void add_drawer(fresh_source *source, drawer *d) {
    source->drawers = grow((void *)source->drawers, source->drawer_count, sizeof(drawer *));
    source->drawers[source->drawer_count++] = d;
}

static cvp_status add_filter(fresh_cases *f, selection one) {
    const char *filter = one.filters[0];
    /* Drawing a level takes time, and is needed only if no written case may be left. */
    one.written_only = !one.fixed && (!is_glob(filter) || strcmp(filter, "*") == 0);
    case_list found;
    CVP_TRY(select_cases(&one, &found));
    cvp_status status = cvp_ok();
    for (int64_t i = 0; i < found.count && status.code == CVP_OK; i++) {
        const test_case *c = &found.cases[i];
        if (i == 0 || c->suite != c[-1].suite) {
            f->sources = grow(f->sources, f->count, sizeof(fresh_source));
            f->sources[f->count++] = (fresh_source){.routine = c->suite, .filter = is_glob(filter) ? filter : NULL};
        }
        fresh_source *source = &f->sources[f->count - 1];
        if (!is_whole_id(filter) && source->drawer_count == 0) {
            add_drawer(source, drawer_open(c->suite, NULL));
            if (one.fixed)
                status = domain_parse_shared(c->suite, one.fixed, &source->drawers[0]->within);
        }
        if (c->drill == DRILL_NONE || source->listed.count == 0 || is_whole_id(filter))
            case_list_add(&source->listed, c);
    }
    free(found.cases);
    return status;
}

cvp_status fresh_open(fresh_cases *f, const selection *wanted, fresh_aim aim, uint32_t seed) {
    static const char *const everything = "*";
    *f = (fresh_cases){.aim = aim, .seed = seed};
    for (int32_t i = 0; i < cvp_max(wanted->filter_count, 1); i++)
        CVP_TRY(add_filter(f, (selection){.kind = GRID_FULL,
                                          .filters = wanted->filter_count ? &wanted->filters[i] : &everything,
                                          .filter_count = 1,
                                          .fixed = wanted->fixed}));
    return check_fixed_keys(wanted);
}

static void close_source(fresh_source *source) {
    for (int64_t i = 0; i < source->drawer_count; i++)
        free(source->drawers[i]);
    free((void *)source->drawers);
    free(source->listed.cases);
}

bool fresh_keep(fresh_cases *f, uint64_t suites) {
    int64_t kept = 0;
    for (int64_t i = 0; i < f->count; i++) {
        if (suites >> suite_index(f->sources[i].routine) & 1)
            f->sources[kept++] = f->sources[i];
        else
            close_source(&f->sources[i]);
    }
    f->count = kept;
    return kept > 0;
}

void fresh_favour(fresh_cases *f, const domain *within) {
    for (int64_t i = 0; i < f->count; i++)
        if (f->sources[i].routine == within->suite && f->sources[i].drawer_count > 0)
            add_drawer(&f->sources[i], drawer_open(within->suite, within));
}

static size_class draw_size(fresh_aim aim, uint64_t key) {
    int64_t total = 0;
    for (size_class size = 0; size < SIZE_CLASS_COUNT; size++)
        total += weights[aim][size];
    size_class size = 0;
    for (int64_t left = random_below(key, 0, total); left >= weights[aim][size]; size++)
        left -= weights[aim][size];
    return size;
}

static bool attempt(const fresh_cases *f, const fresh_source *source, uint64_t key, test_case *c) {
    const bool is_favoured = source->drawer_count > 1 && random_below(key, 1, UNFAVOURED_ONE_IN) != 0;
    const drawer *d = source->drawers[is_favoured ? 1 + random_below(key, 2, source->drawer_count - 1) : 0];
    const draw_order order = {.size = draw_size(f->aim, key), .turn = random_below(key, 3, INT32_MAX)};
    if (!draw_case(d, &order, key, c) || check_cost(c) > MOST_COST_NS)
        return false;
    if (f->aim == AIM_AT_FAULTS && check_cost(c) <= MOST_DRILL_NS && random_below(key, 4, DRILL_ONE_IN) == 0)
        c->drill = (drill)(1 + random_below(key, 5, DRILL_COUNT - 1));
    return !source->filter || fnmatch(source->filter, case_format(c).text, 0) == 0;
}

test_case fresh_case(const fresh_cases *f, int64_t index) {
    const uint64_t key = random_bits(random_key(f->seed, "fresh"), (uint64_t)index);
    const fresh_source *source = &f->sources[random_below(key, 0, f->count)];
    test_case c;
    bool is_drawn = false;
    for (uint64_t i = 0; source->drawer_count > 0 && i < ATTEMPTS && !is_drawn; i++)
        is_drawn = attempt(f, source, random_bits(random_key(key, "attempt"), i), &c);
    if (!is_drawn)
        c = source->listed.cases[random_below(key, 1, source->listed.count)];
    if (source->drawer_count > 0 || f->aim == AIM_AT_FAULTS)
        c.seed = (uint32_t)(1 + random_below(key, 2, MOST_SEED));
    return c;
}

void fresh_close(fresh_cases *f) {
    fresh_keep(f, 0);
    free(f->sources);
    *f = (fresh_cases){0};
}

uint32_t fresh_seed(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint32_t)random_bits(random_bits((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec), (uint64_t)getpid());
}

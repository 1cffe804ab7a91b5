#include "harness/engine/cases/draw.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/cases/vary.h"

enum { PERCENT = 100, MANY_CHOICES = 9, USUAL_BITS = 13 };

typedef struct extent {
    int64_t rows, cols;
} extent;

static bool chance(uint64_t key, const char *name, int32_t percent) {
    return random_below(random_key(key, name), 0, PERCENT) < percent;
}

static int64_t between(uint64_t key, const char *name, int64_t least, int64_t most) {
    return least + random_below(random_key(key, name), 0, most - least + 1);
}

/* A side of a tile, or a small multiple of one. */
static int64_t round_side(uint64_t key, const char *name, int32_t most_bits) {
    const uint64_t own = random_key(key, name);
    return between(own, "tiles", 1, 4) << between(own, "tile", 2, most_bits);
}

/* In three of ten cases, rounded up to whole vectors. */
static int64_t free_side(uint64_t key, const char *name, int64_t least, int64_t most) {
    const uint64_t own = random_key(key, name);
    const int64_t side = between(own, "side", least, most);
    return chance(own, "round", 30) ? cvp_round_up(side, INT64_C(1) << between(own, "step", 2, 8)) : side;
}

static extent tiny_extent(uint64_t key) {
    static const int64_t sides[] = {0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17, 31, 40, 100};
    return (extent){sides[between(key, "rows", 0, CVP_COUNT(sides) - 1)],
                    sides[between(key, "cols", 0, CVP_COUNT(sides) - 1)]};
}

static extent frame_extent(uint64_t key) {
    static const extent frames[] = {{480, 640},  {480, 640},   {481, 643},   {576, 720},   {720, 1280},
                                    {768, 1366}, {1024, 1024}, {1080, 1920}, {1081, 1921}, {1200, 2056}};
    return frames[between(key, "frame", 0, CVP_COUNT(frames) - 1)];
}

static extent turned(extent e) {
    return (extent){e.cols, e.rows};
}

static extent extent_of(const draw_order *order, uint64_t key) {
    enum { GRID_LIMIT = 65535, ROW_STRIDE = 37, COL_STRIDE = 101, TILE_ROWS = TILE_REMAINDERS / 2, F32_SIDE = 4097 };
    const extent line = {free_side(key, "rows", 2, 300), 1};
    const extent tall = {free_side(key, "rows", 1025, 9000), between(key, "cols", 1, 40)};
    const extent lengthy = {free_side(key, "rows", GRID_LIMIT + 1, 2 * GRID_LIMIT + 9000), between(key, "cols", 1, 5)};
    const extent longest = {32 * GRID_LIMIT + between(key, "rows", 33, 9000), chance(key, "cols", 30) ? 2 : 1};
    switch (order->size) {
    case SIZE_SMALL: /* odd strides visit every remainder, and each round pairs them anew */
        return (extent){1 + (order->turn * ROW_STRIDE + order->turn / TILE_ROWS) % TILE_ROWS,
                        1 + order->turn * COL_STRIDE % TILE_REMAINDERS + chance(key, "more", 25) * TILE_REMAINDERS};
    case SIZE_TINY:
        return tiny_extent(key);
    case SIZE_ROUND:
        return (extent){chance(key, "any", 30) ? between(key, "rows", 1, 40) : round_side(key, "rows", 6),
                        round_side(key, "cols", 8)};
    case SIZE_LINE:
        return chance(key, "column", 70) ? line : turned(line);
    case SIZE_TALL:
        return tall;
    case SIZE_WIDE:
        return turned(tall);
    case SIZE_MIDDLE:
        return (extent){free_side(key, "rows", 129, 400), free_side(key, "cols", 257, 1100)};
    case SIZE_FRAME:
        return frame_extent(key);
    case SIZE_SMALL_FRAME:
        return chance(key, "whole", 60) ? (extent){480, 640}
                                        : (extent){between(key, "rows", 480, 500), between(key, "cols", 641, 680)};
    case SIZE_LONG:
        return lengthy;
    case SIZE_LONG_ROW:
        return turned(lengthy);
    case SIZE_LONGEST:
        return longest;
    case SIZE_LONGEST_ROW:
        return turned(longest);
    default:
        return (extent){between(key, "rows", F32_SIDE, F32_SIDE + 200),
                        free_side(key, "cols", F32_SIDE, F32_SIDE + 200)};
    }
}

/* The lists begin with what is passed most often. A plain draw favours their start all the more. */
static double usual_value(const value_set *usual, bool is_plain, uint64_t key) {
    int64_t place = random_below(key, 0, usual->count);
    for (uint64_t more = 1; more <= (is_plain ? 2U : 1U * chance(key, "early", 50)); more++)
        place = cvp_min(place, random_below(key, more, usual->count));
    const value_span s = usual->spans[place];
    return s.first + s.step * (double)between(key, "step", 0, s.step > 0 ? (int64_t)((s.last - s.first) / s.step) : 0);
}

/* Every length of number is about as likely as any other. */
static double any_whole(const param *p, uint64_t key) {
    const int32_t most_bits = ilogb(fmax(p->highest, -p->lowest)) + 1;
    const int64_t bits = between(key, "bits", 1, chance(key, "large", 10) ? most_bits : cvp_min(most_bits, USUAL_BITS));
    const double magnitude = (double)between(key, "value", INT64_C(1) << (bits - 1), (INT64_C(1) << bits) - 1);
    return -magnitude >= p->lowest && chance(key, "sign", 30) ? -magnitude : magnitude;
}

/* Of three digits, which keeps ids short. */
static double any_real(const param *p, uint64_t key) {
    static const double divisors[] = {1, 10, 100, 100, 1000, 1000, 1e5};
    const double magnitude =
        (double)between(key, "digits", 1, 999) / divisors[between(key, "scale", 0, CVP_COUNT(divisors) - 1)];
    return p->lowest < 0 && chance(key, "sign", 30) ? -magnitude : magnitude;
}

static double draw_value(const param *p, const value_set *usual, bool is_plain, uint64_t key) {
    if (!param_is_few(p) && chance(key, "limit", is_plain ? 0 : 4))
        return chance(key, "highest", 60) ? p->highest : p->lowest;
    if (usual->count > 0 && chance(key, "usual", is_plain ? 85 : 55))
        return usual_value(usual, is_plain, key);
    if (param_is_few(p))
        return p->lowest + (double)between(key, "value", 0, param_few_count(p) - 1);
    return fmin(fmax(p->kind == PARAM_INTEGER ? any_whole(p, key) : any_real(p, key), p->lowest), p->highest);
}

/* Or another long list of ways to make data. */
static bool is_fill(const param *p) {
    return p->kind == PARAM_CHOICE && choice_count(p) >= MANY_CHOICES;
}

/* A fast path needs most options left alone, and a rare one needs several set. So cases differ in how many they set. */
static bool sets_option(const param *p, bool is_plain, uint64_t case_key) {
    static const int32_t boldness[] = {10, 30, 60};
    const uint64_t key = random_key(case_key, p->key);
    if (is_plain)
        return chance(key, "set", p->flags & PARAM_RECIPE ? 2 : 15);
    return chance(key, "set", boldness[between(case_key, "bold", 0, CVP_COUNT(boldness) - 1)] + (is_fill(p) ? 30 : 0));
}

drawer *drawer_open(const suite *routine, const domain *within) {
    drawer *d = allocate(1, sizeof *d);
    d->within = within ? *within : (domain){.suite = routine};
    d->defaults = case_defaults(routine);
    if (domain_parse(routine, routine->usual, &d->usual).code != CVP_OK)
        abort();
    for (int32_t found = 0; suite_axis(routine, d->axis_count); d->axis_count++)
        if (suite_axis(routine, d->axis_count)->flags & PARAM_SIDE)
            d->sides[found++] = d->axis_count;
    return d;
}

bool draw_case(const drawer *d, const draw_order *order, uint64_t key, test_case *c) {
    const suite *routine = d->within.suite;
    *c = d->defaults;
    for (int32_t axis = 0; axis < d->axis_count; axis++) {
        const param *p = suite_axis(routine, axis);
        if (!(p->flags & PARAM_SIDE) && (p->flags & PARAM_HEADLINE || sets_option(p, order->is_plain, key)))
            case_set_axis(c, axis,
                          draw_value(p, &d->usual.sets[axis], order->is_plain, random_bits(key, (uint64_t)axis)));
    }
    for (int32_t axis = 0; axis < d->axis_count && order->has_usual_fill; axis++)
        if (is_fill(suite_axis(routine, axis)) && d->usual.sets[axis].count > 0)
            case_set_axis(c, axis, d->usual.sets[axis].spans[0].first);
    const extent e = extent_of(order, key);
    c->values[d->sides[0]] = fmin((double)e.rows, routine->params[d->sides[0]].highest);
    c->values[d->sides[1]] = fmin((double)e.cols, routine->params[d->sides[1]].highest);
    for (int32_t i = 0; i < order->set_count; i++)
        case_set_axis(c, order->axes[i], order->values[i]);

    bool is_as_ordered = domain_fit(&d->within, key, c);
    for (int32_t i = 0; i < order->set_count; i++)
        is_as_ordered &= case_on_axis(c, order->axes[i]) == order->values[i];
    return is_as_ordered;
}

/* The rates are those of the reference on a server's core. They choose cases, so they are constants. */
double check_cost(const test_case *c) {
    static const double CASE_NS = 2e5, BYTE_NS = 1.5, VALUE_NS = 8, ROW_NS = 100, PADDED_ROW_NS = 2000, STRIPS_NS = 2e6;
    const param *height = c->suite->params;
    while (!(height->flags & PARAM_SIDE))
        height++;
    const work w = c->suite->estimate(c);
    const double rows_ns = case_real(c, height->key) * (c->layout == LAYOUT_CONTIGUOUS ? ROW_NS : PADDED_ROW_NS);
    const double extra_ns = c->suite->extra_ns ? c->suite->extra_ns(c) : 0;
    const double strips_ns = c->layout == LAYOUT_STRIP ? STRIPS_NS : 0;
    return CASE_NS + strips_ns + BYTE_NS * (w.bytes_read + w.bytes_written) + VALUE_NS * case_values(c) + rows_ns +
           extra_ns;
}

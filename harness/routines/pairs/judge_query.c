#include "harness/routines/pairs/judge_query.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/judges/bounded.h"

typedef struct interval {
    double low, high;
} interval;

typedef struct least_two {
    double least, next;
} least_two;

/* What one row sees of the other image: every row that some right answer has as its nearest or its second. */
typedef struct outlook {
    candidate *contenders;
    int64_t count;
    least_two lows, highs; /* of the distances that may be reported for them */
    bool sees_nan;
} outlook;

static interval reportable(const candidate *c) {
    return (interval){(double)c->pair.lowest, c->pair.may_overflow ? HUGE_VAL : (double)c->pair.highest};
}

static least_two with_value(least_two two, double value) {
    return (least_two){fmin(two.least, value), fmin(two.next, fmax(two.least, value))};
}

static double least_other(least_two two, double own) {
    return own == two.least ? two.next : two.least;
}

static void direction_open(direction *d, const pair_rules *rules, const cvp_mat *from, const cvp_mat *to) {
    d->target = (match_image){.train = *to};
    d->inputs = (match_inputs){rules->profile, rules->norm, *from, &d->target, 1, to->rows};
}

void pair_search_open(pair_search *s, const pair_rules *rules, const cvp_mat *queries, const cvp_mat *train) {
    s->rules = rules;
    direction_open(&s->forward, rules, queries, train);
    direction_open(&s->backward, rules, train, queries);
    s->scale = ranking_create(&s->forward.inputs, 1);
    s->behind = allocate(train->rows, sizeof(outlook *));
}

void pair_search_close(pair_search *s) {
    for (int64_t row = 0; row < s->forward.inputs.train_rows; row++) {
        if (s->behind[row])
            free(s->behind[row]->contenders);
        free(s->behind[row]);
    }
    free((void *)s->behind);
    ranking_free(&s->scale);
}

static bool must_precede(pair_search *s, const candidate *first, const candidate *later) {
    s->scale.size = 0;
    ranking_append(&s->scale, later);
    return ranking_find_beaten(&s->scale, first) >= 0;
}

/* The two truly nearest so far stay in front, and a row that both must precede is left out. */
static void consider(pair_search *s, outlook *o, candidate next) {
    if (o->count >= 2 && must_precede(s, &o->contenders[1], &next) && must_precede(s, &o->contenders[0], &next))
        return;
    o->lows = with_value(o->lows, reportable(&next).low);
    o->highs = with_value(o->highs, reportable(&next).high);
    for (int64_t place = 0; place < o->count && place < 2; place++) {
        const candidate held = o->contenders[place];
        if (next.pair.score < held.pair.score || (next.pair.score == held.pair.score && next.row < held.row)) {
            o->contenders[place] = next;
            next = held;
        }
    }
    o->contenders = grow(o->contenders, o->count, sizeof next);
    o->contenders[o->count++] = next;
}

static outlook look(pair_search *s, const direction *d, int32_t from) {
    outlook o = {.lows = {HUGE_VAL, HUGE_VAL}, .highs = {HUGE_VAL, HUGE_VAL}};
    for (int32_t row = 0; row < d->inputs.train_rows; row++) {
        const candidate next = candidate_at(&d->inputs, from, 0, row);
        o.sees_nan |= isnan(next.pair.score);
        if (!isnan(next.pair.score))
            consider(s, &o, next);
    }
    return o;
}

static const outlook *look_back(pair_search *s, int32_t train) {
    if (!s->behind[train]) {
        s->behind[train] = allocate(1, sizeof(outlook));
        *s->behind[train] = look(s, &s->backward, train);
    }
    return s->behind[train];
}

static bool may_be_nearest(pair_search *s, const outlook *o, const candidate *c) {
    for (const candidate *rival = o->contenders; rival < o->contenders + o->count; rival++)
        if (must_precede(s, rival, c))
            return false;
    return true;
}

/* NULL if that row cannot be the nearest. */
static const candidate *as_nearest(pair_search *s, const outlook *o, int32_t row) {
    for (const candidate *c = o->contenders; c < o->contenders + o->count; c++)
        if (c->row == row)
            return may_be_nearest(s, o, c) ? c : NULL;
    return NULL;
}

static fate both(fate a, fate b) {
    return (fate){a.may_stay && b.may_stay, a.may_go || b.may_go};
}

static bool is_portable(const pair_search *s) {
    return s->rules->profile == PROFILE_PORTABLE;
}

/* A portable search may put NaN in front, or overlook a row at +inf. */
static fate fate_by_search(const pair_search *s, const outlook *o, interval distance) {
    return (fate){true, is_portable(s) && (o->sees_nan || isinf(distance.high))};
}

static fate fate_by_ratio(const pair_search *s, const outlook *o, const candidate *nearest, interval distance) {
    const double ratio = s->rules->ratio;
    if (ratio >= 1 || o->count < 2)
        return (fate){ratio >= 1, ratio < 1};
    const interval own = reportable(nearest);
    const interval second = {least_other(o->lows, own.low), least_other(o->highs, own.high)};
    /* A portable test may round the ratio and its product to f32, or work on squares. */
    const double slack = is_portable(s) ? gamma_of(4, F32_ROUNDOFF) : 0;
    const fate by_ratio = {distance.low < ratio * second.high * (1 + slack),
                           !(distance.high < ratio * second.low * (1 - slack))};
    return both(by_ratio, fate_by_search(s, o, second));
}

static fate fate_by_limit(const pair_search *s, interval distance) {
    const double limit = s->rules->max_distance;
    return (fate){distance.low <= limit, distance.high > limit || (is_portable(s) && distance.high == limit)};
}

static fate fate_by_way_back(pair_search *s, int32_t query, int32_t train) {
    if (s->rules->mutual == CVP_MUTUAL_NONE)
        return (fate){true, false};
    const outlook *o = look_back(s, train);
    const candidate *own = as_nearest(s, o, query);
    if (!own)
        return (fate){false, true};
    fate found = fate_by_search(s, o, reportable(own));
    for (const candidate *c = o->contenders; c < o->contenders + o->count && !found.may_go; c++)
        found.may_go = c != own && may_be_nearest(s, o, c);
    return s->rules->mutual == CVP_MUTUAL_RATIO ? both(found, fate_by_ratio(s, o, own, reportable(own))) : found;
}

const char *why_no_match(pair_search *s, int32_t query, int32_t train, float distance) {
    const outlook ahead = look(s, &s->forward, query);
    const candidate *nearest = as_nearest(s, &ahead, train);
    const char *why = NULL;
    if (!nearest)
        why = "another train row comes first";
    else if (!fate_by_ratio(s, &ahead, nearest, (interval){(double)distance, (double)distance}).may_stay)
        why = "it fails the ratio test";
    else if (!fate_by_way_back(s, query, train).may_stay)
        why = "it fails the mutual check";
    free(ahead.contenders);
    return why;
}

/* What the tests make of a query that has this row as its nearest. */
static fate fate_with(pair_search *s, const outlook *ahead, int32_t query, const candidate *nearest) {
    const interval distance = reportable(nearest);
    const fate by_distance = both(fate_by_search(s, ahead, distance), fate_by_limit(s, distance));
    const fate forward = both(by_distance, fate_by_ratio(s, ahead, nearest, distance));
    return forward.may_stay ? both(forward, fate_by_way_back(s, query, nearest->row)) : forward;
}

int32_t needed_match(pair_search *s, int32_t query) {
    const outlook ahead = look(s, &s->forward, query);
    int32_t needed = ahead.count > 0 ? ahead.contenders[0].row : NO_ROW;
    for (const candidate *c = ahead.contenders; c < ahead.contenders + ahead.count && needed != NO_ROW; c++)
        if (may_be_nearest(s, &ahead, c) && fate_with(s, &ahead, query, c).may_go)
            needed = NO_ROW;
    free(ahead.contenders);
    return needed;
}

fate fate_of_query(pair_search *s, int32_t query) {
    const outlook ahead = look(s, &s->forward, query);
    fate any = {false, ahead.count == 0};
    for (const candidate *c = ahead.contenders; c < ahead.contenders + ahead.count; c++) {
        if (any.may_stay && any.may_go)
            break;
        if (must_precede(s, ahead.contenders, c))
            continue;
        const fate own = fate_with(s, &ahead, query, c);
        const bool is_news = own.may_stay > any.may_stay || own.may_go > any.may_go;
        if (is_news && may_be_nearest(s, &ahead, c))
            any = (fate){any.may_stay || own.may_stay, any.may_go || own.may_go};
    }
    free(ahead.contenders);
    return any;
}

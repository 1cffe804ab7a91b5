#include "harness/tracking/shifts.h"

#include <math.h>

#include "harness/base/median.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/spread.h"

/* The chance of any false shift to one side is this much, shared equally by the scopes. */
static const double FALSE_ALARM = 0.002;
static const double LEAST_SHIFT = 0.05;
static const double COMMON_SHARE = 0.25;      /* of the noise: what no number of cases averages out */
static const double TRIMMED_SHARE = 0.2;      /* on either side, so that a few changed cases make no shift */
static const double TRIMMING_PRICE = 1.15;    /* the deviation of such a mean, over that of a plain one */
static const double WIDEST_DIFFERENCE = 0.15; /* of a case between two runs of the history, as far as it counts */
static const double LEAST_FREEDOM = 10;       /* so that a short history does not blind the test */
static const double WIDEST_DEVIATION = 0.15;  /* a rougher case has no say, and takes no part */
enum { FEWEST_MEMBERS = 3 };

/* A group this many times smaller than the suite is measured against it, which cancels what all cases share. */
enum { SMALL_PART = 4 };

static const struct {
    const char *routine, *family;
} families[] = {
#include "families.inc"
};

typedef struct group {
    shift found;
    double *values, *variances;
    int64_t suite; /* the number of its backend's */
    bool is_shifted;
    int64_t place; /* in the list, or -1 */
    double moves[SPREAD_RUNS],
        movers[SPREAD_RUNS]; /* the sum of its cases' differences into each run, and their number */
} group;

typedef struct grouping {
    text_pool keys, routines; /* each with its backend */
    group *groups;
    int64_t (*of_routines)[SHIFT_SCOPES]; /* -1 where a routine has no known family */
    int64_t counts[SHIFT_SCOPES];
    text_pool *names;
} grouping;

static int64_t group_number(grouping *g, shift_scope scope, const char *name, const char *backend) {
    static const char *const kinds[] = {"the suite", "family ", "routine "};
    char *title = format_text("%s%s", kinds[scope], name);
    const int64_t known = g->keys.count, number = row_key_number(&g->keys, title, backend, "");
    if (number == known) {
        g->groups = grow(g->groups, known, sizeof(group));
        g->groups[number] = (group){.found = {scope, text_pool_keep(g->names, title), backend, 0, 0}, .place = -1};
        g->counts[scope]++;
    }
    free(title);
    return number;
}

static const int64_t *groups_of(grouping *g, const char *id, const char *backend) {
    char *routine = routine_of(id);
    const int64_t known = g->routines.count, number = row_key_number(&g->routines, routine, backend, "");
    if (number == known) {
        g->of_routines = grow(g->of_routines, known, sizeof *g->of_routines);
        int64_t *groups = g->of_routines[number];
        groups[SHIFT_SUITE] = group_number(g, SHIFT_SUITE, "", backend);
        groups[SHIFT_FAMILY] = -1;
        for (int32_t i = 0; i < CVP_COUNT(families); i++)
            if (strcmp(families[i].routine, routine) == 0)
                groups[SHIFT_FAMILY] = group_number(g, SHIFT_FAMILY, families[i].family, backend);
        groups[SHIFT_ROUTINE] = group_number(g, SHIFT_ROUTINE, routine, backend);
        for (shift_scope scope = 0; scope < SHIFT_SCOPES; scope++)
            if (groups[scope] >= 0)
                g->groups[groups[scope]].suite = groups[SHIFT_SUITE];
    }
    free(routine);
    return g->of_routines[number];
}

static void add_member(grouping *g, const shift_member *member) {
    const int64_t *numbers = groups_of(g, member->id, member->backend);
    for (shift_scope scope = 0; scope < SHIFT_SCOPES; scope++) {
        if (numbers[scope] < 0 || member->deviation > WIDEST_DEVIATION)
            continue;
        group *into = &g->groups[numbers[scope]];
        into->values = grow(into->values, into->found.cases, sizeof(double));
        into->variances = grow(into->variances, into->found.cases, sizeof(double));
        into->values[into->found.cases] = member->value;
        into->variances[into->found.cases++] = member->deviation * member->deviation;
    }
}

static void add_moves(grouping *g, const shift_request *request, const history_series *s) {
    const run_standing *standings = request->history->standings;
    const int32_t newest = standings[request->history->cards[s->card].last_run].place;
    const int64_t *numbers = groups_of(g, s->id, s->backend);
    for (const history_point *p = s->points + s->count - 1; p > s->points; p--) {
        const int32_t age = newest - standings[p->run].place;
        if (age >= SPREAD_RUNS)
            break;
        if (p->run >= request->end_run || standings[p->run].previous != p[-1].run)
            continue;
        const double move = fmin(fmax(log(p->ns / p[-1].ns), -WIDEST_DIFFERENCE), WIDEST_DIFFERENCE);
        for (shift_scope scope = 0; scope < SHIFT_SCOPES; scope++)
            if (numbers[scope] >= 0) {
                g->groups[numbers[scope]].moves[age] += move;
                g->groups[numbers[scope]].movers[age]++;
            }
    }
}

/* How far the group as a whole strays from run to run, at `critical` deviations; 0 if the history does not tell. */
static double usual_reach(const group *one, const group *base, double critical) {
    static const double ANY_LONG_TIME = 1e6;
    history_point levels[SPREAD_RUNS + 1] = {{0, ANY_LONG_TIME}};
    int32_t count = 1;
    for (int32_t age = 0; age < SPREAD_RUNS; age++)
        if (one->movers[age] > 0) {
            const double of_base = base ? base->moves[age] / base->movers[age] : 0;
            levels[count].ns = levels[count - 1].ns * exp(one->moves[age] / one->movers[age] - of_base);
            count++;
        }
    const spread s = spread_of(levels, count);
    return M_SQRT2 * s.deviation * student_from_normal(critical, fmax(s.freedom, LEAST_FREEDOM));
}

static double trimmed_mean(double *values, int64_t count) {
    sort_ascending(values, count);
    const int64_t cut = cvp_max((int64_t)(TRIMMED_SHARE * (double)count), 1);
    double sum = 0;
    for (int64_t i = cut; i < count - cut; i++)
        sum += values[i];
    return sum / (double)(count - 2 * cut);
}

/* Its suite must have been judged, unless it is that. */
static void judge_group(group *one, const group *all, double noise, int64_t rivals) {
    const int64_t count = one->found.cases;
    if (count < FEWEST_MEMBERS)
        return;
    const double value = trimmed_mean(one->values, count);
    one->found.ratio = exp(value);
    if (fabs(value) < log1p(LEAST_SHIFT))
        return;
    const double critical = normal_quantile(FALSE_ALARM / SHIFT_SCOPES / (double)rivals);
    const double of_cases = TRIMMING_PRICE * sqrt(trimmed_mean(one->variances, count) / (double)count);
    const double assumed_reach = critical * hypot(of_cases, M_SQRT2 * COMMON_SHARE * noise);
    const group *base = SMALL_PART * count <= all->found.cases ? all : NULL;
    const double own_part = base ? value - log(base->found.ratio) : value;
    one->is_shifted = own_part * value > 0 && fabs(own_part) > fmax(assumed_reach, usual_reach(one, base, critical));
}

/* A group is not named if a narrower one has all its cases, or if it only moved with the suite. */
static void drop_echoes(grouping *g) {
    for (int64_t routine = 0; routine < g->routines.count; routine++) {
        const int64_t *numbers = g->of_routines[routine];
        for (shift_scope wide = 0; wide < SHIFT_SCOPES; wide++)
            for (shift_scope narrow = wide + 1; narrow < SHIFT_SCOPES && numbers[wide] >= 0; narrow++)
                if (numbers[narrow] >= 0 && g->groups[numbers[narrow]].is_shifted &&
                    g->groups[numbers[narrow]].found.cases == g->groups[numbers[wide]].found.cases)
                    g->groups[numbers[wide]].is_shifted = false;
    }
    for (int64_t routine = 0; routine < g->routines.count; routine++) {
        const int64_t *numbers = g->of_routines[routine];
        const group *all = &g->groups[numbers[SHIFT_SUITE]];
        for (shift_scope narrow = SHIFT_FAMILY; narrow < SHIFT_SCOPES && all->is_shifted; narrow++)
            if (numbers[narrow] >= 0 &&
                fabs(log(g->groups[numbers[narrow]].found.ratio / all->found.ratio)) < log1p(LEAST_SHIFT))
                g->groups[numbers[narrow]].is_shifted = false;
    }
}

/* A case takes part if it moved at least half as far as its group. */
static void assign_member(grouping *g, shift_member *member) {
    const int64_t *numbers = groups_of(g, member->id, member->backend);
    for (shift_scope scope = 0; scope < SHIFT_SCOPES; scope++) {
        const group *one = numbers[scope] < 0 ? NULL : &g->groups[numbers[scope]];
        if (one && one->is_shifted && 2 * member->value / log(one->found.ratio) >= 1)
            member->shift = one->place;
    }
}

static void list_shifts(grouping *g, shift_list *list) {
    for (shift_scope scope = 0; scope < SHIFT_SCOPES; scope++)
        for (int64_t i = 0; i < g->keys.count; i++) {
            group *one = &g->groups[i];
            if (!one->is_shifted || one->found.scope != scope)
                continue;
            one->place = list->count;
            list->items = grow(list->items, list->count, sizeof(shift));
            list->items[list->count++] = one->found;
        }
}

shift_list find_shifts(shift_request request) {
    shift_list list = {0};
    grouping g = {.names = &list.names};
    for (int64_t i = 0; i < request.count; i++) {
        request.members[i].shift = -1;
        add_member(&g, &request.members[i]);
    }
    for (int64_t i = 0; request.history && i < request.history->series_count; i++)
        if (request.history->series[i].card == request.card)
            add_moves(&g, &request, &request.history->series[i]);
    for (int64_t i = 0; i < g.keys.count; i++)
        judge_group(&g.groups[i], &g.groups[g.groups[i].suite], request.noise, g.counts[g.groups[i].found.scope]);
    drop_echoes(&g);
    list_shifts(&g, &list);
    for (int64_t i = 0; i < request.count && list.count > 0; i++)
        if (request.members[i].deviation <= WIDEST_DEVIATION)
            assign_member(&g, &request.members[i]);
    for (int64_t i = 0; i < g.keys.count; i++) {
        free(g.groups[i].values);
        free(g.groups[i].variances);
    }
    free(g.groups);
    free(g.of_routines);
    text_pool_free(&g.routines);
    text_pool_free(&g.keys);
    return list;
}

short_text shift_text(const shift *s) {
    short_text text = {""};
    append_text(text.text, sizeof text.text, "%.100s is %.0f%% %s", s->name, 100 * fabs(s->ratio - 1),
                s->ratio > 1 ? "slower" : "faster");
    return text;
}

void shift_list_free(shift_list *list) {
    free(list->items);
    text_pool_free(&list->names);
    *list = (shift_list){0};
}

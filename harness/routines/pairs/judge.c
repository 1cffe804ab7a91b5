#include "harness/routines/pairs/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/routines/match/recipe.h"
#include "harness/routines/pairs/judge_query.h"
#include "harness/routines/pairs/operands.h"

enum { LEAST_SEARCHED_QUERIES = 4, ELEMENTS_PER_VISIT = 16, LEAST_PARALLEL_ELEMENTS = 1 << 22 };

/* Without the reference's answer, the search of a call goes through about so many elements in each direction. */
static const double SEARCHED_ELEMENTS = 0x1p25;

/* One pair's part of the outputs. */
typedef struct pair_answer {
    const pairs_outputs *outputs;
    int64_t first, listed, count; /* `listed` of the `count` matches fit, from row `first` on */
} pair_answer;

static const cvp_pair_match *match_at(const pair_answer *a, int64_t place) {
    return cvp_row(&a->outputs->matches, a->first + place);
}

static float distance_at(const pair_answer *a, int64_t place) {
    return *(const float *)cvp_row(&a->outputs->distance, a->first + place);
}

static pair_answer *answers_of(const pairs_outputs *outputs) {
    pair_answer *answers = allocate(outputs->counts.rows, sizeof *answers);
    for (int64_t pair = 0, first = 0; pair < outputs->counts.rows; pair++) {
        const int64_t count = *(const int32_t *)cvp_row(&outputs->counts, pair);
        answers[pair] = (pair_answer){outputs, first, cvp_max(cvp_min(count, outputs->matches.rows - first), 0), count};
        first += answers[pair].listed;
    }
    return answers;
}

static bool judge_form_of_pair(const pairs_inputs *inputs, int64_t pair, const pair_answer *a, finding *f) {
    const int64_t queries = inputs->images[inputs->pairs[pair].query].rows;
    const int64_t train_rows = inputs->images[inputs->pairs[pair].train].rows;
    if (a->count < 0 || a->count > (train_rows > 0 ? queries : 0))
        return finding_object(
            f, 1, 0, "pair %" PRId64 ": its count is %" PRId64 ", of %" PRId64 " queries and %" PRId64 " train rows",
            pair, a->count, queries, train_rows);
    for (int64_t place = 0, least_query = 0; place < a->listed; place++) {
        const cvp_pair_match *m = match_at(a, place);
        if (m->pair != pair || m->query < least_query || m->query >= queries || m->train < 0 || m->train >= train_rows)
            return finding_object(f, 1, 0,
                                  "matches: row %" PRId64 " is (%d, %d, %d), and must have pair %" PRId64
                                  ", a query from %" PRId64 " to %" PRId64 " and a train row below %" PRId64,
                                  a->first + place, m->pair, m->query, m->train, pair, least_query, queries - 1,
                                  train_rows);
        least_query = m->query + 1;
    }
    return true;
}

static bool judge_unfilled(const pairs_outputs *outputs, int64_t first, finding *f) {
    const pair_answer rest = {outputs, first, outputs->matches.rows - first, 0};
    for (int64_t place = 0; place < rest.listed; place++) {
        const cvp_pair_match *m = match_at(&rest, place);
        if (m->pair != -1 || m->query != -1 || m->train != -1 || distance_at(&rest, place) != INFINITY)
            return finding_object(f, 1, 0,
                                  "matches: row %" PRId64 " lies beyond the counts, and is (%d, %d, %d) at %.9g, not "
                                  "(-1, -1, -1) at inf",
                                  first + place, m->pair, m->query, m->train, (double)distance_at(&rest, place));
    }
    return true;
}

bool judge_pairs_form(const problem *p, const cvp_mat *got, finding *f) {
    pairs_inputs inputs = pairs_inputs_of(p);
    const pairs_outputs outputs = pairs_outputs_of(p, got);
    pair_answer *answers = answers_of(&outputs);
    bool right = true;
    int64_t filled = 0;
    for (int64_t pair = 0; right && pair < inputs.pair_count; pair++) {
        right = judge_form_of_pair(&inputs, pair, &answers[pair], f);
        filled += answers[pair].listed;
    }
    right = right && judge_unfilled(&outputs, filled, f);
    free(answers);
    pairs_inputs_free(&inputs);
    return right;
}

typedef struct pair_trial {
    pair_search search;
    const pair_answer *got, *expected; /* the second may be NULL */
    int64_t stride, phase;             /* without it, these pick the queries to search */
} pair_trial;

/* Every listed match, without a search. */
static bool judge_distances(const pair_trial *t, finding *f) {
    const pair_rules *rules = t->search.rules;
    const match_inputs *inputs = &t->search.forward.inputs;
    bool *is_taken = allocate(inputs->train_rows, sizeof *is_taken);
    for (int64_t place = 0; place < t->got->listed && !f->wrong; place++) {
        const cvp_pair_match *m = match_at(t->got, place);
        const float distance = distance_at(t->got, place);
        const pair_distance truth = candidate_at(inputs, m->query, 0, m->train).pair;
        if (judge_pair_distance(&truth, distance, m->query, 0, f) && !((double)distance <= rules->max_distance))
            finding_object(f, 1, 0, "query %d: matches train row %d, but %.9g is not within max_distance", m->query,
                           m->train, (double)distance);
        if (is_taken[m->train] && rules->mutual != CVP_MUTUAL_NONE)
            finding_object(f, 1, 0, "query %d: matches train row %d, but an earlier query does too", m->query,
                           m->train);
        is_taken[m->train] = true;
    }
    free(is_taken);
    return !f->wrong;
}

/* From this query on, a short capacity hides which ones match. */
static int64_t first_hidden_query(const pair_answer *a, int64_t queries) {
    if (a->listed == a->count)
        return queries;
    return a->listed > 0 ? match_at(a, a->listed - 1)->query + 1 : 0;
}

/* The train row that an answer gives the query. Queries are asked in order, and `place` follows them. */
static int32_t next_partner(const pair_answer *a, int32_t query, int64_t *place) {
    if (*place == a->listed || match_at(a, *place)->query != query)
        return NO_ROW;
    return match_at(a, (*place)++)->train;
}

static bool is_sampled(const pair_trial *t, int32_t query) {
    const int64_t last = t->search.forward.inputs.query.rows - 1;
    return query % t->stride == t->phase || query == 0 || query == last;
}

static bool judge_query(pair_trial *t, int32_t query, int32_t train, int64_t place, finding *f) {
    if (train == NO_ROW) {
        const int32_t needed = needed_match(&t->search, query);
        return needed == NO_ROW ||
               finding_object(f, 1, 0, "query %d: is left out, but matches train row %d", query, needed);
    }
    const char *why = why_no_match(&t->search, query, train, distance_at(t->got, place));
    return !why || finding_object(f, 1, 0, "query %d: matches train row %d, but %s", query, train, why);
}

static bool judge_shown_queries(pair_trial *t, finding *f) {
    const int64_t queries = t->search.forward.inputs.query.rows, end = first_hidden_query(t->got, queries);
    const int64_t expected_end = t->expected ? first_hidden_query(t->expected, queries) : 0;
    int64_t place = 0, expected_place = 0;
    for (int32_t query = 0; query < end; query++) {
        const int32_t train = next_partner(t->got, query, &place);
        const bool is_in_doubt =
            query < expected_end ? train != next_partner(t->expected, query, &expected_place) : is_sampled(t, query);
        if (is_in_doubt && !judge_query(t, query, train, place - 1, f))
            return false;
    }
    return true;
}

static bool judge_hidden_queries(pair_trial *t, finding *f) {
    const int64_t queries = t->search.forward.inputs.query.rows, first = first_hidden_query(t->got, queries);
    const int64_t hidden = t->got->count - t->got->listed;
    if (t->expected && first_hidden_query(t->expected, queries) == first &&
        t->expected->count - t->expected->listed == hidden)
        return true;
    int64_t least = 0, most = 0;
    for (int32_t query = (int32_t)first; query < queries; query++) {
        const fate found = is_sampled(t, query) ? fate_of_query(&t->search, query) : (fate){true, true};
        least += !found.may_go;
        most += found.may_stay;
    }
    return (hidden >= least && hidden <= most) ||
           finding_object(f, 1, 0, "its count is %" PRId64 ", and must be from %" PRId64 " to %" PRId64, t->got->count,
                          t->got->listed + least, t->got->listed + most);
}

typedef struct call_trial {
    pair_rules rules;
    pairs_inputs inputs;
    pair_answer *got, *expected;
    int64_t stride;
    uint64_t key;
} call_trial;

static void judge_pair(const call_trial *call, int64_t pair, finding *f) {
    const cvp_image_pair images = call->inputs.pairs[pair];
    const cvp_mat *queries = &call->inputs.images[images.query], *train = &call->inputs.images[images.train];
    if (queries->rows == 0 || train->rows == 0)
        return;
    pair_trial t = {.got = &call->got[pair], .expected = call->expected ? &call->expected[pair] : NULL};
    t.stride = cvp_max(cvp_min(call->stride, queries->rows / LEAST_SEARCHED_QUERIES), 1);
    t.phase = random_below(call->key, (uint64_t)pair, t.stride);
    pair_search_open(&t.search, &call->rules, queries, train);
    finding own = {0};
    if (!judge_distances(&t, &own) || !judge_shown_queries(&t, &own) || !judge_hidden_queries(&t, &own))
        finding_object(f, own.error, own.bound, "pair %" PRId64 " (images %d and %d), %s", pair, images.query,
                       images.train, own.detail);
    else
        finding_merge(f, &own);
    pair_search_close(&t.search);
}

static double elements_of(const pairs_inputs *inputs) {
    double elements = 0;
    for (const cvp_image_pair *pair = inputs->pairs; pair < inputs->pairs + inputs->pair_count; pair++) {
        const cvp_mat *queries = &inputs->images[pair->query], *train = &inputs->images[pair->train];
        elements += (double)queries->rows * (double)train->rows * (double)(train->cols + ELEMENTS_PER_VISIT);
    }
    return elements;
}

/* Each thread takes a run of pairs, and the runs are merged in order, so the first fault is the one reported. */
static void judge_all_pairs(const call_trial *call, bool is_large, finding *f) {
    enum { RUNS = 64 };
    finding *found = allocate(RUNS, sizeof *found);
#pragma omp parallel for schedule(dynamic) if (is_large)
    for (int64_t run = 0; run < RUNS; run++) {
        const int64_t end = call->inputs.pair_count * (run + 1) / RUNS;
        for (int64_t pair = call->inputs.pair_count * run / RUNS; pair < end && !found[run].wrong; pair++)
            judge_pair(call, pair, &found[run]);
    }
    for (int64_t run = 0; run < RUNS; run++)
        finding_merge(f, &found[run]);
    free(found);
}

void judge_pairs(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    if (!judge_pairs_form(p, got, f))
        return;
    const pairs_outputs got_lists = pairs_outputs_of(p, got), expected_lists = pairs_outputs_of(p, expected);
    call_trial call = {
        .rules = {.profile = p->profile,
                  .norm = match_norm_of(&p->c),
                  .mutual = (cvp_mutual)(CVP_MUTUAL_NONE + case_integer(&p->c, "mutual")),
                  .ratio = case_real(&p->c, "ratio"),
                  .max_distance = fmin(case_real(&p->c, "max_distance"), HUGE_VAL)}, /* NaN if left out */
        .inputs = pairs_inputs_of(p),
        .got = answers_of(&got_lists),
        .expected = expected ? answers_of(&expected_lists) : NULL,
        .key = random_key(case_data_key(&p->c), "sample")};
    const double elements = elements_of(&call.inputs);
    call.stride = expected ? 1 : (int64_t)ceil(elements / SEARCHED_ELEMENTS);
    judge_all_pairs(&call, elements >= LEAST_PARALLEL_ELEMENTS && call.inputs.pair_count > 1, f);
    free(call.got);
    free(call.expected);
    pairs_inputs_free(&call.inputs);
}

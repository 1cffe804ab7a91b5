#include "harness/routines/match/judges/neighbours.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/random.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/routines/match/judges/ranking.h"
#include "harness/routines/match/judges/recall.h"

enum { SEARCH_BUDGET = 1 << 25 /* elements */, LEAST_SEARCHED_QUERIES = 16 };

#define AT_QUERY "query %" PRId64 ": "
#define AT_SLOT "query %" PRId64 ", slot %" PRId64 ": "
#define ROW "row %d of image %d"
#define ROW_AND_RANGE ROW " (distance %.9g to %.9g, sum %.17g)"
#define ROW_AND_RANGE_OF(c) (c)->row, (c)->image, (double)(c)->pair.lowest, (double)(c)->pair.highest, (c)->pair.score

neighbour neighbour_at(const neighbour_lists *lists, int64_t query, int64_t slot) {
    const int32_t row = ((const int32_t *)cvp_row(&lists->index, query))[slot];
    const int32_t only_image = row == -1 ? -1 : 0;
    return (neighbour){cvp_is_given(&lists->image) ? ((const int32_t *)cvp_row(&lists->image, query))[slot]
                                                   : only_image,
                       row, ((const float *)cvp_row(&lists->distance, query))[slot]};
}

static bool is_radius(const neighbour_trial *trial) {
    return cvp_is_given(&trial->got->count);
}

static bool is_portable(const neighbour_trial *trial) {
    return trial->inputs->profile == PROFILE_PORTABLE;
}

/* Under `portable` the limit may be included, and NaN may be taken for a match. */
static bool may_be_within(const neighbour_trial *trial, float distance) {
    return is_portable(trial) ? !((double)distance > trial->limit) : (double)distance < trial->limit;
}

static int32_t count_at(const neighbour_lists *lists, int64_t query) {
    return *(const int32_t *)cvp_row(&lists->count, query);
}

static bool exists(const match_inputs *inputs, neighbour n) {
    return n.image >= 0 && n.image < inputs->image_count && n.row >= 0 && n.row < inputs->images[n.image].train.rows;
}

static bool judge_unfilled_slot(neighbour got, int64_t query, int64_t slot, finding *f) {
    if (got.image == -1 && got.distance == INFINITY)
        return true;
    return finding_object(f, 1, 0, AT_SLOT "an unfilled slot has image %d and distance %.9g, expected -1 and inf",
                          query, slot, got.image, (double)got.distance);
}

/* The last distance before the slot that is a number, or 0. */
static float distance_before(const neighbour_lists *lists, int64_t query, int64_t slot) {
    const float *distances = cvp_row(&lists->distance, query);
    while (slot > 0 && isnan(distances[slot - 1]))
        slot--;
    return slot > 0 ? distances[slot - 1] : 0;
}

/* Appends the slot to `list` if it is right, given the slots before it. */
static bool judge_filled_slot(const neighbour_trial *trial, int64_t query, int64_t slot, ranking *list, finding *f) {
    const neighbour got = neighbour_at(trial->got, query, slot);
    if (!exists(trial->inputs, got))
        return finding_object(f, 1, 0, AT_SLOT ROW " does not exist", query, slot, got.row, got.image);
    if (slot != list->size)
        return finding_object(f, 1, 0, AT_SLOT ROW " follows an unfilled slot", query, slot, got.row, got.image);
    if (is_masked(&trial->inputs->images[got.image], query, got.row))
        return finding_object(f, 1, 0, AT_SLOT ROW " is masked", query, slot, got.row, got.image);

    const candidate entry = candidate_at(trial->inputs, query, got.image, got.row);
    if (isnan(entry.pair.score) && !is_portable(trial))
        return finding_object(f, 1, 0, AT_SLOT ROW " is at distance NaN, so is no candidate", query, slot, got.row,
                              got.image);
    if (!judge_pair_distance(&entry.pair, got.distance, query, slot, f))
        return false;
    if (is_radius(trial) && !may_be_within(trial, got.distance))
        return finding_object(f, 1, 0, AT_SLOT "distance %.9g is not below the limit %.17g", query, slot,
                              (double)got.distance, trial->limit);

    const int64_t beaten = ranking_find_beaten(list, &entry);
    if (beaten >= 0)
        return finding_object(f, 1, 0, AT_SLOT ROW_AND_RANGE " must come before " ROW_AND_RANGE " of slot %" PRId64,
                              query, slot, ROW_AND_RANGE_OF(&entry), ROW_AND_RANGE_OF(&list->entries[beaten]), beaten);
    const float previous = distance_before(trial->got, query, slot);
    if (got.distance < previous)
        return finding_object(f, (double)(previous - got.distance), 0, AT_SLOT "distance falls from %.9g to %.9g",
                              query, slot, (double)previous, (double)got.distance);
    ranking_append(list, &entry);
    return true;
}

/* All that can be told from the listed rows alone. */
static bool judge_list(const neighbour_trial *trial, int64_t query, ranking *list, finding *f) {
    const int64_t slots = trial->got->index.cols;
    list->size = 0;
    for (int64_t slot = 0; slot < slots; slot++) {
        const neighbour got = neighbour_at(trial->got, query, slot);
        if (!(got.row == -1 ? judge_unfilled_slot(got, query, slot, f)
                            : judge_filled_slot(trial, query, slot, list, f)))
            return false;
    }
    const int64_t repeat = ranking_seal(list);
    if (repeat >= 0)
        return finding_object(f, 1, 0, AT_SLOT ROW " is repeated", query, repeat, list->entries[repeat].row,
                              list->entries[repeat].image);
    if (!is_radius(trial))
        return true;
    const int32_t count = count_at(trial->got, query);
    if (count > trial->inputs->train_rows)
        return finding_object(f, 1, 0, AT_QUERY "count is %d, with only %" PRId64 " train rows", query, count,
                              trial->inputs->train_rows);
    if (list->size != cvp_min(count, slots))
        return finding_object(f, 1, 0, AT_QUERY "count is %d, but %" PRId64 " of %" PRId64 " slots are filled", query,
                              count, list->size, slots);
    return true;
}

static bool must_match(const neighbour_trial *trial, const pair_distance *pair) {
    if (!is_radius(trial)) /* under `portable`, a pair at +inf ties with an unfilled slot */
        return is_portable(trial) ? isfinite(pair->score) && !pair->may_overflow : !isnan(pair->score);
    return !pair->may_overflow && (double)pair->highest < trial->limit;
}

static bool judge_rival(const neighbour_trial *trial, int64_t query, const ranking *list, const candidate *rival,
                        finding *f) {
    const int64_t beaten = ranking_find_beaten(list, rival);
    const bool has_room = list->size < trial->got->index.cols;
    if ((beaten < 0 && !(has_room && must_match(trial, &rival->pair))) || ranking_holds(list, rival->position))
        return true;
    if (beaten < 0)
        return finding_object(f, 1, 0, AT_SLOT "is unfilled, but " ROW_AND_RANGE " is missing", query, list->size,
                              ROW_AND_RANGE_OF(rival));
    return finding_object(f, 1, 0, AT_SLOT "holds " ROW_AND_RANGE ", but the better " ROW_AND_RANGE " is missing",
                          query, beaten, ROW_AND_RANGE_OF(&list->entries[beaten]), ROW_AND_RANGE_OF(rival));
}

static bool search_all_rows(const neighbour_trial *trial, int64_t query, const ranking *list, finding *f) {
    const match_inputs *inputs = trial->inputs;
    const bool any_may_survive = is_portable(trial) && is_radius(trial) && count_at(trial->got, query) > list->size;
    int64_t least = 0, most = 0;
    for (int32_t image = 0; image < inputs->image_count; image++) {
        for (int32_t row = 0; row < inputs->images[image].train.rows; row++) {
            if (is_masked(&inputs->images[image], query, row))
                continue;
            const candidate rival = candidate_at(inputs, query, image, row);
            if (!any_may_survive && !judge_rival(trial, query, list, &rival, f))
                return false;
            least += must_match(trial, &rival.pair);
            most += may_be_within(trial, rival.pair.lowest);
        }
    }
    if (!is_radius(trial))
        return true;
    const int32_t count = count_at(trial->got, query);
    if (count >= least && count <= most)
        return true;
    return finding_object(f, (double)(count < least ? least - count : count - most), 0,
                          AT_QUERY "count is %d, expected %" PRId64 " to %" PRId64, query, count, least, most);
}

/* The same rows, in any order, and the same count: then nothing is omitted unless the reference omits it too. */
static bool agrees_with_expected(const neighbour_trial *trial, int64_t query, const ranking *list) {
    if (is_radius(trial) && count_at(trial->got, query) != count_at(trial->expected, query))
        return false;
    for (int64_t slot = 0; slot < trial->got->index.cols; slot++) {
        const neighbour expected = neighbour_at(trial->expected, query, slot);
        if (slot >= list->size)
            return expected.row == -1;
        if (!exists(trial->inputs, expected) ||
            !ranking_holds(list, trial->inputs->images[expected.image].first_position + expected.row))
            return false;
    }
    return true;
}

/* One query in each run of this many is searched. */
static int64_t sample_stride(const match_inputs *inputs) {
    const int64_t affordable = SEARCH_BUDGET / cvp_max(inputs->train_rows * inputs->query.cols, 1);
    return cvp_max(inputs->query.rows / cvp_max(affordable, LEAST_SEARCHED_QUERIES), 1);
}

static bool is_sampled(const neighbour_trial *trial, int64_t query) {
    const int64_t stride = sample_stride(trial->inputs);
    return query == 0 || query == trial->inputs->query.rows - 1 ||
           query % stride == random_below(trial->sample_key, (uint64_t)(query / stride), stride);
}

static void note_recall(const neighbour_trial *trial, int64_t query, const ranking *list, bool was_searched,
                        inexactness *seen) {
    if (was_searched) {
        count_recall(trial->inputs, query, list, trial->got->index.cols, is_radius(trial) ? trial->limit : (double)NAN,
                     seen);
    } else if (trial->expected) { /* it has the reference's rows */
        seen->found += list->size;
        seen->wanted += list->size;
    }
}

static void judge_queries(const void *context, int64_t begin, int64_t end, finding *f) {
    const neighbour_trial *trial = context;
    ranking list = ranking_create(trial->inputs, trial->got->index.cols);
    for (int64_t query = begin; query < end && judge_list(trial, query, &list, f); query++) {
        const bool search = trial->expected ? !agrees_with_expected(trial, query, &list) : is_sampled(trial, query);
        if (search && !search_all_rows(trial, query, &list, f))
            break;
        if (tolerance_share() > 0)
            note_recall(trial, query, &list, search, &f->inexact);
    }
    ranking_free(&list);
}

void judge_neighbours(const neighbour_trial *trial, finding *f) {
    const match_inputs *inputs = trial->inputs;
    const int64_t rows_per_query = 1 + trial->got->index.cols + (trial->expected ? 0 : inputs->train_rows);
    const double steps = (double)inputs->query.rows * (double)rows_per_query * (double)inputs->query.cols;
    judge_in_parts(judge_queries, trial, inputs->query.rows, steps, f);
}

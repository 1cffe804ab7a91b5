#include "faults/host/match/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"

double exact_score(row_pair pair) {
    const uint64_t width = (UINT64_C(1) << 8 * cvp_type_size(pair.type)) - 1;
    double sum = 0;
    for (int64_t i = 0; i < pair.length; i++) {
        const double difference = pair.query[i] - pair.train[i];
        if (pair.norm == CVP_NORM_HAMMING)
            sum += __builtin_popcountll((uint64_t)((int64_t)pair.query[i] ^ (int64_t)pair.train[i]) & width);
        else
            sum += pair.norm == CVP_NORM_L1 ? fabs(difference) : difference * difference;
    }
    return sum;
}

double expanded_score(row_pair pair) {
    float norms = 0, product = 0;
    for (int64_t i = 0; i < pair.length; i++) {
        const float q = (float)pair.query[i], t = (float)pair.train[i];
        norms += q * q + t * t;
        product += q * t;
    }
    return isfinite(norms) ? fmax((double)(norms - 2 * product), 0) : exact_score(pair);
}

bool is_f32_l2(const planted *p) {
    const cvp_match_call call = match_call_of(p);
    return call.query.type == CVP_F32 && call.norm == CVP_NORM_L2;
}

bool is_f16(const planted *p) {
    return match_call_of(p).query.type == CVP_F16;
}

cvp_match_call match_call_of(const planted *p) {
    cvp_match_call call = {0};
    if (strcmp(p->call->routine, "match") == 0)
        cvp_validate_match(p->args, CVP_HOST, &call);
    else if (strcmp(p->call->routine, "knn") == 0)
        cvp_validate_knn(p->args, CVP_HOST, &call);
    else if (strcmp(p->call->routine, "radius") == 0)
        cvp_validate_radius(p->args, CVP_HOST, &call);
    else
        cvp_validate_distances(p->args, CVP_HOST, &call);
    return call;
}

static float distance_of(const cvp_match_call *call, double score) {
    return (float)(call->norm == CVP_NORM_L2 ? sqrt(score) : score);
}

static int nearest_first(const void *first, const void *second, void *later_wins_ties) {
    const found_row *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    const int order = a->image != b->image ? a->image - b->image : a->row - b->row;
    return *(const bool *)later_wins_ties ? -order : order;
}

/* Lists a query's candidates, or writes its row of all distances. `widened` has room for two descriptors. */
static int64_t score_rows(const cvp_match_call *call, const flawed_search *search, int64_t query, double *widened,
                          found_row *rows) {
    const cvp_traits *traits = cvp_traits_of(call->query.type);
    const int64_t length = call->query.cols;
    const row_pair pair = {widened, widened + length, length, call->query.type, call->norm};
    traits->load(cvp_row(&call->query, query), length, widened);
    int64_t count = 0;
    for (int32_t image = 0; image < cvp_image_count(call); image++) {
        const cvp_mat *train = cvp_image_train(call, image), *mask = cvp_image_mask(call, image);
        for (int32_t row = 0; row < train->rows; row++) {
            traits->load(cvp_row(train, row), length, widened + length);
            const bool allowed = !mask || ((const uint8_t *)cvp_row(mask, query))[row];
            const double score = !allowed ? HUGE_VAL : search->score ? search->score(pair) : exact_score(pair);
            if (call->goal == CVP_GOAL_ALL)
                ((float *)cvp_row(&call->distance, query))[count++] = distance_of(call, score);
            else if (allowed && !isnan(score) &&
                     (call->goal != CVP_GOAL_WITHIN || (double)distance_of(call, score) < call->limit))
                rows[count++] = (found_row){score, search->rough ? search->rough(pair) : 0, image, row};
        }
    }
    return count;
}

static void write_list(const cvp_match_call *call, int64_t query, const found_row *rows, int64_t count) {
    for (int64_t slot = 0; slot < call->slots; slot++) {
        const found_row found = slot < count ? rows[slot] : (found_row){HUGE_VAL, 0, -1, -1};
        ((int32_t *)cvp_row(&call->index, query))[slot] = found.row;
        ((float *)cvp_row(&call->distance, query))[slot] = distance_of(call, found.score);
        if (cvp_is_given(&call->image))
            ((int32_t *)cvp_row(&call->image, query))[slot] = found.image;
    }
}

cvp_status run_search(planted *p, flawed_search search) {
    const cvp_match_call call = match_call_of(p);
    double *widened = scratch(p, 2 * call.query.cols * (int64_t)sizeof *widened);
    found_row *rows = scratch(p, call.train_rows * (int64_t)sizeof *rows);
    for (int64_t query = 0; query < call.query.rows; query++) {
        const int64_t count = score_rows(&call, &search, query, widened, rows);
        if (call.goal == CVP_GOAL_ALL)
            continue;
        const int64_t kept = search.keep ? search.keep(&call, rows, count) : count;
        qsort_r(rows, (size_t)kept, sizeof *rows, nearest_first, &search.later_wins_ties);
        write_list(&call, query, rows, kept);
        if (call.goal == CVP_GOAL_WITHIN)
            *(int32_t *)cvp_row(&call.count, query) = (int32_t)count;
    }
    return cvp_ok();
}

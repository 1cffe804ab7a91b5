/* The reference for match_pairs: knn in each direction, and then the tests. */
#include <math.h>
#include <stdlib.h>

#include "core/contracts/pairs.h"

/* The two nearest rows of another image, for each row of one. */
typedef struct nearest_two {
    int32_t row[2];
    float distance[2];
} nearest_two;

typedef struct matching {
    const cvp_pairs_call *call;
    nearest_two *forward, *backward;
    int64_t total; /* of the pairs so far */
} matching;

static cvp_status search(cvp_norm norm, const cvp_mat *from, const cvp_mat *among, nearest_two *found) {
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.norm = norm;
    knn.query = *from;
    knn.train = *among;
    knn.index = cvp_mat_view(found->row, from->rows, 2, 1, CVP_S32, CVP_HOST);
    knn.distance = cvp_mat_view(found->distance, from->rows, 2, 1, CVP_F32, CVP_HOST);
    knn.index.pitch = knn.distance.pitch = sizeof *found;
    return cvp_ref_knn(&knn);
}

static bool passes_ratio(const nearest_two *found, double ratio) {
    return ratio >= 1 || (found->row[1] >= 0 && (double)found->distance[0] < ratio * (double)found->distance[1]);
}

static bool is_match(const matching *m, int32_t query) {
    const cvp_match_pairs_args *args = &m->call->args;
    const nearest_two *ahead = &m->forward[query];
    if (ahead->row[0] < 0 || (double)ahead->distance[0] > args->max_distance || !passes_ratio(ahead, args->ratio))
        return false;
    if (args->mutual == CVP_MUTUAL_NONE)
        return true;
    const nearest_two *back = &m->backward[ahead->row[0]];
    return back->row[0] == query && (args->mutual == CVP_MUTUAL_NEAREST || passes_ratio(back, args->ratio));
}

static void write_match(const cvp_match_pairs_args *args, int64_t row, cvp_pair_match match, float distance) {
    *(cvp_pair_match *)cvp_row(&args->matches, row) = match;
    *(float *)cvp_row(&args->distance, row) = distance;
}

static cvp_status match_pair(matching *m, int32_t pair) {
    const cvp_match_pairs_args *args = &m->call->args;
    const cvp_image_pair images = cvp_pair_at(m->call, pair);
    const cvp_mat *queries = &args->descriptors.items[images.query], *train = &args->descriptors.items[images.train];
    int32_t *count = cvp_row(&args->counts, pair);
    *count = 0;
    if (cvp_is_empty(queries) || cvp_is_empty(train))
        return cvp_ok();
    CVP_TRY(search(args->norm, queries, train, m->forward));
    if (args->mutual != CVP_MUTUAL_NONE)
        CVP_TRY(search(args->norm, train, queries, m->backward));

    for (int32_t query = 0; query < queries->rows; query++) {
        if (!is_match(m, query))
            continue;
        const nearest_two *found = &m->forward[query];
        if (m->total < args->matches.rows)
            write_match(args, m->total, (cvp_pair_match){pair, query, found->row[0]}, found->distance[0]);
        m->total++;
        ++*count;
    }
    return cvp_ok();
}

cvp_status cvp_ref_match_pairs(const cvp_match_pairs_args *args) {
    cvp_pairs_call call;
    CVP_TRY(cvp_validate_match_pairs(args, CVP_HOST, &call));
    int64_t most_rows = 1;
    for (int64_t i = 0; i < call.args.descriptors.count; i++)
        most_rows = cvp_max(most_rows, call.args.descriptors.items[i].rows);
    nearest_two *lists = calloc(2 * (size_t)most_rows, sizeof *lists);
    if (!lists)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the nearest rows");

    matching m = {&call, lists, lists + most_rows, 0};
    cvp_status status = cvp_ok();
    for (int32_t pair = 0; pair < call.pair_count && status.code == CVP_OK; pair++)
        status = match_pair(&m, pair);
    free(lists);
    for (int64_t row = m.total; row < call.args.matches.rows; row++)
        write_match(&call.args, row, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return status;
}

#include "faults/host/match/pair_search.h"

#include "faults/host/mishaps.h"

static neighbours room_for(planted *p, int64_t rows) {
    return (neighbours){scratch_matrix(p, rows, KEPT, 1, CVP_S32).data, scratch_matrix(p, rows, KEPT, 1, CVP_F32).data};
}

void find_neighbours(const pair_search *s, cvp_mat from, cvp_mat among, neighbours found) {
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.norm = s->call->args.norm, knn.k = KEPT, knn.query = from, knn.train = among;
    knn.index = cvp_mat_view(found.row, from.rows, KEPT, 1, CVP_S32, CVP_HOST);
    knn.distance = cvp_mat_view(found.distance, from.rows, KEPT, 1, CVP_F32, CVP_HOST);
    cvp_ref_knn(&knn);
}

static bool stands_out(neighbours found, int64_t of, double ratio) {
    const float *distance = found.distance[of];
    return ratio >= 1 || (found.row[of][1] >= 0 && (double)distance[0] < ratio * (double)distance[1]);
}

static bool is_match(const pair_search *s, int64_t query) {
    const cvp_match_pairs_args *args = &s->call->args;
    const int32_t train = s->forward.row[query][0];
    if (train < 0 || (double)s->forward.distance[query][0] > args->max_distance ||
        !stands_out(s->forward, query, s->ratio))
        return false;
    if (args->mutual == CVP_MUTUAL_NONE)
        return true;
    return s->backward.row[train][0] == query &&
           (args->mutual == CVP_MUTUAL_NEAREST || stands_out(s->backward, train, s->ratio));
}

static void write_match(const cvp_match_pairs_args *args, int64_t slot, cvp_pair_match match, float distance) {
    if (slot >= args->matches.rows)
        return;
    memcpy(cvp_row(&args->matches, slot), &match, sizeof match);
    memcpy(cvp_row(&args->distance, slot), &distance, sizeof distance);
}

/* Writes the matches from `slot` on, and returns how many there are. */
static int64_t match_pair(pair_search *s, search_step late, int64_t slot) {
    if (cvp_is_empty(&s->query) || cvp_is_empty(&s->train))
        return 0;
    find_neighbours(s, s->query, s->train, s->forward);
    if (s->call->args.mutual != CVP_MUTUAL_NONE)
        find_neighbours(s, s->train, s->query, s->backward);
    if (late)
        late(s);
    int64_t count = 0;
    for (int32_t query = 0; query < s->query.rows; query++)
        if (is_match(s, query))
            write_match(&s->call->args, slot + count++, (cvp_pair_match){s->pair, query, s->forward.row[query][0]},
                        s->forward.distance[query][0]);
    return count;
}

cvp_status match_with(planted *p, search_step early, search_step late) {
    cvp_pairs_call call;
    CVP_TRY(cvp_validate_match_pairs(p->args, CVP_HOST, &call));
    const cvp_match_pairs_args *args = &call.args;
    int64_t most_rows = 1, total = 0;
    for (int64_t i = 0; i < args->descriptors.count; i++)
        most_rows = cvp_max(most_rows, args->descriptors.items[i].rows);
    pair_search s = {.call = &call,
                     .forward = room_for(p, most_rows),
                     .backward = room_for(p, most_rows),
                     .spare = room_for(p, most_rows)};
    for (; s.pair < call.pair_count; s.pair++) {
        const cvp_image_pair images = cvp_pair_at(&call, s.pair);
        s.query = args->descriptors.items[images.query];
        s.train = args->descriptors.items[images.train];
        s.ratio = args->ratio;
        if (early)
            early(&s);
        const int64_t count = match_pair(&s, late, total);
        set_value(&args->counts, s.pair, 0, (double)count);
        total += count;
    }
    for (; total < args->matches.rows; total++)
        write_match(args, total, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return cvp_ok();
}

/* Counts the operations of a matcher call, by following each kernel's loops. The crossovers between families run
 * diagonally through five parameters, which a table's rules follow badly, so those only correct these estimates. */
#include "gpu/match/counting.h"

static bool has_long_lists(job_size job) {
    return job.sorted > CVP_SHORT_LIST;
}

/* A long list takes the hits among a warp's width of candidates in one merge. Sorted runs bring their hits together. */
static void long_lists(kernel k, job_size job, double lists, double candidates, double sorted_runs) {
    const double hits = fmin(job.keep, candidates) * (1 + replacements(candidates, job.keep));
    const double batches = pieces(candidates, WARP_LANES), steps = job.keep / WARP_LANES;
    const double merges = sorted_runs > 0 ? hits / WARP_LANES + sorted_runs
                                          : fmin(batches, job.keep) * (1 + replacements(batches, job.keep));
    const double moves = fmax(merges - steps / 2, 0) * steps;
    count(k, CVP_OP_long_merge, lists * merges);
    count(k, CVP_OP_long_search, lists * merges * log2(job.keep));
    count(k, job.has_wide_scores ? CVP_OP_long_wide_move : CVP_OP_long_move, lists * moves);
    count(k, CVP_OP_long_hit, lists * hits);
}

void cvp_count_packing(job_size job, bool needs_whole_vectors, cvp_terms *terms) {
    if (job.problem.converts || (needs_whole_vectors && job.problem.row_bytes % CVP_VECTOR_BYTES != 0)) {
        count_serial(terms, CVP_OP_pack_start, 1);
        count_serial(terms, CVP_OP_pack_byte, (job.queries + job.rows) * job.bytes / job.multiprocessors);
    }
}

void cvp_count_selection(job_size job, double slices, cvp_terms *terms) {
    enum { BATCH = 256 };
    const kernel k = {terms, CVP_PASS_SECOND, 1, job.queries / job.multiprocessors / SCHEDULERS};
    const double candidates = slices > 0 ? slices * job.keep : job.rows;
    count_serial(terms, CVP_OP_select_start, 1);
    count(k, CVP_OP_select_batch, fmax(pieces(candidates, BATCH), 1));
    count(k, CVP_OP_select_match, job.matched);
    further_slots(k, job, 1);
    if (has_long_lists(job)) {
        long_lists(k, job, 1, candidates, slices);
    } else {
        const double later = job.sorted * replacements(candidates, BATCH);
        count(k, CVP_OP_select_fill, job.sorted);
        count(k, CVP_OP_select_insertion, later);
        count(k, CVP_OP_select_wide_insertion, job.has_wide_scores * (job.sorted + later));
    }
}

static void classic(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { SHORTEST_CACHED = 64, LONGEST_CACHED = 256, MOST_THREADS = 2048, MOST_HEAVY_THREADS = 1536 };
    enum { WIDE_LOADS_IN_FLIGHT = 4, BYTES_IN_FLIGHT = 1024 };
    const double length = (double)job.problem.length, threads = shape->lanes * shape->rows;
    const bool is_cached = length <= LONGEST_CACHED;
    const double padded = is_cached ? fmax(power_of_two_above(length), SHORTEST_CACHED) : length;
    const double steps = pieces(job.rows, shape->rows), blocks = pieces(job.queries, job.multiprocessors);
    const double step_loads = pieces(padded, shape->lanes), loads = steps * step_loads;
    /* Sums in 64-bit integers leave too few registers to have all loads in flight. */
    const bool has_long_sums = job.problem.metric == CVP_L2_U16 || job.problem.metric == CVP_L1_S32;
    const bool queues_loads = has_long_sums && is_cached && step_loads > WIDE_LOADS_IN_FLIGHT && length != padded;
    const double resident_threads = is_cached && !job.has_wide_scores ? MOST_THREADS : MOST_HEAVY_THREADS;
    const double waves = fmax(blocks * threads / resident_threads, 1);
    const kernel k = {terms, CVP_PASS_MAIN, waves, blocks * threads / WARP_LANES / SCHEDULERS};
    count(k, CVP_OP_classic_warp, 1);
    count(k, CVP_OP_classic_step, steps);
    count(k, CVP_OP_classic_lane_sum, steps * log2(shape->lanes));
    count(k, is_cached ? CVP_OP_classic_cached_load : CVP_OP_classic_uncached_load, loads);
    count(k, CVP_OP_classic_long_square, (!is_cached && job.problem.metric == CVP_L2_U16) * loads);
    count(k, CVP_OP_classic_query_load, !is_cached * step_loads);
    count(k, CVP_OP_classic_wide_step, job.has_wide_scores * steps);
    count(k, CVP_OP_classic_wide_load, job.has_wide_scores * loads);
    count(k, CVP_OP_classic_queued_load, queues_loads * steps * pieces(length, shape->lanes));
    count(k, CVP_OP_classic_final_ranking, job.problem.nearest_two * job.keep);
    count(k, CVP_OP_classic_distance, !job.problem.ranks * steps);
    /* A last wave that is partly filled still takes a whole wave's latency. */
    count_apart(k, CVP_OP_classic_last_wave_step, (ceil(waves) - waves) * steps, 0);
    count_apart(k, CVP_OP_classic_last_wave_load, (ceil(waves) - waves) * loads * (!is_cached || queues_loads), 0);
    /* The first wave waits for memory, unless packing has just brought the rows into the cache. */
    if (!job.problem.converts) {
        count_apart(k, CVP_OP_classic_first_miss, steps * fmin(shape->rows * job.bytes / BYTES_IN_FLIGHT, 1), 0);
        count_apart(k, CVP_OP_classic_missed_byte, !is_cached * steps * job.bytes, 0);
        count_apart(k, CVP_OP_classic_queued_miss, queues_loads * steps * job.bytes / shape->lanes, 0);
    }
}

static void in_place(job_size job, cvp_terms *terms) {
    enum { RESIDENT_WARPS = 64, LINE_BYTES = 128 };
    const double warps = job.queries * job.rows / job.multiprocessors;
    const kernel k = {terms, CVP_PASS_MAIN, fmax(warps / RESIDENT_WARPS, 1), warps / SCHEDULERS};
    const double steps = pieces((double)job.problem.length, WARP_LANES);
    count(k, CVP_OP_pair_warp, 1);
    count(k, job.has_wide_scores ? CVP_OP_pair_wide_step : CVP_OP_pair_step, steps);
    count(k, CVP_OP_pair_line, pieces(job.bytes, LINE_BYTES));
    count(k, CVP_OP_pair_distance, !job.problem.ranks);
    count_apart(k, CVP_OP_pair_first_miss, steps, 0);
    /* Only the first warp to read a train row waits for memory. */
    count(k, CVP_OP_pair_missed_line, pieces(job.bytes, LINE_BYTES) / fmax(job.queries, 1));
}

/* Classic and in-place. Batches of queries follow each other, however little of the device one fills. */
static void in_batches(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    const bool stores_scores = cvp_stores_scores(shape, job.problem);
    const double queries = job.queries;
    if (shape->family == CVP_FAMILY_CLASSIC)
        cvp_count_packing(job, false, terms);
    const int32_t first = terms->count;
    if (stores_scores)
        job.queries = (double)cvp_scored_at_once(job.problem);
    if (shape->family == CVP_FAMILY_CLASSIC)
        classic(shape, job, terms);
    else
        in_place(job, terms);
    if (stores_scores)
        cvp_count_selection(job, 0, terms);
    for (int32_t i = first; i < terms->count && job.queries < queries; i++)
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
            terms->items[i].count[limit] *= queries / job.queries;
}

/* Warps take the schedulers in turn, also those without queries. Sweeps suggest that a block which spans all
 * schedulers starts one further than the block before. */
static double busiest_scheduler(double blocks, double block_warps, double busy_warps) {
    if (block_warps < SCHEDULERS)
        return pieces(blocks * block_warps, SCHEDULERS);
    const double rounds = floor(blocks / SCHEDULERS), rest = blocks - rounds * SCHEDULERS;
    const double on_each = floor(busy_warps / SCHEDULERS), others = busy_warps - on_each * SCHEDULERS;
    return rounds * busy_warps + rest * on_each + fmin(rest, others);
}

division cvp_divide_slices(job_size job, cvp_tensor_grid grid, double slices, double warp_queries, cvp_terms *terms) {
    const double block_queries = (double)grid.block_queries, all_blocks = pieces(job.queries, block_queries) * slices;
    const double blocks = pieces(all_blocks, job.multiprocessors);
    const double warps = pieces(fmin(job.queries, block_queries), warp_queries);
    const double tiles = fmax(pieces(pieces(job.rows, CVP_TILE_ROWS), slices), 1);
    const double load = busiest_scheduler(blocks, block_queries / warp_queries, warps);
    const kernel k = {terms, CVP_PASS_MAIN, pieces(all_blocks, (double)grid.resident_blocks), load};
    return (division){k, tiles, fmin(tiles * CVP_TILE_ROWS, job.rows), blocks};
}

static void tiled(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { RESIDENT_QUERIES = 128, RESIDENT_SHARED_BYTES = 227 << 10 };
    /* A warp's sums over one vector of a tile. */
    static const cvp_operation vectors[] = {[CVP_L1_U8] = CVP_OP_vector_l1_u8,    [CVP_L2_U8] = CVP_OP_vector_l2_u8,
                                            [CVP_L1_U16] = CVP_OP_vector_l1_u16,  [CVP_L2_U16] = CVP_OP_vector_l2_u16,
                                            [CVP_L1_S32] = CVP_OP_vector_l1_s32,  [CVP_L2_S32] = CVP_OP_vector_l2_s32,
                                            [CVP_L1_F32] = CVP_OP_vector_l1_f32,  [CVP_L2_F32] = CVP_OP_vector_l2_f32,
                                            [CVP_HAMMING] = CVP_OP_vector_hamming};
    const int64_t resident =
        cvp_min(RESIDENT_QUERIES / shape->queries, RESIDENT_SHARED_BYTES / cvp_match_shared_bytes(shape));
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors * resident};
    const double slices = cvp_tiled_slices(shape, job.problem, job.problem.keep, grid.resident_blocks);
    const division d = cvp_divide_slices(job, grid, slices, CVP_WARP_QUERIES, terms);
    const double lists = fmin(job.queries, CVP_WARP_QUERIES), steps = d.tiles * pieces(job.bytes, shape->depth);
    const double block_warps = (double)shape->queries / CVP_WARP_QUERIES;
    const double fetches = steps * shape->depth * fmin(job.rows, CVP_TILE_ROWS) / block_warps;
    cvp_count_packing(job, true, terms);
    if (job.problem.train_rows % CVP_TILE_ROWS != 0)
        count_apart(d.k, CVP_OP_tiled_last_tile, d.k.waves, d.k.load / slices);
    count(d.k, CVP_OP_tiled_warp, 1);
    count(d.k, CVP_OP_tiled_tile, d.tiles);
    count(d.k, CVP_OP_tiled_wide_tile, job.has_wide_scores * d.tiles);
    count(d.k, CVP_OP_tiled_step, steps);
    count_apart(d.k, CVP_OP_tiled_fetch, fetches * d.k.waves, fetches * d.blocks * block_warps / SCHEDULERS);
    count(d.k, vectors[job.problem.metric], d.tiles * pieces(job.bytes, CVP_VECTOR_BYTES));
    count_apart(d.k, CVP_OP_tiled_train_byte, 0, job.rows * job.bytes / job.multiprocessors);
    count(d.k, CVP_OP_tiled_list, job.problem.ranks * lists);
    count(d.k, CVP_OP_tiled_wide_list, job.has_wide_scores * lists);
    if (has_long_lists(job)) {
        long_lists(d.k, job, lists, d.rows, 0);
    } else {
        const double first = lists * job.sorted, later = first * replacements(d.tiles, 1);
        count(d.k, CVP_OP_tiled_fill, first);
        count(d.k, CVP_OP_tiled_insertion, later);
        count(d.k, CVP_OP_tiled_wide_insertion, job.has_wide_scores * (first + later));
    }
    further_slots(d.k, job, lists);
    count(d.k, CVP_OP_tiled_match, lists * job.matched / slices);
    count(d.k, CVP_OP_tiled_distance, !job.problem.ranks * lists * pieces(d.rows, WARP_LANES));
    if (slices > 1 && job.problem.ranks)
        cvp_count_selection(job, slices, terms);
}

void cvp_count_match(const cvp_match_shape *shape, cvp_match_problem problem, int32_t multiprocessors,
                     cvp_terms *terms) {
    const double keep = (double)problem.keep;
    const job_size job = {.problem = problem,
                          .queries = (double)problem.queries,
                          .rows = (double)problem.train_rows,
                          .bytes = (double)problem.row_bytes,
                          .keep = keep,
                          .multiprocessors = multiprocessors,
                          .sorted = problem.counts ? 0 : keep,
                          .matched = problem.counts ? keep : 0,
                          .has_wide_scores = cvp_score_bytes(problem.metric) == 8};
    terms->count = 0;
    count_serial(terms, CVP_OP_call_start, 1);
    if (shape->family == CVP_FAMILY_CLASSIC || shape->family == CVP_FAMILY_IN_PLACE)
        in_batches(shape, job, terms);
    else if (shape->family == CVP_FAMILY_TILED)
        tiled(shape, job, terms);
    else
        cvp_count_products(shape, job, terms);
}

/* Counts the operations of a matcher call, by following each kernel's loops. Every number here is a size in a kernel;
 * what an operation costs is in the card's dispatch table. The crossovers between families run diagonally through five
 * parameters, which a table's rules follow badly, so those only correct these estimates. */
#include <math.h>

#include "gpu/match/variants.h"

static const double WARP_LANES = 32, SCHEDULERS = 4, PRODUCT_BYTES = 32;

/* The problem in the terms that the counts use. */
typedef struct job_size {
    cvp_match_problem problem;
    double queries, rows, bytes, keep, multiprocessors;
    double sorted, matched; /* `keep` for the nearest, or for a radius, which turns most rows away; else 0 */
    bool has_wide_scores;   /* 64 bits */
} job_size;

/* A kernel, whose operations are counted for one warp. */
typedef struct kernel {
    cvp_terms *terms;
    cvp_pass pass;
    double waves; /* rounds of warps that follow each other */
    double load;  /* warps per scheduler, on the busiest multiprocessor */
} kernel;

static void count_apart(kernel k, cvp_operation operation, double in_chain, double issued) {
    if (in_chain > 0 || issued > 0)
        k.terms->items[k.terms->count++] = (cvp_term){k.pass, operation, {in_chain, issued}};
}

static void count(kernel k, cvp_operation operation, double times) {
    count_apart(k, operation, times * k.waves, times * k.load);
}

/* What no other work hides. */
static void count_serial(cvp_terms *terms, cvp_operation operation, double times) {
    count((kernel){terms, CVP_PASS_LAUNCH, 1, 0}, operation, times);
}

static double pieces(double whole, double piece) {
    return ceil(whole / piece);
}

static double power_of_two_above(double number) {
    return exp2(ceil(log2(number)));
}

/* Of random candidates that come in batches, how often a place in a full list changes hands. */
static double replacements(double candidates, double batch) {
    return log(fmax(candidates / batch, 1));
}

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

/* Those past a warp's width, which are written even if no row fills them. */
static void further_slots(kernel k, job_size job, double lists) {
    count(k, CVP_OP_further_slots, lists * (pieces((double)job.problem.slots, WARP_LANES) - 1));
}

static void packing(job_size job, bool needs_whole_vectors, cvp_terms *terms) {
    if (job.problem.converts || (needs_whole_vectors && job.problem.row_bytes % CVP_VECTOR_BYTES != 0)) {
        count_serial(terms, CVP_OP_pack_start, 1);
        count_serial(terms, CVP_OP_pack_byte, (job.queries + job.rows) * job.bytes / job.multiprocessors);
    }
}

/* The second pass: a warp per query ranks the lists of so many slices, or with 0 the scores of all rows. */
static void selection(job_size job, double slices, cvp_terms *terms) {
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
    packing(job, false, terms);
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
    if (job.problem.ranks && !job.problem.nearest_two)
        selection(job, 0, terms);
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

/* How a sliced kernel's work falls on the device. */
typedef struct division {
    kernel k;
    double tiles, rows; /* in a slice */
    double blocks;      /* on the busiest multiprocessor */
} division;

static division divide(job_size job, cvp_tensor_grid grid, double slices, double warp_queries, cvp_terms *terms) {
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
    const division d = divide(job, grid, slices, CVP_WARP_QUERIES, terms);
    const double lists = fmin(job.queries, CVP_WARP_QUERIES), steps = d.tiles * pieces(job.bytes, shape->depth);
    const double block_warps = (double)shape->queries / CVP_WARP_QUERIES;
    const double fetches = steps * shape->depth * fmin(job.rows, CVP_TILE_ROWS) / block_warps;
    packing(job, true, terms);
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
        selection(job, slices, terms);
}

/* The classes of row that tensor/best_two.cuh and tensor/heaps.cuh tell apart. */
typedef struct tensor_class {
    int32_t most_bytes, warp_queries, resident_warps;
} tensor_class;

static tensor_class tensor_class_of(const cvp_match_shape *shape, cvp_match_problem problem) {
    static const tensor_class best_two[] = {{64, 64, 16}, {128, 64, 12}, {256, 32, 12}, {INT32_MAX, 16, 16}};
    static const tensor_class heaps[] = {{128, 32, 16}, {256, 32, 12}, {INT32_MAX, 32, 8}};
    const tensor_class *found = cvp_has_heaps(shape, problem) ? heaps : best_two;
    while (problem.row_bytes > found->most_bytes)
        found++;
    return *found;
}

static void tensor_merge(const cvp_match_shape *shape, job_size job, double slices, cvp_terms *terms) {
    if (cvp_merges_own_slices(shape, job.problem, (int32_t)slices))
        count_serial(terms, CVP_OP_tensor_own_merge, 1);
    else if (slices > 1)
        selection(job, slices, terms);
}

static void integer_tensor(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { STEP_ROWS = 32 };
    const tensor_class class = tensor_class_of(shape, job.problem);
    const cvp_tensor_grid grid = {(int64_t)shape->warps * class.warp_queries,
                                  (int64_t)job.multiprocessors * (class.resident_warps / shape->warps)};
    const double slices = cvp_tensor_slices(job.problem, grid);
    const division d = divide(job, grid, slices, class.warp_queries, terms);
    const double products = power_of_two_above(pieces(job.bytes, PRODUCT_BYTES));
    const double steps = d.tiles * CVP_TILE_ROWS / STEP_ROWS;
    count_serial(terms, CVP_OP_tensor_start, 1);
    count_serial(terms, CVP_OP_tensor_term_byte, job.rows * products * PRODUCT_BYTES / job.multiprocessors);
    packing(job, true, terms);
    count(d.k, CVP_OP_tensor_warp, 1);
    count(d.k, CVP_OP_tensor_fetch, steps * products / shape->warps);
    count(d.k, CVP_OP_tensor_product, steps * products * class.warp_queries);
    if (!cvp_has_heaps(shape, job.problem)) {
        count(d.k, CVP_OP_tensor_best_two, steps * class.warp_queries);
    } else {
        const double later = job.sorted * replacements(d.rows, fmax(job.keep, 1));
        count(d.k, CVP_OP_tensor_heap_step, steps);
        count(d.k, CVP_OP_tensor_heap_fill, job.keep);
        count(d.k, CVP_OP_tensor_heap_insertion, later);
        count(d.k, CVP_OP_tensor_heap_level, (job.keep + later) * log2(job.keep + 1));
        count(d.k, CVP_OP_tensor_heap_match, job.matched / slices);
        count(d.k, CVP_OP_tensor_heap_slot, slices > 1 ? job.keep : (double)job.problem.slots);
    }
    tensor_merge(shape, job, slices, terms);
}

static void integer_groups(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { WARP_QUERIES = 16, LINE_BYTES = 128 };
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors};
    const double slices = cvp_light_slices(job.problem.queries, job.problem.train_rows, grid);
    const division d = divide(job, grid, slices, WARP_QUERIES, terms);
    const double lines = pieces(job.bytes, LINE_BYTES), beyond_two = fmax(job.keep - 2, 0);
    const bool is_aligned = job.problem.converts || job.problem.row_bytes % CVP_VECTOR_BYTES == 0;
    packing(job, false, terms);
    count_serial(terms, CVP_OP_group_copy_start, 1);
    count_serial(terms, is_aligned ? CVP_OP_group_copied_line : CVP_OP_group_unaligned_line,
                 (job.queries + job.rows) * lines / job.multiprocessors);
    count(d.k, CVP_OP_group_best_two, d.tiles);
    count(d.k, CVP_OP_group_further_key, d.tiles * beyond_two);
    count(d.k, CVP_OP_group_unnumbered_key,
          cvp_leaves_no_number(job.problem.metric, job.problem.row_bytes) * d.tiles * (2 + beyond_two));
    count(d.k, CVP_OP_group_streamed_line, (lines > CVP_KEPT_LINES) * d.tiles * lines);
    count(d.k, CVP_OP_group_product, d.tiles * pieces(job.bytes, 2 * PRODUCT_BYTES));
    tensor_merge(shape, job, slices, terms);
}

static void thin(job_size job, cvp_terms *terms) {
    enum { WARPS = 16 };
    const double slices = cvp_thin_slices(job.problem, (int32_t)job.multiprocessors);
    const double blocks = pieces(pieces(job.queries, CVP_THIN_QUERIES) * slices, job.multiprocessors);
    const kernel k = {terms, CVP_PASS_MAIN, pieces(blocks, CVP_THIN_BLOCKS), blocks * WARPS / SCHEDULERS};
    packing(job, true, terms);
    count(k, CVP_OP_thin_warp, 1);
    count(k, CVP_OP_thin_step, pieces(job.rows / slices, CVP_THIN_STEP_ROWS) * pieces(job.bytes, PRODUCT_BYTES));
    count_apart(k, CVP_OP_thin_train_byte, 0, job.rows * job.bytes / job.multiprocessors);
    if (slices > 1)
        selection(job, slices, terms);
}

/* In one row. */
static double filter_products(job_size job) {
    return pieces(job.problem.unit == CVP_UNIT_HALVES ? job.bytes / 2 : job.bytes, PRODUCT_BYTES);
}

/* Of one query. Without a sample, every row is a hit of the nearest. */
static double filter_hits(job_size job, cvp_filter_sizes sizes) {
    if (sizes.stride == 0)
        return job.problem.counts ? job.keep : job.rows;
    return fmin(job.keep * sizes.stride + (double)cvp_equal_rows(job.problem), job.rows);
}

static void products_by_warps(const cvp_match_shape *shape, job_size job, cvp_filter_sizes sizes, cvp_terms *terms) {
    const double pairs = pieces(job.queries, shape->queries) * shape->queries * job.rows / job.multiprocessors;
    count_serial(terms, CVP_OP_filter_start, 1);
    count_serial(terms, sizes.streams ? CVP_OP_filter_streamed_product : CVP_OP_filter_product,
                 pairs * filter_products(job));
    /* The hits of a long list come many at a time, so they interrupt the products no more often. */
    count_serial(terms, CVP_OP_filter_hit, pairs * fmin(job.sorted, CVP_SHORT_LIST));
}

static void products_by_warpgroups(const cvp_match_shape *shape, job_size job, cvp_filter_sizes sizes,
                                   cvp_terms *terms) {
    enum { WARP_QUERIES = 16, LINE_PRODUCTS = 4 };
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors};
    const double slices = cvp_light_slices(job.problem.queries, job.problem.train_rows, grid);
    const division d = divide(job, grid, slices, WARP_QUERIES, terms);
    const double tiles = d.tiles + (sizes.stride > 0 ? pieces(d.tiles, sizes.stride) : 0);
    const double lines = pieces(filter_products(job), LINE_PRODUCTS);
    count_serial(terms, CVP_OP_group_start, 1);
    count(d.k, CVP_OP_group_tile, tiles);
    count(d.k, CVP_OP_group_product, tiles * pieces(filter_products(job), 2));
    count(d.k, CVP_OP_group_streamed_line, (lines > CVP_KEPT_LINES) * tiles * lines);
    count(d.k, CVP_OP_group_hit, filter_hits(job, sizes) / slices);
}

/* Its several launches dominate until the problem is large. */
static void filter(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    const cvp_filter_sizes sizes = cvp_filter_sizes_of(job.problem);
    const double products = filter_products(job);
    const double summed = job.problem.row_bytes > CVP_EXACT_BYTES(job.problem.metric) ? products : 0;
    const kernel reranking = {terms, CVP_PASS_SECOND, 1, job.queries / job.multiprocessors / SCHEDULERS};
    (shape->by_warpgroups ? products_by_warpgroups : products_by_warps)(shape, job, sizes, terms);
    count_serial(terms, CVP_OP_filter_sampling, job.sorted > 0);
    count_serial(terms, CVP_OP_filter_column, products);
    count_serial(terms, CVP_OP_filter_rounding, (job.queries + job.rows) * products / job.multiprocessors);
    packing(job, false, terms);
    if (sizes.ranks_by_blocks) {
        const double places = power_of_two_above(fmax(job.keep, 1));
        count(reranking, CVP_OP_filter_block_query, 1);
        count(reranking, CVP_OP_filter_block_kept, job.keep);
        count(reranking, CVP_OP_filter_block_hit, filter_hits(job, sizes));
        count(reranking, CVP_OP_filter_block_sort, places * log2(places) * log2(places));
        count(reranking, CVP_OP_filter_block_column, job.keep * summed);
    } else {
        count(reranking, CVP_OP_filter_query, 1);
        count(reranking, CVP_OP_filter_kept, job.keep);
        count(reranking, CVP_OP_filter_kept_column, job.sorted * summed);
        count(reranking, CVP_OP_filter_match_column, job.matched * summed * log2(job.rows + 1));
        further_slots(reranking, job, 1);
    }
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
    if (shape->family == CVP_FAMILY_CLASSIC)
        classic(shape, job, terms);
    else if (shape->family == CVP_FAMILY_TILED)
        tiled(shape, job, terms);
    else if (shape->family == CVP_FAMILY_THIN)
        thin(job, terms);
    else if (cvp_filters(shape, problem))
        filter(shape, job, terms);
    else if (shape->by_warpgroups)
        integer_groups(shape, job, terms);
    else
        integer_tensor(shape, job, terms);
}

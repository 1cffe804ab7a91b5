/* Counts the operations of the kernels that use the matrix units. */
#include "gpu/match/counting.h"

static const double PRODUCT_BYTES = 32, LINE_PRODUCTS = 4;

static double empty_slots(job_size job) {
    return (double)job.problem.slots - job.keep;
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
        cvp_count_selection(job, slices, terms);
}

static void integer_tensor(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { STEP_ROWS = 32 };
    const tensor_class class = tensor_class_of(shape, job.problem);
    const cvp_tensor_grid grid = {(int64_t)shape->warps * class.warp_queries,
                                  (int64_t)job.multiprocessors * (class.resident_warps / shape->warps)};
    const double slices = cvp_tensor_slices(job.problem, grid);
    const division d = cvp_divide_slices(job, grid, slices, class.warp_queries, terms);
    const double products = power_of_two_above(pieces(job.bytes, PRODUCT_BYTES));
    const double steps = d.tiles * CVP_TILE_ROWS / STEP_ROWS;
    count_serial(terms, CVP_OP_tensor_start, 1);
    count_serial(terms, CVP_OP_tensor_term_byte, job.rows * products * PRODUCT_BYTES / job.multiprocessors);
    cvp_count_packing(job, true, terms);
    count(d.k, CVP_OP_tensor_warp, 1);
    count(d.k, CVP_OP_tensor_fetch, steps * products / shape->warps);
    count(d.k, CVP_OP_tensor_product, steps * products * class.warp_queries);
    if (!cvp_has_heaps(shape, job.problem)) {
        count(d.k, CVP_OP_tensor_best_two, steps * class.warp_queries);
        count(d.k, CVP_OP_tensor_slot, empty_slots(job) * fmin(class.warp_queries, job.queries));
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

/* Warpgroups multiply a row's last line in one, two or four products. */
static double group_products(double needed) {
    return needed + (fmod(needed, LINE_PRODUCTS) == LINE_PRODUCTS - 1);
}

static void integer_groups(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    enum { WARP_QUERIES = 16, LINE_BYTES = 128 };
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors};
    const double slices = cvp_light_slices(job.problem.queries, job.problem.train_rows, grid);
    const division d = cvp_divide_slices(job, grid, slices, WARP_QUERIES, terms);
    const double lines = pieces(job.bytes, LINE_BYTES), beyond_two = fmax(job.keep - 2, 0);
    const bool is_aligned = job.problem.converts || job.problem.row_bytes % CVP_VECTOR_BYTES == 0;
    cvp_count_packing(job, false, terms);
    count_serial(terms, CVP_OP_group_copy_start, 1);
    count_apart((kernel){terms, CVP_PASS_SECOND, 1, 1},
                is_aligned ? CVP_OP_group_copied_line : CVP_OP_group_unaligned_line, lines,
                (job.queries + job.rows) * lines / job.multiprocessors);
    count(d.k, CVP_OP_group_slot, empty_slots(job));
    count(d.k, CVP_OP_group_best_two, d.tiles);
    count(d.k, CVP_OP_group_further_key, d.tiles * beyond_two);
    count(d.k, CVP_OP_group_unnumbered_key,
          cvp_leaves_no_number(job.problem.metric, job.problem.row_bytes) * d.tiles * (2 + beyond_two));
    count(d.k, CVP_OP_group_streamed_line, (lines > CVP_KEPT_LINES) * d.tiles * lines);
    count(d.k, CVP_OP_group_product, d.tiles * group_products(pieces(job.bytes, PRODUCT_BYTES)));
    tensor_merge(shape, job, slices, terms);
}

static void thin(job_size job, cvp_terms *terms) {
    enum { WARPS = 16 };
    const double slices = cvp_thin_slices(job.problem, (int32_t)job.multiprocessors);
    const double blocks = pieces(pieces(job.queries, CVP_THIN_QUERIES) * slices, job.multiprocessors);
    const kernel k = {terms, CVP_PASS_MAIN, pieces(blocks, CVP_THIN_BLOCKS), blocks * WARPS / SCHEDULERS};
    cvp_count_packing(job, true, terms);
    count(k, CVP_OP_thin_warp, 1);
    count(k, CVP_OP_thin_slot, empty_slots(job));
    /* A step's rows are dealt out among the warps, and those without any are idle. */
    const double warp_steps = pieces(job.rows / slices, (double)CVP_THIN_STEP_ROWS / WARPS),
                 parts = pieces(job.bytes, PRODUCT_BYTES);
    count_apart(k, CVP_OP_thin_step, pieces(warp_steps, WARPS) * parts * k.waves, warp_steps / WARPS * parts * k.load);
    count_apart(k, CVP_OP_thin_train_byte, 0, job.rows * job.bytes / job.multiprocessors);
    if (slices > 1)
        cvp_count_selection(job, slices, terms);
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

/* Of a slice, in the sampling and the collection. */
static double filtered_tiles(division d, cvp_filter_sizes sizes) {
    return d.tiles + (sizes.stride > 0 ? pieces(d.tiles, sizes.stride) : 0);
}

static void products_by_warps(const cvp_match_shape *shape, job_size job, cvp_filter_sizes sizes, cvp_terms *terms) {
    enum { WARP_QUERIES = 32, RESIDENT_WARPS = 8 };
    const cvp_tensor_grid grid = {(int64_t)shape->warps * WARP_QUERIES,
                                  (int64_t)job.multiprocessors * (RESIDENT_WARPS / shape->warps)};
    const double slices = cvp_light_slices(job.problem.queries, job.problem.train_rows, grid);
    const division d = cvp_divide_slices(job, grid, slices, WARP_QUERIES, terms);
    const double tiles = filtered_tiles(d, sizes), products = tiles * filter_products(job);
    count_serial(terms, CVP_OP_filter_start, 1);
    count(d.k, CVP_OP_filter_tile, tiles);
    count(d.k, sizes.streams ? CVP_OP_filter_streamed_product : CVP_OP_filter_product, products);
    count(d.k, CVP_OP_filter_hit, filter_hits(job, sizes) / slices * fmin(job.queries, WARP_QUERIES));
}

static void products_by_warpgroups(const cvp_match_shape *shape, job_size job, cvp_filter_sizes sizes,
                                   cvp_terms *terms) {
    enum { WARP_QUERIES = 16 };
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors};
    const double slices = cvp_light_slices(job.problem.queries, job.problem.train_rows, grid);
    const division d = cvp_divide_slices(job, grid, slices, WARP_QUERIES, terms);
    const double tiles = filtered_tiles(d, sizes);
    const double lines = pieces(filter_products(job), LINE_PRODUCTS);
    count_serial(terms, CVP_OP_group_start, 1);
    count(d.k, CVP_OP_group_tile, tiles);
    count(d.k, CVP_OP_group_product, tiles * group_products(filter_products(job)));
    count(d.k, CVP_OP_group_filtered_line, (lines > CVP_KEPT_LINES) * tiles * lines);
    count(d.k, CVP_OP_group_hit, filter_hits(job, sizes) / slices);
}

/* Its several launches dominate until the problem is large. */
static void filter(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    const cvp_filter_sizes sizes = cvp_filter_sizes_of(job.problem);
    const double products = filter_products(job);
    const bool rounds = job.problem.unit == CVP_UNIT_HALVES;
    const double summed = job.problem.row_bytes > CVP_EXACT_BYTES(job.problem.metric) ? products : 0;
    const kernel reranking = {terms, CVP_PASS_SECOND, 1, job.queries / job.multiprocessors / SCHEDULERS};
    (shape->by_warpgroups ? products_by_warpgroups : products_by_warps)(shape, job, sizes, terms);
    count_serial(terms, CVP_OP_filter_sampling, job.sorted > 0);
    count_serial(terms, CVP_OP_filter_frame, rounds);
    count_serial(terms, rounds ? CVP_OP_filter_column : CVP_OP_filter_copied_column, products);
    count(reranking, CVP_OP_filter_sampled_class, sizes.classes);
    count_serial(terms, rounds ? CVP_OP_filter_rounding : CVP_OP_filter_copy,
                 (job.queries + job.rows) * products / job.multiprocessors);
    cvp_count_packing(job, false, terms);
    if (sizes.ranks_by_blocks) {
        const double places = power_of_two_above(fmax(job.keep, 1));
        count(reranking, CVP_OP_filter_block_query, 1);
        count(reranking, CVP_OP_filter_block_slot, empty_slots(job));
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

void cvp_count_products(const cvp_match_shape *shape, job_size job, cvp_terms *terms) {
    if (shape->family == CVP_FAMILY_THIN)
        thin(job, terms);
    else if (cvp_filters(shape, job.problem))
        filter(shape, job, terms);
    else if (shape->by_warpgroups)
        integer_groups(shape, job, terms);
    else
        integer_tensor(shape, job, terms);
}

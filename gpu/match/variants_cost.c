/* A kernel takes as long as its slowest warp's chain of latencies, or as its busiest multiprocessor needs to issue all
 * instructions. Each estimate follows the kernel's loops to count both, and blends them with hypot: a maximum with a
 * soft corner. The crossovers between families run diagonally through five parameters, which a table's boxes follow
 * badly, so the table only corrects these estimates. docs/kernels/matchers.md says where the unit costs come from. */
#include <math.h>

#include "gpu/match/variants.h"

static const double WARP_LANES = 32, SCHEDULERS = 4;

/* The problem in the terms that the estimates use. */
typedef struct job_size {
    cvp_match_problem problem;
    double queries, rows, bytes, keep, multiprocessors;
    bool has_wide_scores; /* 64 bits */
} job_size;

static double pieces(double whole, double piece) {
    return ceil(whole / piece);
}

static double packing(job_size job, bool needs_whole_vectors) {
    const bool is_ragged = needs_whole_vectors && job.problem.row_bytes % CVP_VECTOR_BYTES != 0;
    return job.problem.converts || is_ragged ? 2.5 + (job.queries + job.rows) * job.bytes * 8.4e-7 : 0;
}

/* The second pass: a warp per query ranks this many candidates. */
static double selection(job_size job, double candidates) {
    const double batches = fmax(pieces(candidates, 256), 1);
    const double insertions = job.keep * (1 + 0.67 * log(fmax(candidates / 256, 1)));
    const double alone = insertions * (job.has_wide_scores ? 0.23 : 0.14) + batches * 0.33;
    return 1.8 + alone * hypot(1, 0.1 * job.queries / job.multiprocessors);
}

static double classic(const cvp_match_shape *shape, job_size job) {
    enum { LONGEST_CACHED = 256, RESIDENT_THREADS = 1536 };
    const double length = (double)job.problem.length, threads = shape->lanes * shape->rows;
    const bool is_cached = length <= LONGEST_CACHED;
    const double loads = pieces(is_cached ? fmax(exp2(ceil(log2(length))), 64) : length, shape->lanes);
    const double steps = pieces(job.rows, shape->rows), blocks = pieces(job.queries, job.multiprocessors);
    const double wide_sums = job.has_wide_scores ? loads + 2.9 : 0;

    double step = 0.35 + loads * (is_cached ? 0.002 : 0.068) + wide_sums * 0.0046;
    if (job.has_wide_scores && is_cached && loads > 4) /* too few registers to have all loads in flight */
        step += pieces(length, shape->lanes) * 0.067;
    /* The first wave waits for memory, unless packing has just brought the rows into the cache. */
    const double misses = 0.17 * fmin(shape->rows * job.bytes / 1024, 1) + (is_cached ? 0 : 0.25 * job.bytes / 1024);
    const double waves = fmax(blocks * threads / RESIDENT_THREADS, 1);
    const double latency = steps * (waves * step + (job.problem.converts ? 0 : misses));

    const double per_step = 0.00054 + loads * (is_cached ? 0.0013 : 0.0015) + wide_sums * 0.0011;
    const double per_warp = steps * per_step + (job.problem.nearest_two ? 0.023 : 0.006);
    const double issue = blocks * threads / WARP_LANES * per_warp;
    const bool selects_after = job.problem.ranks && !job.problem.nearest_two;
    return 5.5 + packing(job, false) + hypot(latency, issue) + (selects_after ? selection(job, job.rows) : 0);
}

/* How a sliced kernel's work falls on the device. */
typedef struct division {
    double tiles; /* in a slice */
    double load;  /* warps per scheduler, on the busiest multiprocessor */
    double merge;
} division;

static division divide(const cvp_match_shape *shape, job_size job, double slices, double warp_queries) {
    const double blocks = pieces(pieces(job.queries, shape->queries) * slices, job.multiprocessors);
    return (division){
        .tiles = fmax(pieces(pieces(job.rows, CVP_TILE_ROWS), slices), 1),
        .load = blocks * pieces(fmin(job.queries, shape->queries), warp_queries) / SCHEDULERS,
        .merge = slices > 1 && job.problem.ranks ? selection(job, slices * job.keep) : 0,
    };
}

static double tiled(const cvp_match_shape *shape, job_size job) {
    /* A warp's sums over one vector of a tile. */
    static const double vector_costs[] = {
        [CVP_L1_U8] = 0.11, [CVP_L2_U8] = 0.099,  [CVP_L1_U16] = 0.28, [CVP_L2_U16] = 0.57, [CVP_L1_S32] = 0.44,
        [CVP_L2_S32] = 0.9, [CVP_L1_F32] = 0.098, [CVP_L2_F32] = 0.12, [CVP_HAMMING] = 0.33};
    /* Registers allow 128 queries on a multiprocessor, and shared memory six blocks. */
    const int64_t resident = (int64_t)job.multiprocessors * cvp_min(128 / shape->queries, 6);
    const division d =
        divide(shape, job, cvp_tiled_slices(shape, job.problem, job.problem.keep, resident), CVP_WARP_QUERIES);
    const double lists = fmin(job.queries, CVP_WARP_QUERIES);
    const double sums = d.tiles * pieces(job.bytes, CVP_VECTOR_BYTES) * vector_costs[job.problem.metric];
    const double insertions = lists * job.keep * (1 + 0.83 * log(d.tiles)) * (job.has_wide_scores ? 1.7 : 1);

    const double latency = sums * 1.6 + insertions * 0.1 + lists * (job.has_wide_scores ? 0.55 : 0.44);
    const double fetches = pieces(job.bytes, shape->depth) * 6.2 / shape->queries;
    const double per_warp =
        sums + d.tiles * (fetches + (job.has_wide_scores ? 0.43 : 0.26)) + insertions * 0.024 + 0.58;
    const double kernel = hypot(latency * fmax(d.load / 4, 1), d.load * per_warp);
    const double last_tile = job.problem.train_rows % CVP_TILE_ROWS != 0 ? 1.6 : 0;
    return 5.5 + packing(job, true) + hypot(kernel, job.rows * job.bytes * 2.8e-7) + last_tile + d.merge;
}

static double integer_tensor(const cvp_match_shape *shape, job_size job) {
    const cvp_tensor_grid grid = {shape->queries, (int64_t)job.multiprocessors * 512 / shape->queries};
    const division d = divide(shape, job, cvp_tensor_slices(job.problem, grid), 64);
    const double rows = fmin(d.tiles * CVP_TILE_ROWS, job.rows), keep = fmax(job.keep, 1);
    const double products = exp2(ceil(log2(fmax(job.bytes / 32, 1))));
    double latency = pieces(rows, 64) * (1.1 + products * 0.11);
    if (!job.problem.nearest_two)
        latency += 0.55 * keep * (1 + 1.1 * log(fmax(rows / keep, 1))) * (1 + 0.068 * log(keep));
    return 8.2 + packing(job, true) + latency * hypot(1, 0.56 * d.load) + d.merge;
}

/* Its several launches dominate until the problem is large. */
static double filter(const cvp_match_shape *shape, job_size job) {
    const double products = pieces((double)job.problem.length, 16);
    const double pairs = pieces(job.queries, shape->queries) * shape->queries * job.rows;
    const double work = job.rows * products * 0.00068 + job.queries * job.keep * (0.016 + products * 0.0041) +
                        pairs * (products * 1.8e-5 + job.keep * 2.8e-6);
    return 38 + packing(job, false) + products * 0.5 + job.keep * 0.57 + work / job.multiprocessors;
}

double cvp_match_cost(const cvp_match_shape *shape, cvp_match_problem problem, int32_t multiprocessors) {
    const job_size job = {.problem = problem,
                          .queries = (double)problem.queries,
                          .rows = (double)problem.train_rows,
                          .bytes = (double)problem.row_bytes,
                          .keep = (double)problem.keep,
                          .multiprocessors = multiprocessors,
                          .has_wide_scores = cvp_score_bytes(problem.metric) == 8};
    if (shape->family == CVP_FAMILY_TENSOR)
        return problem.unit == CVP_UNIT_HALVES ? filter(shape, job) : integer_tensor(shape, job);
    return shape->family == CVP_FAMILY_CLASSIC ? classic(shape, job) : tiled(shape, job);
}

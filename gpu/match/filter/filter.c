/* Sizes the filter's passes, lays out their scratch memory, and enqueues them. */
#include "gpu/match/filter/passes.h"
#include "gpu/match/inputs.h"
#include "gpu/match/subset.h"

typedef struct plan {
    cvp_match_job job;
    cvp_packing packing;
    cvp_filter filter;
    int32_t tiled_blocks; /* that run at once */
    cvp_match_lists partial;
} plan;

static cvp_rounded_rows rounded_rows(int32_t rows) {
    return (cvp_rounded_rows){.rows = rows, .padded_rows = (int32_t)cvp_round_up(rows, CVP_TILE_ROWS)};
}

/* A slice of either pass costs about as little to start as one that keeps two neighbours. */
static int32_t slices_for(const cvp_match_job *job, int32_t rows, cvp_tensor_grid grid) {
    return cvp_tensor_slices((cvp_match_problem){.queries = job->queries, .train_rows = rows, .nearest_two = true},
                             grid);
}

/* A query gets a little over keep x stride hits, if the classes are many enough that its nearest sample rows seldom
 * share one. */
static void choose_sample(const cvp_match_job *job, cvp_tensor_grid grid, cvp_filter *filter) {
    enum { FEWEST_ROWS = 1024, FEWEST_CLASSES = 16, ENOUGH_CLASSES = 2 * CVP_SHORT_LIST };
    filter->stride = (int32_t)cvp_max(cvp_min(job->train_rows / FEWEST_ROWS, job->keep <= 4 ? 8 : 4), 1);
    filter->sample = rounded_rows(job->train_rows / filter->stride);
    const int64_t classes = cvp_min(cvp_max(INT64_C(4) * job->keep, FEWEST_CLASSES), ENOUGH_CLASSES);
    const int64_t wanted =
        cvp_min(cvp_ceil_div(classes, CVP_SLICE_CLASSES), filter->sample.padded_rows / CVP_TILE_ROWS);
    filter->classes = CVP_SLICE_CLASSES * (int32_t)cvp_max(slices_for(job, filter->sample.rows, grid), wanted);
}

static cvp_status divide_work(const cvp_gpu_context *context, const cvp_match_call *call, plan *work) {
    const cvp_match_job *job = &work->job;
    cvp_filter *filter = &work->filter;
    const int32_t rounded_bytes = job->row_bytes / 2;
    filter->pitch = rounded_bytes <= CVP_SHORTEST_ROUNDED_ROW ? CVP_SHORTEST_ROUNDED_ROW
                                                              : (int32_t)cvp_round_up(rounded_bytes, CVP_ROUNDED_LINE);
    filter->query = rounded_rows(job->queries);
    filter->train = rounded_rows(job->train_rows);
    filter->capacity = job->keep <= 8 ? 256 : 512;

    cvp_tensor_grid grid;
    CVP_TRY(cvp_prepare_filter(&context->limits, job, filter, &grid));
    filter->slices = slices_for(job, job->train_rows, grid);
    if (call->goal != CVP_GOAL_WITHIN)
        choose_sample(job, grid, filter);
    return cvp_prepare_tiled_subset(&context->limits, &work->tiled_blocks);
}

static void lay_out_rounded(cvp_rounded_rows *rows, int32_t pitch, cvp_arena *scratch) {
    rows->data = cvp_take(scratch, rows->padded_rows, pitch);
    rows->terms = cvp_take(scratch, rows->padded_rows, sizeof(float));
}

static void lay_out_left_over(plan *work, cvp_arena *scratch) {
    const cvp_match_job *job = &work->job;
    cvp_query_subset *subset = &work->filter.left_over;
    subset->count = cvp_take(scratch, 1, sizeof(int32_t));
    subset->slices = cvp_take(scratch, 1, sizeof(int32_t));
    subset->numbers = cvp_take(scratch, job->queries, sizeof(int32_t));
    subset->pitch = work->packing.pitch;
    subset->rows = cvp_take(scratch, job->queries, subset->pitch);

    const int64_t to_fill_device = (int64_t)CVP_SUBSET_WAVES * work->tiled_blocks * CVP_SUBSET_QUERIES;
    const int64_t one_per_tile = job->queries * cvp_ceil_div(job->train_rows, CVP_TILE_ROWS);
    const int64_t lists = cvp_max(cvp_min(to_fill_device, one_per_tile), INT64_C(2) * job->queries);
    work->partial.entries = cvp_take(scratch, lists * job->keep, INT64_C(2) * cvp_score_bytes(job->metric));
    work->partial.counts = cvp_take(scratch, lists, sizeof(int32_t));
}

static void lay_out(const cvp_match_call *call, plan *work, cvp_arena *scratch) {
    cvp_filter *filter = &work->filter;
    const int64_t queries = work->job.queries;
    work->packing = cvp_lay_out_inputs(call, &work->job, true, scratch);
    filter->frame = cvp_take(scratch, 1, sizeof(cvp_frame));
    lay_out_rounded(&filter->query, filter->pitch, scratch);
    lay_out_rounded(&filter->train, filter->pitch, scratch);
    lay_out_rounded(&filter->sample, filter->pitch, scratch);
    filter->class_best = cvp_take(scratch, queries * filter->classes, sizeof(float));
    filter->thresholds = cvp_take(scratch, queries, sizeof(float));
    filter->hit_counts = cvp_take(scratch, queries, sizeof(uint32_t));
    filter->hits = cvp_take(scratch, queries * filter->capacity, sizeof(cvp_hit));
    lay_out_left_over(work, scratch);
}

/* The rounding reads every row anyway, so it packs them too and saves a launch, unless they lie in several images or
 * are f16. */
static void pack_and_round(cudaStream_t stream, const cvp_match_call *call, plan *work) {
    cvp_match_job *job = &work->job;
    cvp_packing packing = work->packing;
    if (job->images.count > 1 || packing.widens) {
        cvp_enqueue_inputs(stream, call, job, packing);
        packing.query = packing.train = NULL;
    }
    cvp_launch_rounding(stream, job, &work->filter, packing);
    if (packing.query)
        job->query = (cvp_input_rows){packing.query, packing.pitch};
    if (packing.train)
        job->train = (cvp_input_rows){packing.train, packing.pitch};
}

static void run(const cvp_gpu_context *context, const plan *work) {
    const cvp_match_job *job = &work->job;
    const cvp_filter *filter = &work->filter;
    if (filter->classes > 0)
        cvp_launch_sampling(context->stream, job, filter);
    cvp_launch_thresholds(context->stream, job, filter);
    cvp_launch_collection(context->stream, job, filter);
    cvp_launch_reranking(context->stream, job, filter);
    cvp_launch_tiled_subset(context->stream, job, filter->left_over, work->partial, work->tiled_blocks);
    cvp_launch_merge_subset(context->stream, job, filter->left_over, work->partial, context->limits.multiprocessors);
}

cvp_status cvp_enqueue_filtered(cvp_gpu_context *context, const cvp_match_call *call, const cvp_match_shape *shape) {
    plan work = {.job = cvp_match_job_of(call), .filter.warps = shape->warps};
    CVP_TRY(divide_work(context, call, &work));

    cvp_arena measured = {NULL, 0};
    lay_out(call, &work, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(call, &work, &(cvp_arena){scratch, 0});

    pack_and_round(context->stream, call, &work);
    run(context, &work);
    return cvp_ok();
}

/* Sizes the filter's passes, lays out their scratch memory, and enqueues them. */
#include "gpu/match/filter/passes.h"
#include "gpu/match/inputs.h"
#include "gpu/match/subset.h"

typedef struct plan {
    cvp_match_job job;
    cvp_packing packing;
    cvp_filter_sizes sizes;
    const cvp_product *sampling, *collection;
    cvp_filter filter;
    int32_t tiled_blocks; /* that run at once */
    cvp_match_lists partial, final;
} plan;

static cvp_rounded_rows rounded_rows(int32_t rows, int32_t block_rows) {
    return (cvp_rounded_rows){.rows = rows, .padded_rows = (int32_t)cvp_round_up(rows, block_rows)};
}

static int64_t tiles_of(cvp_rounded_rows rows) {
    return rows.padded_rows / CVP_TILE_ROWS;
}

/* Queries that are read again for every tile may outgrow the cache, and more slices keep fewer in use at once. */
static int32_t slices_for(const cvp_filter *filter, cvp_rounded_rows rows, cvp_tensor_grid grid) {
    enum { FEWEST_SLICES = 16 };
    const int32_t slices = cvp_light_slices(filter->query.rows, rows.rows, grid);
    if (!filter->by_queries)
        return slices;
    return (int32_t)cvp_max(cvp_min(cvp_round_up(FEWEST_SLICES, slices), tiles_of(rows)), slices);
}

static void choose_sample(plan *work, cvp_tensor_grid grid) {
    cvp_filter *filter = &work->filter;
    filter->order = cvp_sample_order_of(work->job.train_rows, work->sizes.stride);
    filter->sample = rounded_rows(work->job.train_rows / work->sizes.stride, CVP_TILE_ROWS);
    const int32_t to_fill_device = slices_for(filter, filter->sample, grid);
    const bool few_suffice = to_fill_device * work->sampling->fewest_classes >= work->sizes.classes;
    filter->slice_classes = few_suffice ? work->sampling->fewest_classes : work->sampling->most_classes;
    const int64_t wanted = cvp_min(cvp_ceil_div(work->sizes.classes, filter->slice_classes), tiles_of(filter->sample));
    filter->classes = filter->slice_classes * (int32_t)cvp_max(to_fill_device, wanted);
}

static const cvp_product *product_for(const cvp_match_shape *shape, bool streams) {
    if (shape->by_warpgroups)
        return &cvp_warpgroup_product;
    return streams ? &cvp_streamed_product : &cvp_resident_product;
}

static cvp_status divide_work(const cvp_gpu_context *context, plan *work) {
    enum { CACHED_BYTES = 8 << 20 };
    const cvp_match_job *job = &work->job;
    const cvp_filter_sizes *sizes = &work->sizes;
    cvp_filter *filter = &work->filter;
    filter->row_bytes = job->metric == CVP_L2_F32 ? job->row_bytes / 2 : job->row_bytes;
    const bool is_short = filter->row_bytes <= CVP_SHORTEST_ROUNDED_ROW && !filter->in_panels;
    filter->pitch = is_short ? CVP_SHORTEST_ROUNDED_ROW : (int32_t)cvp_round_up(filter->row_bytes, CVP_ROUNDED_LINE);
    const int32_t kept_bytes = filter->in_panels ? CVP_KEPT_LINES * CVP_ROUNDED_LINE : 0;
    const bool rereads_queries = work->collection != &cvp_resident_product && filter->row_bytes > kept_bytes;
    filter->by_queries = rereads_queries && (int64_t)job->queries * filter->pitch > CACHED_BYTES;
    const bool is_resident = work->sampling == &cvp_resident_product;
    filter->query = rounded_rows(job->queries, is_resident ? CVP_TILE_ROWS : CVP_FILTER_QUERIES);
    filter->train = rounded_rows(job->train_rows, CVP_TILE_ROWS);
    filter->capacity = sizes->capacity;

    cvp_tensor_grid grid;
    CVP_TRY(work->collection->prepare(&context->limits, job, filter, &grid));
    filter->slices = slices_for(filter, filter->train, grid);
    if (sizes->stride > 0) {
        if (work->sampling != work->collection)
            CVP_TRY(work->sampling->prepare(&context->limits, job, filter, &grid));
        choose_sample(work, grid);
    }
    return cvp_prepare_tiled_subset(&context->limits, job, &work->tiled_blocks);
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

    const int64_t entry_bytes = INT64_C(2) * cvp_score_bytes(job->metric);
    const int64_t waves = cvp_ceil_div(CVP_SUBSET_WAVES * CVP_SHORT_LIST, cvp_max(job->keep, CVP_SHORT_LIST));
    const int64_t to_fill_device = waves * work->tiled_blocks * CVP_SUBSET_QUERIES;
    const int64_t one_per_tile = job->queries * tiles_of(work->filter.train);
    subset->lists = (int32_t)cvp_max(cvp_min(to_fill_device, one_per_tile), INT64_C(2) * job->queries);
    work->partial.entries = cvp_take(scratch, (int64_t)subset->lists * job->keep, entry_bytes);
    work->partial.counts = cvp_take(scratch, subset->lists, sizeof(int32_t));
    if (job->keep > CVP_SHORT_LIST)
        work->final.entries = cvp_take(scratch, (int64_t)job->queries * job->keep, entry_bytes);
}

static void lay_out(const cvp_match_call *call, plan *work, cvp_arena *scratch) {
    cvp_filter *filter = &work->filter;
    const int64_t queries = work->job.queries;
    work->packing = cvp_lay_out_inputs(call, &work->job, true, scratch);
    filter->frame.centre = cvp_take(scratch, filter->pitch / 2, sizeof(float));
    filter->frame.scale = cvp_take(scratch, 1, sizeof(float));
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
 * are not f32. */
static void pack_and_round(cvp_chain chain, const cvp_match_call *call, plan *work) {
    cvp_match_job *job = &work->job;
    cvp_packing packing = work->packing;
    if (job->images.count > 1 || packing.widens || job->metric != CVP_L2_F32) {
        cvp_enqueue_inputs(chain.stream, call, job, packing);
        packing.query = packing.train = NULL;
    }
    cvp_launch_rounding(chain, job, &work->filter, packing);
    if (packing.query)
        job->query = (cvp_input_rows){packing.query, packing.pitch};
    if (packing.train)
        job->train = (cvp_input_rows){packing.train, packing.pitch};
}

static void run(const cvp_gpu_context *context, const plan *work) {
    const cvp_chain chain = cvp_gpu_chain(context);
    const cvp_match_job *job = &work->job;
    const cvp_filter *filter = &work->filter;
    const cvp_filter_sizes *sizes = &work->sizes;
    const bool selects_many = job->keep > CVP_SHORT_LIST && !filter->is_radius;
    if (filter->classes > 0)
        work->sampling->sample(chain, job, filter);
    (selects_many ? cvp_launch_long_thresholds : cvp_launch_thresholds)(chain, job, filter);
    work->collection->collect(chain, job, filter);
    (sizes->ranks_by_blocks ? cvp_launch_block_reranking : cvp_launch_warp_reranking)(chain, job, filter);
    cvp_launch_tiled_subset(chain, job, filter->left_over, work->partial, work->tiled_blocks);
    cvp_launch_merge_subset(chain, job, filter->left_over, work->partial, work->final, context->limits.multiprocessors);
}

cvp_status cvp_enqueue_filtered(cvp_gpu_context *context, const cvp_match_call *call, cvp_filter_sizes sizes,
                                const cvp_match_shape *shape) {
    plan work = {.job = cvp_match_job_of(call),
                 .sizes = sizes,
                 .sampling = product_for(shape, sizes.streams_sample),
                 .collection = product_for(shape, sizes.streams),
                 .filter = {.warps = shape->warps,
                            .in_panels = shape->by_warpgroups,
                            .is_radius = call->goal == CVP_GOAL_WITHIN},
                 .final.slices = 1};
    CVP_TRY(divide_work(context, &work));

    cvp_arena measured = {NULL, 0};
    lay_out(call, &work, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(call, &work, &(cvp_arena){scratch, 0});

    pack_and_round(cvp_gpu_chain(context), call, &work);
    run(context, &work);
    return cvp_ok();
}

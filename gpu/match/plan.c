#include "gpu/match/plan.h"

#include "gpu/match/inputs.h"

typedef struct plan {
    cvp_match_job job;
    cvp_match_problem problem;
    const cvp_match_shape *shape;
    cvp_packing packing;
    int32_t batch;      /* queries per launch */
    bool stores_scores; /* for a second kernel to select from */
    void *scores;
    int32_t *terms; /* tensor: one per train row */
    void *panels;   /* for warpgroups instead */
    cvp_match_lists partial, final;
} plan;

static cvp_status divide_work(const cvp_gpu_context *context, plan *work) {
    const cvp_match_job *job = &work->job;
    work->batch = job->queries;
    work->partial.slices = work->final.slices = 1;
    if (work->shape->family == CVP_FAMILY_TILED) {
        int64_t resident_blocks;
        CVP_TRY(cvp_prepare_tiled(&context->limits, job, work->shape, &resident_blocks));
        work->partial.slices = cvp_tiled_slices(work->shape, work->problem, job->keep, resident_blocks);
    } else if (work->shape->family == CVP_FAMILY_TENSOR) {
        cvp_tensor_grid grid;
        CVP_TRY(work->shape->by_warpgroups ? cvp_prepare_integer_groups(&context->limits, job, &grid)
                                           : cvp_prepare_tensor(&context->limits, job, work->shape, &grid));
        work->partial.slices = work->shape->by_warpgroups
                                   ? cvp_light_slices(work->problem.queries, job->train_rows, grid)
                                   : cvp_tensor_slices(work->problem, grid);
    } else if (work->shape->family == CVP_FAMILY_THIN) {
        work->partial.slices = cvp_thin_slices(work->problem, context->limits.multiprocessors);
    } else if (cvp_stores_scores(work->shape, work->problem)) {
        work->stores_scores = true;
        work->batch = (int32_t)cvp_scored_at_once(work->problem);
    }
    return cvp_ok();
}

static void lay_out(const cvp_match_call *call, plan *work, cvp_arena *scratch) {
    cvp_match_job *job = &work->job;
    const bool reads_vectors = work->shape->family != CVP_FAMILY_CLASSIC && !work->shape->by_warpgroups;
    if (work->shape->family == CVP_FAMILY_IN_PLACE)
        work->packing = cvp_lay_out_images(call, job, scratch);
    else
        work->packing = cvp_lay_out_inputs(call, job, reads_vectors, scratch);
    if (work->shape->by_warpgroups)
        work->panels = cvp_take(scratch, cvp_integer_groups_bytes(job), 1);
    else if (work->shape->family == CVP_FAMILY_TENSOR)
        work->terms = cvp_take(scratch, cvp_round_up(job->train_rows, CVP_TILE_ROWS), sizeof *work->terms);
    if (work->stores_scores)
        work->scores = cvp_take(scratch, (int64_t)work->batch * job->train_rows, cvp_score_bytes(job->metric));

    const int64_t list_bytes = INT64_C(2) * cvp_score_bytes(job->metric) * job->keep;
    const int64_t partial_lists = work->partial.slices > 1 ? (int64_t)job->queries * work->partial.slices : 0;
    if (job->keep > 0)
        work->partial.entries = cvp_take(scratch, partial_lists, list_bytes);
    if (job->count.data)
        work->partial.counts = cvp_take(scratch, partial_lists, sizeof(int32_t));
    if (work->shape->family == CVP_FAMILY_TENSOR &&
        cvp_merges_own_slices(work->shape, work->problem, work->partial.slices))
        work->partial.arrivals = cvp_take(scratch, cvp_ceil_div(job->queries, CVP_ARRIVAL_QUERIES), sizeof(uint32_t));
    if (job->keep > CVP_SHORT_LIST)
        work->final.entries = cvp_take(scratch, work->batch, list_bytes);
}

static void run_slices(cvp_chain chain, const plan *work) {
    const bool sliced = work->partial.slices > 1;
    const cvp_match_lists lists = sliced ? work->partial : work->final;
    if (work->shape->by_warpgroups)
        cvp_launch_integer_groups(chain, &work->job, work->panels, lists);
    else if (work->shape->family == CVP_FAMILY_TENSOR)
        cvp_launch_tensor(chain, &work->job, work->shape, work->terms, lists);
    else if (work->shape->family == CVP_FAMILY_THIN)
        cvp_launch_thin(chain.stream, &work->job, lists);
    else
        cvp_launch_tiled(chain.stream, &work->job, work->shape, lists);
    if (sliced && work->job.ranks && !lists.arrivals)
        cvp_launch_merge(chain, &work->job, work->partial, work->final);
}

static void run_unsliced(cudaStream_t stream, const plan *work) {
    const cvp_match_job *job = &work->job;
    cvp_match_lists lists = work->final;
    while (lists.first_query < job->queries) {
        const int32_t queries = (int32_t)cvp_min(work->batch, job->queries - lists.first_query);
        if (work->shape->family == CVP_FAMILY_IN_PLACE)
            cvp_launch_in_place(stream, job, work->packing, lists.first_query, queries, work->scores);
        else if (job->train_rows > 0 || !work->stores_scores)
            cvp_launch_classic(stream, job, work->shape, lists.first_query, queries, work->scores);
        if (work->stores_scores)
            cvp_launch_select(stream, job, work->scores, queries, lists);
        lists.first_query += queries;
    }
}

cvp_status cvp_enqueue_batch(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                             const cvp_match_shape *shape) {
    if (cvp_filters(shape, problem))
        return cvp_enqueue_filtered(context, call, cvp_filter_sizes_of(problem), shape);
    plan work = {.job = cvp_match_job_of(call), .problem = problem, .shape = shape};
    work.problem.queries = work.job.queries;
    CVP_TRY(divide_work(context, &work));

    cvp_arena measured = {NULL, 0};
    lay_out(call, &work, &measured);
    void *scratch = NULL;
    if (measured.used > 0)
        CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(call, &work, &(cvp_arena){scratch, 0});

    cvp_enqueue_inputs(context->stream, call, &work.job, work.packing);
    if (shape->family == CVP_FAMILY_CLASSIC || shape->family == CVP_FAMILY_IN_PLACE)
        run_unsliced(context->stream, &work);
    else
        run_slices(cvp_gpu_chain(context), &work);
    return cvp_ok();
}

/* The GPU matchers: choose a variant, lay out the scratch memory, and enqueue the kernels. */
#include "gpu/dispatch/variants.h"
#include "gpu/match/inputs.h"
#include "gpu/runtime/device.h"

/* The classic kernels take as many queries at a time as have this many bytes of scores. */
#define SCORE_BUDGET (INT64_C(256) << 20)

typedef struct plan {
    cvp_match_job job;
    cvp_match_problem problem;
    const cvp_match_shape *shape;
    cvp_packing packing;
    int32_t batch;      /* queries per launch */
    bool stores_scores; /* classic, unless it selects as it goes */
    void *scores;
    int32_t *terms; /* tensor: one per train row */
    cvp_match_lists partial, final;
} plan;

typedef struct request {
    const cvp_contract *contract;
    const void *args;
    cvp_match_call call;
} request;

static cvp_status take_shape(const char *variant, cvp_match_limits limits, plan *work) {
    work->shape = cvp_shape_named("match", variant);
    if (!work->shape)
        return cvp_fail(CVP_UNSUPPORTED, "variant: the matchers have none named \"%s\"", variant);
    const char *obstacle = work->shape->family == CVP_FAMILY_TENSOR ? cvp_tensor_obstacle(work->problem, limits) : NULL;
    if (obstacle)
        return cvp_fail(CVP_UNSUPPORTED, "variant: %s %s", work->shape->name, obstacle);
    const int32_t shared_bytes = cvp_match_shared_bytes(work->shape);
    if (shared_bytes > limits.shared_bytes_per_block)
        return cvp_fail(CVP_UNSUPPORTED, "variant: %s needs %d bytes of shared memory, and the device has %d",
                        work->shape->name, shared_bytes, limits.shared_bytes_per_block);
    return cvp_ok();
}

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
        CVP_TRY(cvp_prepare_tensor(&context->limits, job, work->shape, &grid));
        work->partial.slices = cvp_tensor_slices(work->problem, grid);
    } else if (job->keep > 2 || job->count.data) {
        const int64_t bytes_per_query = cvp_max(job->train_rows, 1) * cvp_score_bytes(job->metric);
        work->stores_scores = true;
        work->batch = (int32_t)cvp_min(job->queries, cvp_ceil_div(SCORE_BUDGET, bytes_per_query));
    }
    return cvp_ok();
}

static void lay_out(const cvp_match_call *call, plan *work, cvp_arena *scratch) {
    cvp_match_job *job = &work->job;
    work->packing = cvp_lay_out_inputs(call, job, work->shape->family != CVP_FAMILY_CLASSIC, scratch);
    if (work->shape->family == CVP_FAMILY_TENSOR)
        work->terms = cvp_take(scratch, cvp_round_up(job->train_rows, CVP_TILE_ROWS), sizeof *work->terms);
    if (work->stores_scores)
        work->scores = cvp_take(scratch, (int64_t)work->batch * job->train_rows, cvp_score_bytes(job->metric));

    const int64_t list_bytes = INT64_C(2) * cvp_score_bytes(job->metric) * job->keep;
    const int64_t partial_lists = work->partial.slices > 1 ? (int64_t)job->queries * work->partial.slices : 0;
    if (job->keep > 0)
        work->partial.entries = cvp_take(scratch, partial_lists, list_bytes);
    if (job->count.data)
        work->partial.counts = cvp_take(scratch, partial_lists, sizeof(int32_t));
    if (job->keep > CVP_SHORT_LIST)
        work->final.entries = cvp_take(scratch, work->batch, list_bytes);
}

static void run_slices(cudaStream_t stream, const plan *work) {
    const bool sliced = work->partial.slices > 1;
    const cvp_match_lists lists = sliced ? work->partial : work->final;
    if (work->shape->family == CVP_FAMILY_TENSOR)
        cvp_launch_tensor(stream, &work->job, work->shape, work->terms, lists);
    else
        cvp_launch_tiled(stream, &work->job, work->shape, lists);
    if (sliced && work->job.ranks)
        cvp_launch_merge(stream, &work->job, work->partial, work->final);
}

static void run_classic(cudaStream_t stream, const plan *work) {
    const cvp_match_job *job = &work->job;
    cvp_match_lists lists = work->final;
    while (lists.first_query < job->queries) {
        const int32_t queries = (int32_t)cvp_min(work->batch, job->queries - lists.first_query);
        if (job->train_rows > 0 || !work->stores_scores)
            cvp_launch_classic(stream, job, work->shape, lists.first_query, queries, work->scores);
        if (work->stores_scores)
            cvp_launch_select(stream, job, work->scores, queries, lists);
        lists.first_query += queries;
    }
}

/* CVP_UNSUPPORTED comes before any launch. */
static cvp_status enqueue_variant(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                                  cvp_card card, const char *variant) {
    plan work = {.job = cvp_match_job_of(call), .problem = problem};
    CVP_TRY(take_shape(variant, card, &work));
    if (work.job.queries == 0)
        return cvp_ok();
    if (work.shape->family == CVP_FAMILY_TENSOR && work.job.metric == CVP_L2_F32)
        return cvp_enqueue_filtered(context, call, work.shape);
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
    if (work.shape->family == CVP_FAMILY_CLASSIC)
        run_classic(context->stream, &work);
    else
        run_slices(context->stream, &work);
    return cvp_ok();
}

/* Only a tensor kernel knows its shared memory, so a rule can still turn out not to fit the card. */
static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const request *asked = validated;
    const cvp_features features = cvp_features_of(asked->contract, asked->args);
    const cvp_match_problem problem = cvp_match_problem_of(&features);
    cvp_dispatch dispatch;
    CVP_TRY(cvp_gpu_dispatch(context, &dispatch));
    if (problem.unit != CVP_UNIT_NONE)
        CVP_TRY(cvp_compiled_architecture(&dispatch.card.compiled_architecture));
    cvp_choice choice = cvp_choose(&dispatch, &features, NULL);
    for (;;) {
        const cvp_status status = enqueue_variant(context, &asked->call, problem, dispatch.card, choice.variant);
        if (status.code != CVP_UNSUPPORTED || !choice.rule)
            return status;
        const cvp_choice refused = choice;
        choice = cvp_choose(&dispatch, &features, &refused);
    }
}

static cvp_status ask_compiled_architecture(cvp_gpu_context *context, const void *card) {
    (void)context;
    return cvp_compiled_architecture(&(*(cvp_card *const *)card)->compiled_architecture);
}

cvp_status cvp_card_of_device(int32_t device, cvp_card *card) {
    cvp_gpu_context context = {.device = device};
    CVP_TRY(cvp_find_device(device, &context.limits));
    *card = (cvp_card){context.limits.multiprocessors, context.limits.shared_bytes_per_block,
                       context.limits.architecture, 0};
    return cvp_gpu_enter(&context, ask_compiled_architecture, (const void *)&card);
}

cvp_status cvp_gpu_match(cvp_gpu_context *context, const cvp_match_args *args) {
    request asked = {.contract = &cvp_match_contract, .args = args};
    CVP_TRY(cvp_validate_match(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_knn(cvp_gpu_context *context, const cvp_knn_args *args) {
    request asked = {.contract = &cvp_knn_contract, .args = args};
    CVP_TRY(cvp_validate_knn(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_radius(cvp_gpu_context *context, const cvp_radius_args *args) {
    request asked = {.contract = &cvp_radius_contract, .args = args};
    CVP_TRY(cvp_validate_radius(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_distances(cvp_gpu_context *context, const cvp_distances_args *args) {
    request asked = {.contract = &cvp_distances_contract, .args = args};
    CVP_TRY(cvp_validate_distances(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

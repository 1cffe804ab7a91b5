/* The GPU matchers: choose a variant, lay out the scratch memory, and enqueue the kernels. */
#include "gpu/match/describe.h"
#include "gpu/match/launch.h"
#include "gpu/runtime/arena.h"

/* The classic kernels take as many queries at a time as have this many bytes of scores. */
#define SCORE_BUDGET (INT64_C(256) << 20)

typedef struct plan {
    cvp_match_job job;
    const cvp_match_shape *shape;
    cvp_packing packing;
    int32_t batch;      /* queries per launch */
    bool stores_scores; /* classic, unless it selects as it goes */
    void *scores;
    cvp_match_lists partial, final;
} plan;

static cvp_match_problem problem_of(const cvp_match_job *job) {
    const bool few = job->ranks && job->keep <= 2 && !job->count.data;
    return (cvp_match_problem){job->queries, job->train_rows, job->row_bytes, few};
}

static cvp_status choose_shape(const cvp_gpu_context *context, plan *work) {
    const cvp_match_limits limits = {context->limits.multiprocessors, context->limits.shared_bytes_per_block};
    work->shape = context->variant[0] ? cvp_match_shape_named(context->variant)
                                      : cvp_match_default(problem_of(&work->job), limits);
    if (!work->shape)
        return cvp_fail(CVP_UNSUPPORTED, "variant: the matchers have none named \"%s\"", context->variant);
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
        work->partial.slices = cvp_tiled_slices(work->shape, problem_of(job), job->keep, resident_blocks);
    } else if (job->keep > 2 || job->count.data) {
        const int64_t bytes_per_query = cvp_max(job->train_rows, 1) * cvp_score_bytes(job->metric);
        work->stores_scores = true;
        work->batch = (int32_t)cvp_min(job->queries, cvp_ceil_div(SCORE_BUDGET, bytes_per_query));
    }
    return cvp_ok();
}

static bool needs_packing(const plan *work, cvp_input_rows rows) {
    const uint64_t layout = (uintptr_t)rows.data | (uint64_t)rows.pitch | (uint64_t)work->job.row_bytes;
    return work->packing.sign_bits || (work->shape->family == CVP_FAMILY_TILED && layout % CVP_VECTOR_BYTES != 0);
}

static void lay_out(plan *work, cvp_arena *scratch) {
    cvp_match_job *job = &work->job;
    if (job->images.count > 1)
        job->images.table = cvp_take(scratch, job->images.count, sizeof(cvp_train_image));
    if (needs_packing(work, job->query))
        work->packing.query = cvp_take(scratch, job->queries, work->packing.pitch);
    if (job->images.count > 1 || needs_packing(work, job->train))
        work->packing.train = cvp_take(scratch, job->train_rows, work->packing.pitch);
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

/* Kernel parameters are copied at launch, so unlike a memcpy this leaves a graph no host memory to depend on. */
static void store_image_table(cudaStream_t stream, const cvp_match_call *call, const cvp_train_images *images) {
    cvp_image_batch batch = {0};
    int32_t stored = 0;
    for (int64_t image = 0, position = 0; stored < images->count; image++) {
        const int64_t rows = cvp_image_train(call, image)->rows;
        if (rows == 0)
            continue;
        batch.images[batch.count++] = cvp_describe_image(call, image, position);
        position += rows;
        if (batch.count == CVP_IMAGE_BATCH || stored + batch.count == images->count) {
            cvp_launch_store_images(stream, &batch, images->table + stored);
            stored += batch.count;
            batch.count = 0;
        }
    }
}

static void pack_rows(cudaStream_t stream, cvp_match_job *job, cvp_packing packing) {
    if (packing.query || packing.train)
        cvp_launch_pack(stream, job, packing);
    if (packing.query)
        job->query = (cvp_input_rows){packing.query, packing.pitch};
    if (packing.train)
        job->train = (cvp_input_rows){packing.train, packing.pitch};
}

static void run_tiled(cudaStream_t stream, const plan *work) {
    const bool sliced = work->partial.slices > 1;
    cvp_launch_tiled(stream, &work->job, work->shape, sliced ? work->partial : work->final);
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

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_match_call *call = validated;
    plan work = {.job = cvp_match_job_of(call), .packing.sign_bits = cvp_sign_bits(call)};
    work.packing.pitch = (int32_t)cvp_round_up(work.job.row_bytes, CVP_VECTOR_BYTES);
    CVP_TRY(choose_shape(context, &work));
    if (work.job.queries == 0)
        return cvp_ok();
    CVP_TRY(divide_work(context, &work));

    cvp_arena measured = {NULL, 0};
    lay_out(&work, &measured);
    void *scratch = NULL;
    if (measured.used > 0)
        CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(&work, &(cvp_arena){scratch, 0});

    if (work.job.images.table)
        store_image_table(context->stream, call, &work.job.images);
    pack_rows(context->stream, &work.job, work.packing);
    if (work.shape->family == CVP_FAMILY_TILED)
        run_tiled(context->stream, &work);
    else
        run_classic(context->stream, &work);
    return cvp_ok();
}

cvp_status cvp_gpu_match(cvp_gpu_context *context, const cvp_match_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_match(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

cvp_status cvp_gpu_knn(cvp_gpu_context *context, const cvp_knn_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_knn(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

cvp_status cvp_gpu_radius(cvp_gpu_context *context, const cvp_radius_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_radius(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

cvp_status cvp_gpu_distances(cvp_gpu_context *context, const cvp_distances_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_distances(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

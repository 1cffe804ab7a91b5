/* match_pairs on the GPU: pack the images once, then search and list a batch of pairs at a time. */
#include "core/contracts/pairs.h"

#include <stdlib.h>

#include "gpu/dispatch/variants.h"
#include "gpu/match/inputs.h"
#include "gpu/pairs/job.h"
#include "gpu/pairs/variants.h"

/* A batch has no more slots, unless one pair does. That is work enough for any card. */
enum { BATCH_SLOTS = 1 << 22 };

typedef struct plan {
    const cvp_pairs_call *call;
    const cvp_pairs_shape *shape;
    cvp_mat *images;      /* those that no pair needs are left out */
    cvp_pair_side *sides; /* for each image */
    int64_t tiles, slots;
    cvp_match_call collection; /* the images, as the train rows of a matcher without queries */
    cvp_match_job packed;
    cvp_packing packing;
    cvp_pairs_job job;
    int64_t *totals; /* two, which the batches read and write in turn */
} plan;

static cvp_status choose_shape(cvp_gpu_context *context, plan *work) {
    const cvp_features features = cvp_features_of(&cvp_match_pairs_contract, &work->call->args);
    cvp_dispatch dispatch;
    CVP_TRY(cvp_gpu_dispatch(context, &dispatch));
    CVP_TRY(cvp_compiled_architecture(&dispatch.card.compiled_architecture));
    const char *variant = cvp_choose(&dispatch, &features, NULL).variant;
    work->shape = cvp_shape_named(features.routine, variant);
    if (!work->shape)
        return cvp_fail(CVP_UNSUPPORTED, "variant: match_pairs has none named \"%s\"", variant);
    const char *obstacle = cvp_pairs_obstacle(work->shape, &features, dispatch.card);
    return obstacle ? cvp_fail(CVP_UNSUPPORTED, "variant: %s %s", variant, obstacle) : cvp_ok();
}

static bool has_rows(const cvp_pairs_call *call, cvp_image_pair pair) {
    const cvp_mat *images = call->args.descriptors.items;
    return !cvp_is_empty(&images[pair.query]) && !cvp_is_empty(&images[pair.train]);
}

static void take_images(plan *work) {
    const cvp_mat_list *given = &work->call->args.descriptors;
    int64_t largest_pair = 0;
    for (int64_t number = 0; number < work->call->pair_count; number++) {
        const cvp_image_pair pair = cvp_pair_at(work->call, number);
        if (!has_rows(work->call, pair))
            continue;
        work->images[pair.query] = given->items[pair.query];
        work->images[pair.train] = given->items[pair.train];
        largest_pair = cvp_max(largest_pair, given->items[pair.query].rows + given->items[pair.train].rows);
    }
    const int64_t batch_pairs = cvp_min(work->call->pair_count, CVP_BATCH_PAIRS);
    work->slots = cvp_max(cvp_min(batch_pairs * largest_pair, BATCH_SLOTS), largest_pair);

    int64_t rows = 0;
    for (int64_t image = 0; image < given->count; image++) {
        const int64_t own = work->images[image].rows;
        work->sides[image] = (cvp_pair_side){(int32_t)rows, (int32_t)own, (int32_t)work->tiles, 0};
        rows += own;
        work->tiles += cvp_ceil_div(own, CVP_TILE_ROWS);
    }
    work->collection = (cvp_match_call){.goal = CVP_GOAL_NEAREST,
                                        .norm = work->call->args.norm,
                                        .query = work->call->format,
                                        .collection = {work->images, NULL, given->count},
                                        .train_rows = rows};
}

static cvp_way_back way_back_of(const plan *work) {
    const cvp_match_pairs_args *args = &work->call->args;
    if (args->mutual == CVP_MUTUAL_NONE)
        return CVP_NO_WAY_BACK;
    const bool needs_second = args->mutual == CVP_MUTUAL_RATIO && args->ratio < 1;
    const bool fits_one_atomic = cvp_score_bytes(work->packed.metric) == sizeof(uint32_t);
    return work->shape->tensor_warps == 0 && fits_one_atomic && !needs_second ? CVP_SAME_SEARCH : CVP_SECOND_SEARCH;
}

static void describe(plan *work) {
    const cvp_match_pairs_args *args = &work->call->args;
    work->packed = cvp_match_job_of(&work->collection);
    work->job = (cvp_pairs_job){.metric = work->packed.metric,
                                .row_bytes = work->packed.row_bytes,
                                .cutoff = work->packed.cutoff,
                                .way_back = way_back_of(work),
                                .ratio = args->ratio,
                                .ratio_back = args->mutual == CVP_MUTUAL_RATIO ? args->ratio : 1,
                                .max_distance = args->max_distance,
                                .matches = {args->matches.data, args->matches.pitch},
                                .distance = {args->distance.data, args->distance.pitch},
                                .counts = {args->counts.data, args->counts.pitch},
                                .capacity = args->matches.rows};
}

static void lay_out(plan *work, cvp_arena *scratch) {
    cvp_pairs_job *job = &work->job;
    work->packing = cvp_lay_out_inputs(&work->collection, &work->packed, true, scratch);
    work->totals = cvp_take(scratch, 2, sizeof *work->totals);
    job->nearest = cvp_take(scratch, work->slots, sizeof *job->nearest);
    if (work->shape->tensor_warps > 0)
        job->terms = cvp_take(scratch, work->tiles * CVP_TILE_ROWS, sizeof *job->terms);
    if (job->way_back == CVP_SAME_SEARCH)
        job->nearest_query = cvp_take(scratch, work->slots, sizeof *job->nearest_query);
    if (job->way_back == CVP_SECOND_SEARCH) {
        job->claimed = cvp_take(scratch, work->slots, sizeof *job->claimed);
        job->places = cvp_take(scratch, work->slots, sizeof *job->places);
        job->claim_counts = cvp_take(scratch, CVP_BATCH_PAIRS, sizeof *job->claim_counts);
    }
}

static void enqueue_terms(cudaStream_t stream, const plan *work) {
    const int64_t images = work->call->args.descriptors.count;
    cvp_image_sides batch = {0};
    for (int64_t image = 0; image < images; image++) {
        if (work->sides[image].rows > 0)
            batch.images[batch.count++] = work->sides[image];
        if (batch.count == CVP_BATCH_IMAGES || (batch.count > 0 && image == images - 1)) {
            cvp_launch_pair_terms(stream, &work->job, &batch);
            batch.count = 0;
        }
    }
}

typedef struct batch_size {
    int64_t slots;
    int32_t most_queries, most_claims;
} batch_size;

/* The pairs that are left are shared out evenly, so that the last batch fills the card as well as the others. */
static batch_size gather_batch(const plan *work, cvp_pairs_batch *batch) {
    const int64_t left = work->call->pair_count - batch->first_pair;
    const int64_t share = cvp_ceil_div(left, cvp_ceil_div(left, CVP_BATCH_PAIRS));
    batch_size size = {0};
    for (batch->count = 0; batch->count < share; batch->count++) {
        const cvp_image_pair pair = cvp_pair_at(work->call, batch->first_pair + batch->count);
        cvp_pair_sides sides = {0};
        if (has_rows(work->call, pair))
            sides = (cvp_pair_sides){work->sides[pair.query], work->sides[pair.train]};
        const int64_t end = size.slots + sides.query.rows + sides.train.rows;
        if (end > work->slots)
            break;
        if (sides.query.rows > 0) {
            sides.query.first_slot = (int32_t)size.slots;
            sides.train.first_slot = sides.query.first_slot + sides.query.rows;
        }
        batch->pairs[batch->count] = sides;
        size.slots = end;
        size.most_queries = (int32_t)cvp_max(size.most_queries, sides.query.rows);
        size.most_claims = (int32_t)cvp_max(size.most_claims, cvp_min(sides.query.rows, sides.train.rows));
    }
    return size;
}

static void search(cudaStream_t stream, const plan *work, const cvp_pairs_batch *batch, bool backward, int32_t rows) {
    if (work->shape->tensor_warps > 0)
        cvp_launch_tensor_search(stream, batch, backward, rows, work->shape->tensor_warps);
    else
        cvp_launch_plain_search(stream, batch, backward, rows);
}

static cvp_status enqueue_searches(cudaStream_t stream, const plan *work, const cvp_pairs_batch *batch,
                                   batch_size size) {
    const cvp_pairs_job *job = &work->job;
    if (job->way_back == CVP_SAME_SEARCH)
        CVP_TRY(cvp_cuda_status(
            cudaMemsetAsync(job->nearest_query, UINT8_MAX, (size_t)size.slots * sizeof *job->nearest_query, stream),
            "clearing the nearest queries"));
    search(stream, work, batch, false, size.most_queries);
    if (job->way_back == CVP_SECOND_SEARCH) {
        cvp_launch_claims(stream, batch);
        search(stream, work, batch, true, size.most_claims);
    }
    return cvp_ok();
}

static cvp_status enqueue_batches(cudaStream_t stream, const plan *work) {
    CVP_TRY(cvp_cuda_status(cudaMemsetAsync(work->totals, 0, sizeof *work->totals, stream), "clearing the total"));
    cvp_pairs_batch batch = {.job = work->job};
    int32_t turn = 0;
    for (; batch.first_pair < work->call->pair_count; batch.first_pair += batch.count, turn ^= 1) {
        const batch_size size = gather_batch(work, &batch);
        batch.total_before = &work->totals[turn];
        batch.total_after = &work->totals[turn ^ 1];
        if (size.slots > 0)
            CVP_TRY(enqueue_searches(stream, work, &batch, size));
        cvp_launch_matches(stream, &batch);
    }
    cvp_launch_unfilled(stream, &work->job, &work->totals[turn]);
    return cvp_ok();
}

static cvp_status enqueue_plan(cvp_gpu_context *context, plan *work) {
    CVP_TRY(choose_shape(context, work));
    take_images(work);
    describe(work);
    cvp_arena measured = {NULL, 0};
    lay_out(work, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(work, &(cvp_arena){scratch, 0});

    cvp_enqueue_inputs(context->stream, &work->collection, &work->packed, work->packing);
    work->job.rows = work->packed.train;
    if (work->job.terms)
        enqueue_terms(context->stream, work);
    return enqueue_batches(context->stream, work);
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    plan work = {.call = validated};
    const size_t images = (size_t)work.call->args.descriptors.count + 1;
    work.images = calloc(images, sizeof *work.images);
    work.sides = calloc(images, sizeof *work.sides);
    const cvp_status status = work.images && work.sides
                                  ? enqueue_plan(context, &work)
                                  : cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the table of images");
    free(work.images);
    free(work.sides);
    return status;
}

cvp_status cvp_gpu_match_pairs(cvp_gpu_context *context, const cvp_match_pairs_args *args) {
    cvp_pairs_call call;
    CVP_TRY(cvp_validate_match_pairs(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

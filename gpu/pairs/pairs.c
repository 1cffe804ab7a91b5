/* match_pairs on the GPU: pack the images once, then search and list a batch of pairs at a time. */
#include "core/contracts/pairs.h"

#include <stdlib.h>

#include "gpu/dispatch/variants.h"
#include "gpu/match/inputs.h"
#include "gpu/pairs/job.h"
#include "gpu/pairs/variants.h"

/* A batch has no more slots, unless one pair does. That is work enough for any card. */
enum { BATCH_SLOTS = 1 << 22, FILTERED_BATCH_SLOTS = 1 << 20 };

typedef struct plan {
    cvp_gpu_context *context;
    const cvp_pairs_call *call;
    const cvp_pairs_shape *shape;
    cvp_mat *images;      /* those that no pair needs are left out */
    cvp_pair_side *sides; /* for each image */
    int64_t tiles;
    int64_t largest_pair, slots; /* in rows; a batch has room for any one pair */
    cvp_match_call collection;   /* the images, as the train rows of a matcher without queries */
    cvp_match_job packed;
    cvp_packing packing;
    cvp_pairs_job job;
    int64_t *totals; /* two, which the batches read and write in turn */
} plan;

static cvp_status choose_shape(plan *work) {
    const cvp_features features = cvp_features_of(&cvp_match_pairs_contract, &work->call->args);
    cvp_dispatch dispatch;
    CVP_TRY(cvp_gpu_dispatch(work->context, &dispatch));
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

static bool filters(const plan *work) {
    return work->shape->tensor_warps > 0 && cvp_metric_of(work->call->format.type, work->call->args.norm) == CVP_L2_F32;
}

static void take_images(plan *work) {
    const cvp_mat_list *given = &work->call->args.descriptors;
    for (int64_t number = 0; number < work->call->pair_count; number++) {
        const cvp_image_pair pair = cvp_pair_at(work->call, number);
        if (!has_rows(work->call, pair))
            continue;
        work->images[pair.query] = given->items[pair.query];
        work->images[pair.train] = given->items[pair.train];
        work->largest_pair = cvp_max(work->largest_pair, work->images[pair.query].rows + work->images[pair.train].rows);
    }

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

static void lay_out_filter(plan *work, cvp_arena *scratch) {
    cvp_pairs_filter *filter = &work->job.filter;
    filter->centre = cvp_take(scratch, CVP_LONGEST_PAIR_PRODUCT, sizeof *filter->centre);
    filter->scale = cvp_take(scratch, 1, sizeof *filter->scale);
    filter->pitch = (int32_t)cvp_round_up(work->job.row_bytes / 2, CVP_VECTOR_BYTES);
    filter->rounded = cvp_take(scratch, work->collection.train_rows, filter->pitch);
    filter->terms = cvp_take(scratch, work->tiles * CVP_TILE_ROWS, sizeof *filter->terms);
    filter->shortlists = cvp_take(scratch, work->slots, sizeof *filter->shortlists);
    filter->left_over = cvp_take(scratch, work->slots, sizeof *filter->left_over);
    filter->left_over_counts = cvp_take(scratch, CVP_BATCH_PAIRS, sizeof *filter->left_over_counts);
}

static void lay_out(plan *work, cvp_arena *scratch) {
    cvp_pairs_job *job = &work->job;
    work->packing = cvp_lay_out_inputs(&work->collection, &work->packed, true, scratch);
    work->totals = cvp_take(scratch, 2, sizeof *work->totals);
    job->nearest = cvp_take(scratch, work->slots, sizeof *job->nearest);
    if (filters(work))
        lay_out_filter(work, scratch);
    else if (work->shape->tensor_warps > 0)
        job->terms = cvp_take(scratch, work->tiles * CVP_TILE_ROWS, sizeof *job->terms);
    if (job->way_back == CVP_SAME_SEARCH)
        job->nearest_query = cvp_take(scratch, work->slots, sizeof *job->nearest_query);
    if (job->way_back == CVP_SECOND_SEARCH) {
        job->claimed = cvp_take(scratch, work->slots, sizeof *job->claimed);
        job->places = cvp_take(scratch, work->slots, sizeof *job->places);
        job->claim_counts = cvp_take(scratch, CVP_BATCH_PAIRS, sizeof *job->claim_counts);
    }
}

static void launch_for_images(cudaStream_t stream, const plan *work,
                              void (*launch)(cudaStream_t, const cvp_pairs_job *, const cvp_image_sides *)) {
    const int64_t images = work->call->args.descriptors.count;
    cvp_image_sides batch = {0};
    for (int64_t image = 0; image < images; image++) {
        if (work->sides[image].rows > 0)
            batch.images[batch.count++] = work->sides[image];
        if (batch.count == CVP_BATCH_IMAGES || (batch.count > 0 && image == images - 1)) {
            launch(stream, &work->job, &batch);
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
    const int32_t warps = work->shape->tensor_warps;
    if (filters(work)) {
        cvp_launch_filtered_search(stream, batch, backward, rows, warps);
        cvp_launch_plain_search(stream, batch, backward, rows);
    } else if (warps > 0) {
        cvp_launch_tensor_search(stream, batch, backward, rows, warps);
    } else {
        cvp_launch_plain_search(stream, batch, backward, rows);
    }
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

static cvp_status enqueue_plan(plan *work) {
    cvp_gpu_context *context = work->context;
    describe(work);
    if (filters(work))
        CVP_TRY(cvp_prepare_filtered_search(&work->job));
    cvp_arena measured = {NULL, 0};
    lay_out(work, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    if (context->reserving)
        return cvp_ok();
    lay_out(work, &(cvp_arena){scratch, 0});

    cvp_enqueue_inputs(context->stream, &work->collection, &work->packed, work->packing);
    work->job.rows = work->packed.train;
    if (filters(work) && work->tiles > 0) {
        cvp_launch_pair_frame(context->stream, &work->job, work->packed.train_rows);
        launch_for_images(context->stream, work, cvp_launch_pair_rounding);
    } else if (work->job.terms) {
        launch_for_images(context->stream, work, cvp_launch_pair_terms);
    }
    return enqueue_batches(context->stream, work);
}

/* Halves the batches until they fit, or have room for just the largest pair. */
static cvp_status try_shape(plan work) {
    const int64_t batch_pairs = cvp_min(work.call->pair_count, CVP_BATCH_PAIRS);
    const int64_t most_slots = filters(&work) ? FILTERED_BATCH_SLOTS : BATCH_SLOTS;
    for (int64_t slots = cvp_min(batch_pairs * work.largest_pair, most_slots);; slots /= 2) {
        work.slots = cvp_max(slots, work.largest_pair);
        const cvp_status status = enqueue_plan(&work);
        if (status.code != CVP_OUT_OF_MEMORY || work.slots == work.largest_pair)
            return status;
    }
}

/* The plain search needs the least, and gives the same bits. */
static cvp_status try_all(const void *untyped) {
    plan work = *(const plan *)untyped;
    const cvp_status status = try_shape(work);
    const bool is_forced = work.context->variant[0] != '\0';
    if (status.code != CVP_OUT_OF_MEMORY || is_forced || work.shape->tensor_warps == 0)
        return status;
    work.shape = cvp_shape_named("match_pairs", "pairs-plain");
    return try_shape(work);
}

static cvp_status enqueue_fitted(plan *work) {
    CVP_TRY(choose_shape(work));
    take_images(work);
    return cvp_gpu_fit(work->context, try_all, work);
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    plan work = {.context = context, .call = validated};
    const size_t images = (size_t)work.call->args.descriptors.count + 1;
    work.images = calloc(images, sizeof *work.images);
    work.sides = calloc(images, sizeof *work.sides);
    const cvp_status status = work.images && work.sides
                                  ? enqueue_fitted(&work)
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

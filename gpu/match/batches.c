#include "gpu/match/batches.h"

#include <stdlib.h>

#include "gpu/dispatch/variants.h"

/* The filter takes as many queries at a time as have room for this many hits, of 8 bytes each. */
#define HIT_BUDGET (INT64_C(1) << 28)

enum {
    BUSY_BATCH = 1024, /* with fewer queries, a leaner variant is the smaller loss */
    MOST_SHAPES = 3
};

typedef struct fitting {
    cvp_gpu_context *context;
    const cvp_match_call *call;
    cvp_match_problem problem;
    const cvp_match_shape *shapes[MOST_SHAPES]; /* the chosen one, and then those that need less */
    int32_t shape_count;
    bool is_forced;
} fitting;

/* A view that is not given stays so. */
static cvp_mat some_rows(cvp_mat view, int64_t first, int64_t count) {
    if (view.rows > 0) {
        view.data = cvp_is_empty(&view) ? view.data : cvp_row(&view, first);
        view.rows = count;
    }
    return view;
}

/* `masks` has room for those of a collection. */
static cvp_match_call some_queries(cvp_match_call call, int64_t first, int64_t count, cvp_mat *masks) {
    cvp_mat *const by_query[] = {&call.query, &call.mask, &call.index, &call.distance, &call.image, &call.count};
    for (int32_t i = 0; i < CVP_COUNT(by_query); i++)
        *by_query[i] = some_rows(*by_query[i], first, count);
    if (call.collection.masks) {
        for (int64_t image = 0; image < call.collection.count; image++)
            masks[image] = some_rows(call.collection.masks[image], first, count);
        call.collection.masks = masks;
    }
    return call;
}

static cvp_status enqueue_queries(const fitting *f, const cvp_match_shape *shape, int64_t first, int64_t batch,
                                  cvp_mat *masks) {
    const cvp_match_call part = some_queries(*f->call, first, cvp_min(batch, f->call->query.rows - first), masks);
    return cvp_enqueue_batch(f->context, &part, f->problem, shape);
}

/* The last batch is cut into more slices, and may need more than a whole one. */
static cvp_status reserve_batches(const fitting *f, const cvp_match_shape *shape, int64_t batch, cvp_mat *masks) {
    const bool was_reserving = f->context->reserving;
    f->context->reserving = true;
    cvp_status status = enqueue_queries(f, shape, 0, batch, masks);
    if (status.code == CVP_OK)
        status = enqueue_queries(f, shape, (f->call->query.rows - 1) / batch * batch, batch, masks);
    f->context->reserving = was_reserving;
    return status;
}

static cvp_status enqueue_in_batches(const fitting *f, const cvp_match_shape *shape, int64_t batch) {
    const int64_t queries = f->call->query.rows;
    if (batch == queries)
        return cvp_enqueue_batch(f->context, f->call, f->problem, shape);
    cvp_mat *masks = calloc((size_t)f->call->collection.count + 1, sizeof *masks);
    if (!masks)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the masks of a batch");
    cvp_status status = reserve_batches(f, shape, batch, masks);
    for (int64_t first = 0; first < queries && status.code == CVP_OK && !f->context->reserving; first += batch)
        status = enqueue_queries(f, shape, first, batch, masks);
    free(masks);
    return status;
}

/* Halves the batches until they fit, or would have under `fewest` queries. */
static cvp_status try_shape(const fitting *f, const cvp_match_shape *shape, int64_t fewest) {
    const int64_t queries = f->call->query.rows;
    const int64_t most =
        cvp_filters(shape, f->problem) ? HIT_BUDGET / cvp_filter_sizes_of(f->problem).capacity : queries;
    const int64_t batches = cvp_ceil_div(queries, most);
    for (int64_t batch = cvp_ceil_div(queries, batches);; batch = cvp_ceil_div(batch, 2)) {
        const cvp_status status = enqueue_in_batches(f, shape, batch);
        if (status.code != CVP_OUT_OF_MEMORY || batch < 2 * fewest)
            return status;
    }
}

static cvp_status try_all(const void *untyped) {
    static const int64_t fewest[] = {BUSY_BATCH, 1};
    const fitting *f = untyped;
    cvp_status status = cvp_ok();
    for (int32_t round = 0; round < CVP_COUNT(fewest); round++) {
        for (int32_t i = 0; i < f->shape_count; i++) {
            status = try_shape(f, f->shapes[i], fewest[round]);
            if (status.code != CVP_OUT_OF_MEMORY)
                return status;
        }
    }
    return f->is_forced ? status : try_shape(f, cvp_shape_named("match", "in-place"), 1);
}

cvp_status cvp_enqueue_fitted(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                              cvp_card card, const cvp_match_shape *shape) {
    static const char *const leaner[MOST_SHAPES - 1] = {"tiled-64x128", "classic-16x16"};
    fitting f = {context, call, problem, {shape}, 1, context->variant[0] != '\0'};
    for (int32_t i = 0; i < CVP_COUNT(leaner) && !f.is_forced; i++) {
        const cvp_match_shape *other = cvp_shape_named("match", leaner[i]);
        if (other->family != shape->family && cvp_match_shared_bytes(other) <= card.shared_bytes_per_block)
            f.shapes[f.shape_count++] = other;
    }
    return cvp_gpu_fit(context, try_all, &f);
}

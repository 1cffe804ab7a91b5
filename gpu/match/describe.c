#include "gpu/match/describe.h"

/* Above every score that is a distance, +inf included. */
static uint64_t end_of_scores(cvp_metric metric) {
    if (metric == CVP_L1_F32 || metric == CVP_L2_F32)
        return UINT64_C(0x7f800000) + 1;
    if (metric == CVP_L2_S32)
        return UINT64_C(0x7ff0000000000000) + 1;
    return cvp_score_bytes(metric) == 8 ? UINT64_MAX : UINT32_MAX;
}

/* The lowest score whose reported distance reaches the limit. */
static uint64_t first_score_outside(cvp_metric metric, double limit) {
    uint64_t low = 0, high = end_of_scores(metric);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if ((double)cvp_reported_distance(metric, middle) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static cvp_input_rows input_of(const cvp_mat *view) {
    return (cvp_input_rows){view->data, view->pitch};
}

static cvp_output_rows output_of(const cvp_mat *view) {
    return (cvp_output_rows){view->data, view->pitch};
}

cvp_train_image cvp_describe_image(const cvp_match_call *call, int64_t image, int64_t first_position) {
    const cvp_mat *mask = cvp_image_mask(call, image);
    return (cvp_train_image){.train = input_of(cvp_image_train(call, image)),
                             .mask = mask ? input_of(mask) : (cvp_input_rows){NULL, 0},
                             .first_position = (int32_t)first_position,
                             .number = (int32_t)image};
}

static cvp_train_images images_of(const cvp_match_call *call) {
    cvp_train_images images = {0};
    for (int64_t image = 0; image < cvp_image_count(call); image++) {
        if (cvp_image_train(call, image)->rows == 0)
            continue;
        if (images.count++ == 0)
            images.first = cvp_describe_image(call, image, 0);
        if (cvp_image_mask(call, image))
            images.masked = true;
    }
    return images;
}

cvp_match_job cvp_match_job_of(const cvp_match_call *call) {
    const cvp_metric metric = cvp_metric_of(call->query.type, call->norm);
    const cvp_train_images images = images_of(call);
    const bool ranks = call->goal != CVP_GOAL_ALL;
    return (cvp_match_job){
        .metric = metric,
        .queries = (int32_t)call->query.rows,
        .train_rows = (int32_t)call->train_rows,
        .row_bytes = (int32_t)call->query.cols * cvp_packed_size(call->query.type),
        .query = input_of(&call->query),
        .train = images.first.train,
        .images = images,
        .ranks = ranks,
        .cutoff = call->goal == CVP_GOAL_WITHIN ? first_score_outside(metric, call->limit) : end_of_scores(metric),
        .slots = (int32_t)call->slots,
        .keep = ranks ? (int32_t)cvp_min(call->slots, call->train_rows) : 0,
        .index = output_of(&call->index),
        .distance = output_of(&call->distance),
        .image = output_of(&call->image),
        .count = output_of(&call->count),
    };
}

uint32_t cvp_sign_bits(const cvp_match_call *call) {
    if (call->norm == CVP_NORM_HAMMING)
        return 0;
    if (call->query.type == CVP_S8)
        return 0x80808080;
    return call->query.type == CVP_S16 ? 0x80008000 : 0;
}

/* The GPU filters: choose a kernel, lay out its tiles, and enqueue it. */
#include "core/base/types.h"
#include "gpu/filter/launch.h"
#include "gpu/filter/variants.h"
#include "gpu/runtime/context.h"

enum { WARP = 32, VECTOR_BYTES = 16, FLOAT_BYTES = 4, LONGEST_GRID_SIDE = 65535 };

static cvp_filter_job job_of(const cvp_filter_call *call, int32_t threads) {
    cvp_filter_job job = {.kind = call->kind,
                          .src = call->src,
                          .dst = call->dst,
                          .border_x = call->border_x,
                          .border_y = call->border_y,
                          .taps = call->kernel.data,
                          .taps_y = call->kernel_y.data,
                          .taps_stride = call->kernel.pitch / FLOAT_BYTES,
                          .width = call->width,
                          .height = call->height,
                          .anchor_x = call->anchor_x,
                          .anchor_y = call->anchor_y,
                          .scale = call->kind == CVP_FILTER_BOX ? 1 / (float)(call->width * call->height) : 1,
                          .threads = threads};
    for (int32_t channel = 0; channel < 4; channel++) {
        union {
            uint32_t bits;
            uint16_t narrow;
            float real;
        } value = {0};
        cvp_traits_of(call->src.type)->store(&call->border_value[channel], 1, &value);
        job.constant[channel] = value.bits;
    }
    return job;
}

static bool has_unrolled_window(const cvp_filter_job *job) {
    const int32_t side = job->width;
    return (side == 3 || side == 5 || side == 7) && job->height == side && job->anchor_x == side / 2 &&
           job->anchor_y == side / 2;
}

/* The kernels for centred squares load their tiles alike, as bytes or as floats. */
typedef struct square_kernel {
    void (*launch)(cudaStream_t stream, const cvp_filter_job *job);
    int32_t tile_rows, tile_values, value_bytes;
} square_kernel;

/* Tall tiles repeat fewer rows, but the device must have several rounds of them. */
static int32_t rolling_tile_rows(const cvp_filter_job *job, int32_t multiprocessors) {
    enum { LOWEST = 32, TALLEST = 128, TILES_PER_MULTIPROCESSOR = 12 };
    const int64_t across = cvp_ceil_div(job->src.cols * job->src.channels, CVP_ROLLING_TILE_VALUES);
    int32_t rows = TALLEST;
    while (rows > LOWEST && across * (job->src.rows / rows) < (int64_t)TILES_PER_MULTIPROCESSOR * multiprocessors)
        rows /= 2;
    return rows;
}

static square_kernel square_kernel_for(const cvp_filter_job *job, bool rolls, int32_t multiprocessors) {
    if (job->dst.type == CVP_U8 && job->kind == CVP_FILTER_BOX)
        return (square_kernel){cvp_launch_byte_box, CVP_BYTE_BOX_TILE_ROWS, CVP_BYTE_BOX_TILE_VALUES, 1};
    if (job->dst.type == CVP_U8 && job->kind == CVP_FILTER_SEPARABLE && rolls)
        return (square_kernel){cvp_launch_rolling_filter, rolling_tile_rows(job, multiprocessors),
                               CVP_ROLLING_TILE_VALUES, 1};
    return (square_kernel){cvp_launch_unrolled_filter, job->threads / WARP * CVP_FILTER_WARP_ROWS,
                           CVP_FILTER_TILE_VALUES, FLOAT_BYTES};
}

static void lay_out_square(cvp_filter_job *job, square_kernel kernel) {
    job->tile_rows = kernel.tile_rows;
    job->halo = (int32_t)cvp_round_up((int64_t)job->anchor_x * job->src.channels, VECTOR_BYTES / kernel.value_bytes);
    job->stride = kernel.tile_values + 2 * job->halo;
    job->quads = job->stride / 4;
    job->shared_bytes =
        (job->tile_rows + job->height - 1) * job->stride * kernel.value_bytes + job->threads * VECTOR_BYTES;
}

/* The stride is odd, so that lanes in different rows read different banks. Tiles are made lower until one fits. */
static void lay_out_sliding(cvp_filter_job *job, int32_t shared_limit) {
    const bool is_dense = job->kind == CVP_FILTER_DENSE;
    const int32_t channels = job->src.channels, after = (job->width - 1 - job->anchor_x) * channels;
    const int32_t taps = is_dense ? job->width * job->height : job->width + job->height;
    job->halo = (int32_t)cvp_round_up((int64_t)job->anchor_x * channels, 4);
    job->quads = (int32_t)cvp_ceil_div(job->halo + CVP_FILTER_TILE_VALUES + after, 4);
    job->stride =
        4 * job->quads + 1 + (!is_dense && channels == 3 ? CVP_FILTER_RUN_VALUES - CVP_FILTER_TILE_VALUES : 0);
    for (;; job->threads /= 2) {
        job->tile_rows = job->threads / WARP * CVP_FILTER_WARP_ROWS;
        const int32_t rows = job->tile_rows + job->height - 1, sums = is_dense ? 0 : CVP_FILTER_RUN_VALUES + 1;
        job->shared_bytes = (rows * (job->stride + sums) + taps) * FLOAT_BYTES;
        if (job->shared_bytes <= shared_limit || job->threads == WARP)
            return;
    }
}

static cvp_status count_tiles(cvp_filter_job *job, int32_t tile_values) {
    const int64_t across = cvp_ceil_div(job->src.cols * job->src.channels, tile_values);
    const int64_t down = cvp_ceil_div(job->src.rows, job->tile_rows), layers = cvp_ceil_div(down, LONGEST_GRID_SIDE);
    if (across > INT32_MAX || layers > LONGEST_GRID_SIDE)
        return cvp_fail(CVP_UNSUPPORTED, "src: has more tiles than a launch has blocks");
    job->grid[0] = (uint32_t)across;
    job->grid[1] = (uint32_t)cvp_ceil_div(down, layers);
    job->grid[2] = (uint32_t)layers;
    return cvp_ok();
}

typedef struct request {
    cvp_filter_call call;
    cvp_features features;
} request;

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const request *asked = validated;
    const cvp_filter_call *call = &asked->call;
    const cvp_filter_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, asked->features, (const void **)&shape));
    if (context->reserving || cvp_is_empty(&call->src))
        return cvp_ok();

    cvp_filter_job job = job_of(call, shape->threads);
    if (!shape->unrolls || !has_unrolled_window(&job)) {
        const int32_t limit = context->limits.shared_bytes_per_block;
        lay_out_sliding(&job, limit);
        CVP_TRY(count_tiles(&job, CVP_FILTER_TILE_VALUES));
        return cvp_launch_sliding_filter(context->stream, &job, limit);
    }
    const square_kernel kernel = square_kernel_for(&job, shape->rolls, context->limits.multiprocessors);
    lay_out_square(&job, kernel);
    CVP_TRY(count_tiles(&job, kernel.tile_values));
    kernel.launch(context->stream, &job);
    return cvp_ok();
}

cvp_status cvp_gpu_box_filter(cvp_gpu_context *context, const cvp_box_filter_args *args) {
    cvp_box_filter_args valid;
    CVP_TRY(cvp_validate_box_filter(args, CVP_DEVICE, &valid));
    const request asked = {cvp_box_filter_call(&valid), cvp_features_of(&cvp_box_filter_contract, &valid)};
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_filter2d(cvp_gpu_context *context, const cvp_filter2d_args *args) {
    cvp_filter2d_args valid;
    CVP_TRY(cvp_validate_filter2d(args, CVP_DEVICE, &valid));
    const request asked = {cvp_filter2d_call(&valid), cvp_features_of(&cvp_filter2d_contract, &valid)};
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_sep_filter2d(cvp_gpu_context *context, const cvp_sep_filter2d_args *args) {
    cvp_sep_filter2d_args valid;
    CVP_TRY(cvp_validate_sep_filter2d(args, CVP_DEVICE, &valid));
    const request asked = {cvp_sep_filter2d_call(&valid), cvp_features_of(&cvp_sep_filter2d_contract, &valid)};
    return cvp_gpu_enter(context, enqueue, &asked);
}

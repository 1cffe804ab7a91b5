/* Template matching on the GPU: choose a way, lay out its scratch memory, and enqueue its kernels. */
#include <math.h>

#include "core/contracts/template.h"
#include "gpu/runtime/arena.h"
#include "gpu/template/job.h"
#include "gpu/template/variants.h"

/* Of two bytes each, in 31 bits. One band of the widest template needs all 32. */
enum { MOST_PRODUCTS = INT32_MAX / (255 * 255) };

/* A smaller template uses a pixel too few times to repay its trip through shared memory. */
enum { LEAST_STAGED_PIXELS = 64 };

/* A way is called twice: with an arena that only measures, and then to launch. */
typedef cvp_status (*way)(const cvp_gpu_context *context, const cvp_match_template_args *call,
                          const cvp_template_shape *shape, cvp_arena *scratch);

static cvp_direct_job direct_job(const cvp_match_template_args *call, cvp_arena *scratch) {
    cvp_direct_job job = {.call = *call};
    job.summary = cvp_take(scratch, 1, sizeof *job.summary);
    job.weights = cvp_take(scratch, call->templ.rows * call->templ.cols * call->templ.channels, sizeof(double));
    return job;
}

static bool is_float_product(const cvp_match_template_args *call) {
    return call->src.type == CVP_F32 && call->method == CVP_TEMPLATE_CCORR;
}

static cvp_status by_terms(const cvp_gpu_context *context, const cvp_match_template_args *call,
                           const cvp_template_shape *shape, cvp_arena *scratch) {
    (void)shape;
    const cvp_direct_job job = direct_job(call, scratch);
    if (!scratch->base)
        return cvp_ok();
    cvp_launch_weigh_template(context->stream, &job);
    if (is_float_product(call) && call->templ.rows * call->templ.cols >= LEAST_STAGED_PIXELS)
        cvp_launch_float_products(context->stream, &job);
    else
        cvp_launch_direct_scores(context->stream, &job);
    return cvp_ok();
}

static bool suits(int32_t bits, int64_t side, const cvp_template_shape *shape) {
    return side <= 1 << bits && 1 << bits <= cvp_max(shape->fourier_side, 4 * side);
}

/* The tiles that need the least arithmetic. */
static cvp_fourier_job cheapest_tiles(const cvp_match_template_args *call, const cvp_template_shape *shape) {
    cvp_fourier_job best = {0};
    double least = INFINITY;
    for (int32_t down = 0; down <= CVP_FOURIER_BITS; down++)
        for (int32_t across = CVP_FOURIER_BITS - down; across <= CVP_FOURIER_BITS; across++) {
            if (!suits(down, call->templ.rows, shape) || !suits(across, call->templ.cols, shape))
                continue;
            cvp_fourier_job job = {.row_bits = down,
                                   .col_bits = across,
                                   .step_rows = (1 << down) - (int32_t)call->templ.rows + 1,
                                   .step_cols = (1 << across) - (int32_t)call->templ.cols + 1};
            job.tiles_across = cvp_ceil_div(call->dst.cols, job.step_cols);
            job.tiles = job.tiles_across * cvp_ceil_div(call->dst.rows, job.step_rows);
            job.pairs = cvp_ceil_div(job.tiles, 2);
            const double cost = ldexp((double)job.pairs + 0.5, down + across) * (down + across);
            if (cost < least)
                least = cost, best = job;
        }
    return best;
}

static cvp_status by_transforms(const cvp_gpu_context *context, const cvp_match_template_args *call,
                                const cvp_template_shape *shape, cvp_arena *scratch) {
    cvp_fourier_job job = cheapest_tiles(call, shape);
    const int64_t points = ((job.pairs + 1) * call->src.channels) << (job.row_bits + job.col_bits);
    const int64_t scores = call->dst.rows * call->dst.cols;
    job.direct = direct_job(call, scratch);
    job.twiddles = cvp_take(scratch, CVP_FOURIER_POINTS / 2, sizeof(double2));
    job.planes = cvp_take(scratch, points, sizeof(double2));
    job.norms = cvp_take(scratch, points / CVP_FOURIER_POINTS, sizeof(double));
    job.columns = cvp_take(scratch, call->dst.rows * call->src.cols, sizeof(double2));
    job.partial = cvp_take(scratch, call->dst.rows * call->src.cols, sizeof(double2));
    job.energies = cvp_take(scratch, scores * call->src.channels, sizeof(double));
    job.doubtful = (int64_t *)job.partial; /* which is free by then */
    if (!scratch->base)
        return cvp_prepare_fourier_scores();
    cvp_launch_weigh_template(context->stream, &job.direct);
    cvp_launch_window_energies(context->stream, &job);
    cvp_launch_fourier_scores(context->stream, &job);
    cvp_launch_doubtful_scores(context->stream, &job, context->limits.multiprocessors);
    return cvp_ok();
}

static cvp_byte_job byte_tiles(const cvp_match_template_args *call, int32_t tile_cols) {
    const cvp_mat *templ = &call->templ;
    const int64_t tiles_down = cvp_ceil_div(call->dst.rows, CVP_BYTE_TILE_ROWS);
    cvp_byte_job job = {.call = *call,
                        .tile_cols = tile_cols,
                        .steps = (int32_t)cvp_ceil_div(templ->cols + CVP_SHIFTS - 1, CVP_STEP_BYTES),
                        .bands = (int32_t)cvp_ceil_div(templ->rows, CVP_BAND_ROWS),
                        .bands_per_block =
                            (int32_t)cvp_max(MOST_PRODUCTS / (cvp_min(templ->rows, CVP_BAND_ROWS) * templ->cols), 1),
                        .tiles_across = cvp_ceil_div(call->dst.cols, tile_cols),
                        .word_rows = (int32_t)cvp_round_up(templ->rows, 4)};
    job.slabs = (int32_t)cvp_ceil_div((int64_t)job.bands * templ->channels, job.bands_per_block);
    job.tiles = job.tiles_across * tiles_down;
    job.word_pitch = CVP_SHIFTS + job.steps * CVP_STEP_BYTES;
    job.plane_rows = tiles_down * CVP_BYTE_TILE_ROWS + job.word_rows;
    job.plane_pitch = job.tiles_across * tile_cols + (int64_t)job.steps * CVP_STEP_BYTES;
    return job;
}

static cvp_status by_matrix_unit(const cvp_gpu_context *context, const cvp_match_template_args *call,
                                 const cvp_template_shape *shape, cvp_arena *scratch) {
    cvp_byte_job job = byte_tiles(call, shape->tile_cols);
    const int64_t channels = call->src.channels, scores = call->dst.rows * call->dst.cols;
    job.planes = cvp_take(scratch, channels * job.plane_rows, job.plane_pitch);
    job.words = cvp_take(scratch, channels * job.word_rows * job.word_pitch, sizeof(uint32_t));
    job.summary = cvp_take(scratch, 1, sizeof *job.summary);
    if (call->method != CVP_TEMPLATE_CCORR)
        job.columns = cvp_take(scratch, call->dst.rows * call->src.cols * channels, sizeof(uint2));
    if (job.slabs > 1)
        job.products = cvp_take(scratch, scores, sizeof *job.products);
    if (!scratch->base)
        return cvp_ok();
    if (job.products)
        CVP_TRY(
            cvp_cuda_status(cudaMemsetAsync(job.products, 0, (size_t)scores * sizeof *job.products, context->stream),
                            "clearing the correlation"));
    cvp_launch_byte_layout(context->stream, &job);
    cvp_launch_byte_products(context->stream, &job);
    if (job.columns || job.products)
        cvp_launch_byte_scores(context->stream, &job);
    return cvp_ok();
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_match_template_args *call = validated;
    const cvp_template_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_match_template_contract, call), (const void **)&shape));
    if (cvp_is_empty(&call->src))
        return cvp_ok();
    const int64_t direct_pixels = cvp_max(shape->direct_pixels, is_float_product(call) ? shape->ccorr_pixels : 0);
    const way chosen = call->templ.rows * call->templ.cols <= direct_pixels ? by_terms
                       : call->src.type == CVP_U8                           ? by_matrix_unit
                                                                            : by_transforms;
    cvp_arena measured = {NULL, 0};
    CVP_TRY(chosen(context, call, shape, &measured));
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    return context->reserving ? cvp_ok() : chosen(context, call, shape, &(cvp_arena){scratch, 0});
}

cvp_status cvp_gpu_match_template(cvp_gpu_context *context, const cvp_match_template_args *args) {
    cvp_match_template_args call;
    CVP_TRY(cvp_validate_match_template(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

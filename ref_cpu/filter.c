/* The reference filters: block by block, summed in f64 and rounded once. */
#include <string.h>

#include "core/base/hot.h"
#include "core/base/types.h"
#include "core/contracts/filter.h"
#include "ref_cpu/border.h"

enum {
    SIDE = CVP_FILTER_MAX_SIDE,
    BLOCK_ROWS = 32,
    BLOCK_VALUES = 192, /* whole pixels for every channel count */
    EXTENDED_VALUES = BLOCK_VALUES + 4 * (SIDE - 1),
    PARALLEL_BLOCKS = 16
};

static const float *taps_of(const cvp_mat *kernel, int32_t row) {
    return kernel->data ? cvp_row(kernel, row) : NULL;
}

static void load_extended(const cvp_filter_call *call, int64_t y, int64_t left, int64_t pixels, double *to) {
    const cvp_mat *src = &call->src;
    const cvp_traits *traits = cvp_traits_of(src->type);
    const int64_t row = cvp_ref_border_index(y, src->rows, call->border_y), channels = src->channels;
    for (int64_t done = 0; done < pixels;) {
        const int64_t x = left + done, col = cvp_ref_border_index(x, src->cols, call->border_x);
        const bool is_constant = row < 0 || col < 0;
        const int64_t run = !is_constant && col == x ? cvp_min(pixels - done, src->cols - x) : 1;
        if (is_constant)
            memcpy(to + done * channels, call->border_value, (size_t)channels * sizeof *to);
        else
            traits->load((const uint8_t *)cvp_row(src, row) + col * channels * traits->size, run * channels,
                         to + done * channels);
        done += run;
    }
}

/* Adds `count` taps, whose values lie `step` apart, to each sum. No taps stand for ones. */
CVP_HOT static void accumulate(double *restrict sums, int64_t values, const double *restrict from, int64_t step,
                               const float *taps, int32_t count) {
    for (int32_t k = 0; k < count; k++) {
        const double tap = taps ? (double)taps[k] : 1;
        for (int64_t i = 0; i < values; i++)
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot tell that rows are loaded */
            sums[i] += tap * from[k * step + i];
    }
}

static void filter_block(const cvp_filter_call *call, int64_t top, int64_t left) {
    const cvp_traits *traits = cvp_traits_of(call->dst.type);
    const int64_t channels = call->src.channels, rows = cvp_min(BLOCK_ROWS, call->src.rows - top);
    const int64_t pixels = cvp_min(BLOCK_VALUES / channels, call->src.cols - left), values = pixels * channels;
    const size_t bytes = (size_t)values * sizeof(double);
    double lines[(BLOCK_ROWS + SIDE - 1) * EXTENDED_VALUES], sums[BLOCK_VALUES];
    for (int64_t y = 0; y < rows + call->height - 1; y++) {
        double *line = lines + y * EXTENDED_VALUES;
        load_extended(call, top + y - call->anchor_y, left - call->anchor_x, pixels + call->width - 1, line);
        if (call->kind != CVP_FILTER_DENSE) {
            memset(sums, 0, bytes);
            accumulate(sums, values, line, channels, taps_of(&call->kernel, 0), call->width);
            memcpy(line, sums, bytes);
        }
    }
    for (int64_t y = 0; y < rows; y++) {
        const double *window = lines + y * EXTENDED_VALUES;
        memset(sums, 0, bytes);
        if (call->kind == CVP_FILTER_DENSE)
            for (int32_t k = 0; k < call->height; k++, window += EXTENDED_VALUES)
                accumulate(sums, values, window, channels, taps_of(&call->kernel, k), call->width);
        else
            accumulate(sums, values, window, EXTENDED_VALUES, taps_of(&call->kernel_y, 0), call->height);
        if (call->kind == CVP_FILTER_BOX)
            for (int64_t i = 0; i < values; i++)
                sums[i] /= call->width * call->height;
        traits->store(sums, values, (uint8_t *)cvp_row(&call->dst, top + y) + left * channels * traits->size);
    }
}

static cvp_status filter(cvp_filter_call call) {
    const int64_t pixels = BLOCK_VALUES / call.src.channels, across = cvp_ceil_div(call.src.cols, pixels);
    const int64_t blocks = across * cvp_ceil_div(call.src.rows, BLOCK_ROWS);
#pragma omp parallel for if (blocks > PARALLEL_BLOCKS)
    for (int64_t block = 0; block < blocks; block++)
        filter_block(&call, block / across * BLOCK_ROWS, block % across * pixels);
    return cvp_ok();
}

cvp_status cvp_ref_box_filter(const cvp_box_filter_args *args) {
    cvp_box_filter_args valid;
    CVP_TRY(cvp_validate_box_filter(args, CVP_HOST, &valid));
    return filter(cvp_box_filter_call(&valid));
}

cvp_status cvp_ref_filter2d(const cvp_filter2d_args *args) {
    cvp_filter2d_args valid;
    CVP_TRY(cvp_validate_filter2d(args, CVP_HOST, &valid));
    return filter(cvp_filter2d_call(&valid));
}

cvp_status cvp_ref_sep_filter2d(const cvp_sep_filter2d_args *args) {
    cvp_sep_filter2d_args valid;
    CVP_TRY(cvp_validate_sep_filter2d(args, CVP_HOST, &valid));
    return filter(cvp_sep_filter2d_call(&valid));
}

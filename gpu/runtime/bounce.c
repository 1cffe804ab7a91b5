#include "gpu/runtime/bounce.h"

#include <string.h>

enum { LEAST_BOUNCED_BYTES = 4 << 20, BYTES_PER_TASK = 128 << 10 };

/* The two sides of a copy as rows of bytes, cut into pieces that fit a buffer: whole rows, or parts of one. */
typedef struct cutting {
    cvp_mat host, device;
    int64_t piece_rows, piece_cols, pieces_across, count;
} cutting;

typedef struct piece {
    cvp_mat host, buffer, device;
    cudaEvent_t idle;
} piece;

static cvp_mat bytes_at(const cvp_mat *view, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    cvp_mat part = cvp_mat_view((uint8_t *)cvp_row(view, row) + col, rows, cols, 1, CVP_U8, view->memory);
    if (rows > 1)
        part.pitch = view->pitch;
    return part;
}

static cutting cut(const cvp_mat *host, const cvp_mat *device) {
    int64_t rows = host->rows, cols = cvp_row_bytes(host);
    if (host->pitch == cols && device->pitch == cols)
        cols *= rows, rows = 1;
    cutting plan = {.host = bytes_at(host, 0, 0, rows, cols), .device = bytes_at(device, 0, 0, rows, cols)};
    plan.piece_cols = cvp_min(cols, CVP_BOUNCE_BYTES);
    plan.piece_rows = CVP_BOUNCE_BYTES / plan.piece_cols;
    plan.pieces_across = cvp_ceil_div(cols, plan.piece_cols);
    plan.count = cvp_ceil_div(rows, plan.piece_rows) * plan.pieces_across;
    return plan;
}

static piece piece_at(const cvp_bounce *bounce, const cutting *plan, int64_t index) {
    const int64_t row = index / plan->pieces_across * plan->piece_rows;
    const int64_t col = index % plan->pieces_across * plan->piece_cols;
    const int64_t rows = cvp_min(plan->piece_rows, plan->host.rows - row);
    const int64_t cols = cvp_min(plan->piece_cols, plan->host.cols - col);
    return (piece){.host = bytes_at(&plan->host, row, col, rows, cols),
                   .buffer = cvp_mat_view(bounce->buffer[index % 2], rows, cols, 1, CVP_U8, CVP_HOST),
                   .device = bytes_at(&plan->device, row, col, rows, cols),
                   .idle = bounce->idle[index % 2]};
}

/* Tasks are equal runs of bytes, so that long rows and short ones spread over the threads alike. */
static void copy_on_host(const cvp_mat *to, const cvp_mat *from) {
    const int64_t cols = from->cols, bytes = from->rows * cols;
#pragma omp parallel for schedule(static) if (bytes > 4 * BYTES_PER_TASK)
    for (int64_t start = 0; start < bytes; start += BYTES_PER_TASK) {
        const int64_t end = cvp_min(start + BYTES_PER_TASK, bytes);
        for (int64_t at = start, row = start / cols, col = start % cols; at < end; row++, col = 0) {
            const int64_t length = cvp_min(cols - col, end - at);
            memcpy((uint8_t *)cvp_row(to, row) + col, (const uint8_t *)cvp_row(from, row) + col, (size_t)length);
            at += length;
        }
    }
}

static cudaError_t enqueue_and_mark(cudaStream_t stream, const cvp_mat *to, const cvp_mat *from, cudaEvent_t idle) {
    const cudaError_t error = cvp_enqueue_copy(stream, to, from);
    return error == cudaSuccess ? cudaEventRecord(idle, stream) : error;
}

static cudaError_t upload(const cvp_bounce *bounce, cudaStream_t stream, cutting plan) {
    cudaError_t error = cudaSuccess;
    for (int64_t i = 0; i < plan.count && error == cudaSuccess; i++) {
        const piece next = piece_at(bounce, &plan, i);
        error = cudaEventSynchronize(next.idle);
        if (error != cudaSuccess)
            break;
        copy_on_host(&next.buffer, &next.host);
        error = enqueue_and_mark(stream, &next.device, &next.buffer, next.idle);
    }
    return error;
}

/* The device runs one piece ahead of the host. */
static cudaError_t download(const cvp_bounce *bounce, cudaStream_t stream, cutting plan) {
    cudaError_t error = cudaSuccess;
    for (int64_t i = 0; i <= plan.count && error == cudaSuccess; i++) {
        if (i < plan.count) {
            const piece next = piece_at(bounce, &plan, i);
            error = enqueue_and_mark(stream, &next.buffer, &next.device, next.idle);
        }
        if (i > 0 && error == cudaSuccess) {
            const piece previous = piece_at(bounce, &plan, i - 1);
            error = cudaEventSynchronize(previous.idle);
            if (error == cudaSuccess)
                copy_on_host(&previous.host, &previous.buffer);
        }
    }
    return error;
}

/* Without the buffers a copy is only slower, so a failure is not reported. */
static bool prepare(cvp_bounce *bounce) {
    for (int32_t i = 0; i < 2; i++) {
        if ((bounce->buffer[i] || cudaMallocHost(&bounce->buffer[i], CVP_BOUNCE_BYTES) == cudaSuccess) &&
            (bounce->idle[i] || cudaEventCreateWithFlags(&bounce->idle[i], cudaEventDisableTiming) == cudaSuccess))
            continue;
        (void)cudaGetLastError();
        return false;
    }
    return true;
}

static bool prepare_small(cvp_bounce *bounce) {
    if (!bounce->small && cudaMallocHost(&bounce->small, LEAST_BOUNCED_BYTES) != cudaSuccess)
        (void)cudaGetLastError();
    return bounce->small != NULL;
}

static cudaError_t copy_in_one_piece(const cvp_bounce *bounce, cudaStream_t stream, const cvp_mat *to,
                                     const cvp_mat *from) {
    const bool is_upload = from->memory == CVP_HOST;
    const cutting plan = is_upload ? cut(from, to) : cut(to, from);
    piece only = piece_at(bounce, &plan, 0);
    only.buffer.data = bounce->small;
    if (is_upload)
        copy_on_host(&only.buffer, &only.host);
    cudaError_t error = is_upload ? cvp_enqueue_copy(stream, &only.device, &only.buffer)
                                  : cvp_enqueue_copy(stream, &only.buffer, &only.device);
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(stream);
    if (error == cudaSuccess && !is_upload)
        copy_on_host(&only.host, &only.buffer);
    return error;
}

cudaError_t cvp_bounce_copy(cvp_bounce *bounce, cudaStream_t stream, const cvp_mat *to, const cvp_mat *from) {
    const bool crosses = to->memory != from->memory, is_small = from->rows * cvp_row_bytes(from) < LEAST_BOUNCED_BYTES;
    if (crosses && is_small && bounce->takes_small_copies && prepare_small(bounce))
        return copy_in_one_piece(bounce, stream, to, from);
    const bool worthwhile = crosses && !is_small;
    cudaError_t error;
    if (worthwhile && cvp_is_pageable(from) && prepare(bounce))
        error = upload(bounce, stream, cut(from, to));
    else if (worthwhile && cvp_is_pageable(to) && prepare(bounce))
        error = download(bounce, stream, cut(to, from));
    else
        error = cvp_enqueue_copy(stream, to, from);
    const cudaError_t waited = cudaStreamSynchronize(stream);
    return error == cudaSuccess ? waited : error;
}

void cvp_bounce_free(cvp_bounce *bounce) {
    if (bounce->small)
        (void)cudaFreeHost(bounce->small);
    for (int32_t i = 0; i < 2; i++) {
        if (bounce->buffer[i])
            (void)cudaFreeHost(bounce->buffer[i]);
        if (bounce->idle[i])
            (void)cudaEventDestroy(bounce->idle[i]);
    }
}

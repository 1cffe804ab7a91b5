#include "gpu/runtime/copy.h"

/* Within what every device's two-dimensional copy accepts. */
enum { MOST_ROWS_PER_COPY = 65535, LARGEST_COPY_PITCH = INT32_MAX };

cudaError_t cvp_enqueue_copy(cudaStream_t stream, const cvp_mat *to, const cvp_mat *from) {
    const int64_t width = cvp_row_bytes(from);
    if (to->pitch == width && from->pitch == width)
        return cudaMemcpyAsync(to->data, from->data, (size_t)(width * from->rows), cudaMemcpyDefault, stream);

    const int64_t step = cvp_max(to->pitch, from->pitch) > LARGEST_COPY_PITCH ? 1 : MOST_ROWS_PER_COPY;
    cudaError_t error = cudaSuccess;
    for (int64_t row = 0; row < from->rows && error == cudaSuccess; row += step) {
        const int64_t rows = cvp_min(step, from->rows - row);
        if (rows == 1)
            error = cudaMemcpyAsync(cvp_row(to, row), cvp_row(from, row), (size_t)width, cudaMemcpyDefault, stream);
        else
            error = cudaMemcpy2DAsync(cvp_row(to, row), (size_t)to->pitch, cvp_row(from, row), (size_t)from->pitch,
                                      (size_t)width, (size_t)rows, cudaMemcpyDefault, stream);
    }
    return error;
}

bool cvp_is_pageable(const cvp_mat *view) {
    if (view->memory != CVP_HOST)
        return false;
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, view->data) == cudaSuccess)
        return attributes.type == cudaMemoryTypeUnregistered;
    (void)cudaGetLastError();
    return true;
}

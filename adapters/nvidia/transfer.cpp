// Copies by the CUDA runtime.
#include "cvparity/matrix.h"
#include "methods.hpp"

static cvp_status copy(const job &j, const cvp_mat &src, const cvp_mat &dst) {
    const bool flat = is_contiguous(src) && is_contiguous(dst);
    if (!flat && (src.pitch > INT32_MAX || dst.pitch > INT32_MAX))
        return fail(CVP_UNSUPPORTED, "cudaMemcpy2DAsync", "takes no pitch of 2^31 bytes or more");
    if (j.preparing || is_empty(src))
        return OK;
    const size_t width = size_t(row_bytes(src)), rows = size_t(src.rows);
    if (flat)
        return cuda_status(cudaMemcpyAsync(dst.data, src.data, width * rows, cudaMemcpyDefault, j.stream),
                           "cudaMemcpyAsync");
    return cuda_status(cudaMemcpy2DAsync(dst.data, size_t(dst.pitch), src.data, size_t(src.pitch), width, rows,
                                         cudaMemcpyDefault, j.stream),
                       "cudaMemcpy2DAsync");
}

cvp_status runtime_transfer(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_transfer_args *>(args);
    TRY(copy(j, a.src, a.dst));
    return a.blocking && !j.preparing ? cuda_status(cudaStreamSynchronize(j.stream), "waiting for the copy") : OK;
}

cvp_status runtime_copy_to(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_copy_to_args *>(args);
    if (!is_empty(a.mask) || a.src.data == a.dst.data)
        return fail(CVP_UNSUPPORTED, "cudaMemcpyAsync", "takes no mask, and does not work in place");
    return copy(j, a.src, a.dst);
}

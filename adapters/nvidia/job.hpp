// What the adapter's methods share: the state of an opened backend, scratch memory and statuses.
#ifndef NVIDIA_JOB_HPP
#define NVIDIA_JOB_HPP

#include <cstddef>
#include <cstdint>
#include <memory>

#include <cuda_runtime_api.h>

#include "cvparity/mat.h"

#define TRY(expression)                                                                                                \
    do {                                                                                                               \
        const cvp_status tried = (expression);                                                                         \
        if (tried.code != CVP_OK)                                                                                      \
            return tried;                                                                                              \
    } while (0)

// Each library's handle is made when a case first needs it.
struct session {
    std::unique_ptr<void, cudaError_t (*)(void *)> scratch{nullptr, cudaFree};
    size_t scratch_bytes = 0;
    std::shared_ptr<struct cublasContext> cublas;
    std::shared_ptr<struct npp_context> npp;
    double backward[3][3] = {}; // the matrix of the warp that was prepared last
};

// A method is called with valid arguments, first to prepare and then to run. Each time it declines what its library
// does not cover and reserves scratch. Only then, unless it is preparing, does it enqueue.
struct job {
    session &state;
    int32_t device;
    cudaStream_t stream;
    bool preparing;
};
using method = cvp_status(const job &, const void *args);

constexpr cvp_status OK = {CVP_OK, ""};
cvp_status fail(cvp_code code, const char *who, const char *what);
cvp_status cuda_status(cudaError_t error, const char *doing);

// Scratch only grows, so a prepared call allocates nothing. It is aligned to SCRATCH_ALIGNMENT.
constexpr size_t SCRATCH_ALIGNMENT = 256;
cvp_status reserve(const job &j, size_t bytes, uint8_t *&scratch);

inline bool is_empty(const cvp_mat &mat) {
    return mat.rows == 0 || mat.cols == 0;
}

inline int64_t row_bytes(const cvp_mat &mat) {
    return mat.cols * mat.channels * cvp_type_size(mat.type);
}

inline bool is_contiguous(const cvp_mat &mat) {
    return mat.rows == 1 || mat.pitch == row_bytes(mat);
}

constexpr int64_t ceil_div(int64_t value, int64_t step) {
    return (value + step - 1) / step;
}

constexpr int64_t aligned(int64_t bytes) {
    return ceil_div(bytes, SCRATCH_ALIGNMENT) * int64_t{SCRATCH_ALIGNMENT};
}

// To learn whether a later step declines, before an earlier one writes.
inline job as_preparing(const job &j) {
    return {j.state, j.device, j.stream, true};
}

#endif

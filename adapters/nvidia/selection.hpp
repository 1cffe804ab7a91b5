// The kernels around the product: norms before it, and selection or roots after it.
#ifndef NVIDIA_SELECTION_HPP
#define NVIDIA_SELECTION_HPP

#include "job.hpp"

constexpr int32_t MOST_SLOTS = 32;   // a warp keeps its list one entry to a lane
constexpr int32_t SLICE_ROWS = 4096; // the train rows that one warp looks through
constexpr int32_t MOST_BATCH = 65535;

struct matching {
    cvp_mat query, train;
    cvp_mat index, distance, image, count; // those without data are not written
    int32_t slots;
    float largest_square; // of a distance that matches

    float *query_norms, *train_norms; // squared; the latter are padded to a multiple of 4
    // These hold one batch of queries.
    float *products;      // -2 q.t
    int64_t product_step; // values from one query's products to the next; for selection, a multiple of 4
    int32_t slices;
    uint64_t *lists; // batch x slices x slots
    int32_t *counts; // batch x slices
};

cvp_status launch_norms(cudaStream_t stream, const matching &m);

// These finish `batch` queries from `first` on, whose products are ready.
cvp_status launch_selection(cudaStream_t stream, const matching &m, int64_t first, int32_t batch);
cvp_status launch_roots(cudaStream_t stream, const matching &m, int64_t first, int32_t batch);

#endif

// Small kernels that stand between the image routines' formats and the libraries'.
#ifndef NVIDIA_STAGING_HPP
#define NVIDIA_STAGING_HPP

#include "job.hpp"

// A filter's weights without padding, and last first.
struct reversal {
    cvp_mat kernel;
    float *weights;
};

// One launch does both. The second kernel may be empty.
cvp_status put_reversed(cudaStream_t stream, const reversal &first, const reversal &second);

cvp_status put_wide_counts(cudaStream_t stream, const uint32_t *counts, const cvp_mat &histogram);

// Makes each NaN `for_nan`, and caps the other scores at `most`.
cvp_status settle_scores(cudaStream_t stream, const cvp_mat &scores, float for_nan, float most);

#endif

// Kernels that copy OpenCV's results into cvparity's outputs, so that no call has to wait. They repair nothing.
#ifndef ADAPTERS_OPENCV_CUDA_RESULTS_HPP
#define ADAPTERS_OPENCV_CUDA_RESULTS_HPP

#include <cuda_runtime_api.h>

#include "cvparity/mat.h"
#include "cvparity/surf.h"

// A query's list starts `stride` values after the last one's. Without `count` the lists are in order, and -1 marks an
// unfilled slot. With it they are in no order, and hold that many entries, or `width` if that is less.
struct FoundLists {
    const int32_t *index;
    const int32_t *image; // may be null
    const float *distance;
    const int32_t *count;
    int64_t stride;
    int32_t width;
};

// `image` and `count` may be views that are not given.
struct ListOutputs {
    cvp_mat index, distance, image, count;
};

cudaError_t store_lists(FoundLists found, const ListOutputs &out, cudaStream_t stream);

// The minimum and the maximum, `step` bytes apart, of s32, f32 or f64; and perhaps their places, counted along the
// rows.
struct FoundExtremes {
    const void *values;
    size_t step;
    cvp_type type;
    const int32_t *places;
    int32_t cols;
};

cudaError_t store_extremes(FoundExtremes found, const cvp_mat &values, const cvp_mat &locations, cudaStream_t stream);

// `counts` is one row of s64.
cudaError_t store_counts(const int32_t *found, const cvp_mat &counts, cudaStream_t stream);

// An array for each field of the keypoints.
struct FoundFeatures {
    const float *x, *y, *size, *angle, *response;
    const int32_t *octave, *laplacian;
    const float *descriptors;
    int64_t descriptor_stride;
    int32_t count;
};

cudaError_t store_features(FoundFeatures found, const cvp_surf_features &out, cudaStream_t stream);

#endif

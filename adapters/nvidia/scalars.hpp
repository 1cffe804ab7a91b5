// One-thread kernels that put a library's scalar results in the routines' formats.
#ifndef NVIDIA_SCALARS_HPP
#define NVIDIA_SCALARS_HPP

#include "cvparity/reduce.h"
#include "job.hpp"

// Where a library writes the minimum and then the maximum.
struct found_extremes {
    uint64_t values[2]; // each begins with a value of the image's type
    int64_t offsets[2]; // CUB's locations
    int2 points[2];     // NPP's
};

enum class located { by_offset, by_point };

// Writes `to.values`, and `to.locations` if that is given.
cvp_status put_extremes(cudaStream_t stream, const found_extremes *found, located how, const cvp_min_max_loc_args &to);

cvp_status put_non_zero_count(cudaStream_t stream, const int32_t *zeros, int64_t pixels, int64_t *count);

// In place. The square of a correctly rounded root of an integer below 2^50 rounds to that integer.
cvp_status put_integer_squares(cudaStream_t stream, double *norms, int32_t count);

#endif

#include "scalars.hpp"

namespace {

__device__ double value_at(const void *raw, cvp_type type) {
    switch (type) {
    case CVP_U8:
        return *static_cast<const uint8_t *>(raw);
    case CVP_S8:
        return *static_cast<const int8_t *>(raw);
    case CVP_U16:
        return *static_cast<const uint16_t *>(raw);
    case CVP_S16:
        return *static_cast<const int16_t *>(raw);
    default:
        return *static_cast<const float *>(raw);
    }
}

__global__ void write_extremes(const found_extremes *found, located how, cvp_min_max_loc_args to) {
    const double values[2] = {value_at(&found->values[0], to.src.type), value_at(&found->values[1], to.src.type)};
    // An image of NaNs leaves the starting values, which cross. With a mask NPP promises zeros, and is held to that.
    const bool only_nan = to.mask.rows == 0 && values[0] > values[1];
    for (int32_t i = 0; i < 2; i++) {
        static_cast<double *>(to.values.data)[i] = only_nan ? 0 : values[i];
        if (!to.locations.data)
            continue;
        const int64_t x = how == located::by_point ? found->points[i].x : found->offsets[i] % to.src.cols;
        const int64_t y = how == located::by_point ? found->points[i].y : found->offsets[i] / to.src.cols;
        // NPP documents (0, 0) as its answer when the mask selects nothing.
        const bool none =
            only_nan || (to.mask.rows > 0 && x == 0 && y == 0 && *static_cast<const uint8_t *>(to.mask.data) == 0);
        auto *row = reinterpret_cast<int64_t *>(static_cast<uint8_t *>(to.locations.data) + i * to.locations.pitch);
        row[0] = none ? -1 : x;
        row[1] = none ? -1 : y;
    }
}

__global__ void write_non_zero_count(const int32_t *zeros, int64_t pixels, int64_t *count) {
    *count = pixels - *zeros;
}

__global__ void write_integer_squares(double *norms, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        norms[i] = rint(norms[i] * norms[i]);
}

} // namespace

cvp_status put_extremes(cudaStream_t stream, const found_extremes *found, located how, const cvp_min_max_loc_args &to) {
    write_extremes<<<1, 1, 0, stream>>>(found, how, to);
    return cuda_status(cudaGetLastError(), "writing the extremes");
}

cvp_status put_non_zero_count(cudaStream_t stream, const int32_t *zeros, int64_t pixels, int64_t *count) {
    write_non_zero_count<<<1, 1, 0, stream>>>(zeros, pixels, count);
    return cuda_status(cudaGetLastError(), "writing the count");
}

cvp_status put_integer_squares(cudaStream_t stream, double *norms, int32_t count) {
    write_integer_squares<<<1, 1, 0, stream>>>(norms, count);
    return cuda_status(cudaGetLastError(), "squaring the norms");
}

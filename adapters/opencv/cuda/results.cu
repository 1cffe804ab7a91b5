#include "results.hpp"

#include <math_constants.h>

namespace {

constexpr int32_t WARP = 32, BLOCK = 256;

template <typename Value>
__device__ Value *row_of(const cvp_mat &view, int64_t row) {
    return reinterpret_cast<Value *>(static_cast<char *>(view.data) + row * view.pitch);
}

__device__ int64_t warp_index() {
    return (int64_t{blockIdx.x} * BLOCK + threadIdx.x) / WARP;
}

// At least one, for a count that belongs to no row.
uint32_t blocks_for(int64_t warps) {
    return static_cast<uint32_t>(warps / (BLOCK / WARP) + 1);
}

struct Entry {
    float distance;
    int32_t image, row;
};

__device__ Entry entry_at(const FoundLists &found, int64_t query, int32_t slot) {
    const int64_t at = query * found.stride + slot;
    if (found.index[at] == -1)
        return {CUDART_INF_F, -1, -1};
    return {found.distance[at], found.image ? found.image[at] : 0, found.index[at]};
}

__device__ bool precedes(Entry a, Entry b) {
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return a.image != b.image ? a.image < b.image : a.row < b.row;
}

// The sort that radiusMatchConvert does on the host. It gives up at `limit`, beyond which there is no slot.
__device__ int64_t rank_of(Entry entry, const FoundLists &found, int64_t query, int32_t size, int64_t limit) {
    int64_t rank = 0;
    for (int32_t other = 0; other < size && rank < limit; other++)
        rank += precedes(entry_at(found, query, other), entry);
    return rank;
}

__device__ void put(Entry entry, const ListOutputs &out, int64_t query, int64_t slot) {
    row_of<int32_t>(out.index, query)[slot] = entry.row;
    row_of<float>(out.distance, query)[slot] = entry.distance;
    if (out.image.data)
        row_of<int32_t>(out.image, query)[slot] = entry.image;
}

// A warp for each query.
__global__ void copy_lists(FoundLists found, ListOutputs out) {
    const int64_t query = warp_index(), slots = out.index.cols;
    const int32_t lane = threadIdx.x % WARP;
    if (query >= out.index.rows)
        return;
    const int32_t count = found.count ? found.count[query] : found.width, size = min(count, found.width);
    for (int32_t i = lane; i < size; i += WARP) {
        const Entry entry = entry_at(found, query, i);
        const int64_t slot = found.count ? rank_of(entry, found, query, size, slots) : i;
        if (slot < slots)
            put(entry, out, query, slot);
    }
    for (int64_t slot = int64_t{size} + lane; slot < slots; slot += WARP)
        put({CUDART_INF_F, -1, -1}, out, query, slot);
    if (lane == 0 && out.count.data)
        *row_of<int32_t>(out.count, query) = count;
}

__device__ double extreme_at(const FoundExtremes &found, int32_t side) {
    const void *value = static_cast<const char *>(found.values) + side * found.step;
    if (found.type == CVP_S32)
        return *static_cast<const int32_t *>(value);
    return found.type == CVP_F32 ? *static_cast<const float *>(value) : *static_cast<const double *>(value);
}

// If nothing was selected, OpenCV leaves its starting values, of which the minimum is the greater.
__global__ void copy_extremes(FoundExtremes found, cvp_mat values, cvp_mat locations) {
    const int32_t side = threadIdx.x;
    const bool none = extreme_at(found, 0) > extreme_at(found, 1);
    row_of<double>(values, 0)[side] = none ? 0 : extreme_at(found, side);
    if (!found.places)
        return;
    const int32_t place = found.places[side];
    row_of<int64_t>(locations, side)[0] = place == -1 ? -1 : place % found.cols;
    row_of<int64_t>(locations, side)[1] = place == -1 ? -1 : place / found.cols;
}

__global__ void copy_counts(const int32_t *found, int64_t *counts, int64_t size) {
    const int64_t at = int64_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (at < size)
        counts[at] = found[at];
}

// C's NAN, which unused descriptors must hold. CUDART_NAN_F has other bits.
constexpr int32_t HOST_NAN_BITS = 0x7fc00000;

// A warp for each row of the outputs.
__global__ void copy_features(FoundFeatures found, cvp_surf_features out) {
    const int64_t row = warp_index();
    const int32_t lane = threadIdx.x % WARP;
    if (row == 0 && lane == 0)
        *row_of<int32_t>(out.count, 0) = found.count;
    if (row >= out.keypoints.rows)
        return;
    const bool used = row < found.count;
    if (lane == 0)
        *row_of<cvp_keypoint>(out.keypoints, row) = used ? cvp_keypoint{found.x[row],
                                                                        found.y[row],
                                                                        found.size[row],
                                                                        found.angle[row],
                                                                        found.response[row],
                                                                        static_cast<float>(found.octave[row]),
                                                                        static_cast<float>(found.laplacian[row])}
                                                         : cvp_keypoint{};
    for (int64_t i = lane; i < out.descriptors.cols; i += WARP)
        row_of<float>(out.descriptors, row)[i] =
            used ? found.descriptors[row * found.descriptor_stride + i] : __int_as_float(HOST_NAN_BITS);
}

} // namespace

cudaError_t store_lists(FoundLists found, const ListOutputs &out, cudaStream_t stream) {
    copy_lists<<<blocks_for(out.index.rows), BLOCK, 0, stream>>>(found, out);
    return cudaGetLastError();
}

cudaError_t store_extremes(FoundExtremes found, const cvp_mat &values, const cvp_mat &locations, cudaStream_t stream) {
    copy_extremes<<<1, 2, 0, stream>>>(found, values, locations);
    return cudaGetLastError();
}

cudaError_t store_counts(const int32_t *found, const cvp_mat &counts, cudaStream_t stream) {
    copy_counts<<<blocks_for(counts.cols / WARP), BLOCK, 0, stream>>>(found, static_cast<int64_t *>(counts.data),
                                                                      counts.cols);
    return cudaGetLastError();
}

cudaError_t store_features(FoundFeatures found, const cvp_surf_features &out, cudaStream_t stream) {
    copy_features<<<blocks_for(out.keypoints.rows), BLOCK, 0, stream>>>(found, out);
    return cudaGetLastError();
}

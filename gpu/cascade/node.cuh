/* A node as the search reads it: three quads, with each rectangle as four 16-bit offsets from a window's first word. */
#ifndef GPU_CASCADE_NODE_CUH
#define GPU_CASCADE_NODE_CUH

#include "gpu/cascade/tile.cuh"

namespace cvp::cascade {

constexpr float VOTE_UNITS = 0x1p40F;

/* A branch is its vote in VOTE_UNITS, or else a NaN with the next node in its low bits. */
constexpr uint32_t LEADS_ON = 0x7fc00000;

struct Node {
    uint4 corners; /* of the first two rectangles */
    uint4 numbers; /* the three weights and the threshold */
    uint4 rest;    /* the third rectangle's corners, and the branches */
};

/* The corners that add, then those that subtract. */
__device__ inline uint2 corners_of(cvp_cascade_rect r, bool tilted, Plane plane, int32_t tilted_start) {
    const int32_t slant = tilted ? 1 : 0, start = slant * tilted_start;
    const int32_t left = slant * r.height, drop = slant * r.width;
    const uint32_t first = start + plane.at(r.x, r.y);
    const uint32_t right = start + plane.at(r.x + r.width, r.y + drop);
    const uint32_t below = start + plane.at(r.x - left, r.y + r.height);
    const uint32_t last = start + plane.at(r.x + r.width - left, r.y + r.height + drop);
    return make_uint2(first | last << 16, right | below << 16);
}

__device__ inline uint32_t branch_of(const cvp_cascade_node &node, int32_t side) {
    return node.next[side] ? LEADS_ON | node.next[side] : __float_as_uint(node.votes[side] * VOTE_UNITS);
}

__device__ inline Node packed(const cvp_cascade_node &node, Plane plane, int32_t tilted_start) {
    const uint2 a = corners_of(node.rects[0], node.tilted, plane, tilted_start);
    const uint2 b = corners_of(node.rects[1], node.tilted, plane, tilted_start);
    const uint2 c = corners_of(node.rects[2], node.tilted, plane, tilted_start);
    return {make_uint4(a.x, a.y, b.x, b.y),
            make_uint4(__float_as_uint(node.weights[0]), __float_as_uint(node.weights[1]),
                       __float_as_uint(node.weights[2]), __float_as_uint(node.threshold)),
            make_uint4(c.x, c.y, branch_of(node, 0), branch_of(node, 1))};
}

/* The nodes for one step. Each quad has an array of its own, so that lanes on successive trees read whole lines. */
struct Table {
    uint4 *quads;
    int32_t count;

    __device__ Table(const cvp_cascade_job &job, int32_t step)
        : quads(job.nodes + (step - 1) * CVP_CASCADE_NODE_QUADS * job.call.cascade.shape.nodes),
          count(job.call.cascade.shape.nodes) {}

    __device__ Node load(int32_t index) const {
        return {__ldg(quads + index), __ldg(quads + (count + index)), __ldg(quads + (2 * count + index))};
    }

    __device__ void store(int32_t index, const Node &node) const {
        quads[index] = node.corners;
        quads[count + index] = node.numbers;
        quads[2 * count + index] = node.rest;
    }
};

struct Window {
    uint32_t origin; /* in bytes */
    float norm;
};

/* One dot product takes a half out of its word, scales it to bytes and adds the origin. */
__device__ inline uint32_t sum_of_pair(const uint32_t *sums, uint32_t origin, uint32_t pair) {
    const char *bytes = reinterpret_cast<const char *>(sums);
    return *reinterpret_cast<const uint32_t *>(bytes + __dp2a_lo(pair, 0x0004U, origin)) +
           *reinterpret_cast<const uint32_t *>(bytes + __dp2a_lo(pair, 0x0400U, origin));
}

__device__ inline int32_t rect_sum(const uint32_t *sums, uint32_t origin, uint32_t adding, uint32_t subtracting) {
    return static_cast<int32_t>(sum_of_pair(sums, origin, adding) - sum_of_pair(sums, origin, subtracting));
}

__device__ inline float weighted(uint32_t weight, int32_t sum) {
    return __fmul_rn(__uint_as_float(weight), static_cast<float>(sum));
}

__device__ inline uint32_t branch_taken(const uint32_t *sums, Window window, const Node &node) {
    float feature = __fadd_rn(weighted(node.numbers.x, rect_sum(sums, window.origin, node.corners.x, node.corners.y)),
                              weighted(node.numbers.y, rect_sum(sums, window.origin, node.corners.z, node.corners.w)));
    if (node.numbers.z != 0)
        feature = __fadd_rn(feature, weighted(node.numbers.z, rect_sum(sums, window.origin, node.rest.x, node.rest.y)));
    return __fmul_rn(feature, window.norm) < __uint_as_float(node.numbers.w) ? node.rest.z : node.rest.w;
}

/* Follows a branch to its end. */
__device__ inline long long vote_of(uint32_t branch, const uint32_t *sums, Window window, const Table &table) {
    while (static_cast<int32_t>(branch) >= static_cast<int32_t>(LEADS_ON))
        branch = branch_taken(sums, window, table.load(branch - LEADS_ON));
    return __float2ll_rn(__uint_as_float(branch));
}

} // namespace cvp::cascade

#endif

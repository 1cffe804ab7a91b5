/* The element-wise kernel. A routine supplies a functor with
 *
 *     template <int N> __device__ void operator()(pack<Out, N> &out, uint32_t channel, pack<In, N>... inputs) const;
 *
 * which computes N consecutive values, the first of them in `channel`. N is a group, or 1 at the edges. A functor
 * may also have `prepare()`, which all of a block's threads call first, to fill shared memory. */
#ifndef GPU_COMMON_MAP_CUH
#define GPU_COMMON_MAP_CUH

#include <algorithm>
#include <utility>

#include "gpu/common/readers.cuh"

namespace cvp {

/* A thread's work in one row: the packs at `value` + 0, `step`, 2 `step`, ... below `value` + `extent`. */
struct stretch {
    int64_t row;
    uint64_t value;
    uint32_t step, extent;
};

template <typename Out, int N, typename Functor, typename... Readers>
__device__ void map_stretch(const cvp_map_plan &plan, const Functor &functor, stretch work, Readers... readers) {
    /* Several inputs put as many loads in flight with half a batch, and a whole one would halve the occupancy. */
    constexpr int SLOTS = N == 1 ? 1 : sizeof...(Readers) > 1 ? BATCH / 2 : BATCH;
    uint8_t *const start = plan.dst.data + work.row * plan.dst.pitch + work.value * sizeof(Out);
    const uint32_t channel = channel_of(work.value, plan.channels);
#pragma unroll 1
    for (uint32_t done = 0; done < work.extent; done += SLOTS * work.step) {
        if constexpr (sizeof...(Readers) > 0) {
#pragma unroll
            for (int slot = 0; slot < SLOTS; slot++) {
                const uint32_t offset = done + slot * work.step;
                (readers.fetch(slot, offset, offset < work.extent), ...);
            }
        }
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            const uint32_t offset = done + slot * work.step;
            if (offset >= work.extent)
                return;
            pack<Out, N> out;
            functor(out, channel_of(channel + offset, plan.channels), readers.take(slot, offset)...);
            out.store(start + offset * sizeof(Out));
        }
    }
}

template <typename Out, int N, typename... Inputs, typename Functor, size_t... I>
__device__ void read_and_map(const cvp_map_plan &plan, const Functor &functor, stretch work,
                             std::index_sequence<I...>) {
    map_stretch<Out, N>(plan, functor, work,
                        typename Inputs::template reader<N>(plan.inputs[I], work.row, work.value)...);
}

template <typename Functor, typename = void>
constexpr bool prepares = false;
template <typename Functor>
constexpr bool prepares<Functor, std::void_t<decltype(&Functor::prepare)>> = true;

template <typename Out, int N, typename Functor, typename... Inputs>
__global__ void __launch_bounds__(CVP_MAP_MAX_THREADS) map_values(const cvp_map_plan plan, const Functor functor) {
    if constexpr (prepares<Functor>) {
        functor.prepare();
        __syncthreads();
    }
    constexpr std::index_sequence_for<Inputs...> each_input;
    const bool at_edges = blockIdx.x < plan.edge_blocks;
    const uint32_t block = blockIdx.x - plan.edge_blocks;
    const uint32_t band = at_edges ? blockIdx.x : plan.rows == 1 ? 0 : block / plan.tiles;
    const int lane_bits = at_edges ? plan.edge_lane_bits : plan.group_lane_bits;
    const uint32_t lanes = 1u << lane_bits, lane = threadIdx.x & (lanes - 1);
    const int64_t row = uint64_t{band} * (blockDim.x >> lane_bits) + (threadIdx.x >> lane_bits);
    if (row >= plan.rows)
        return;

    const auto row_address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(plan.dst.data + row * plan.dst.pitch));
    const uint32_t head = plan.lead + (0u - row_address / uint32_t{sizeof(Out)} - plan.lead) % N;
    if (at_edges) {
#pragma unroll 1
        for (uint32_t edge = lane; edge < static_cast<uint32_t>(plan.edges); edge += lanes) {
            const uint64_t value = edge < head ? edge : edge + plan.groups * N;
            read_and_map<Out, 1, Inputs...>(plan, functor, {row, value, 1, 1}, each_input);
        }
        return;
    }

    const uint32_t tile_groups = lanes * plan.items;
    const int64_t group = uint64_t{block - band * plan.tiles} * tile_groups + lane;
    if (group >= plan.groups)
        return;
    const auto groups = static_cast<uint32_t>(min(plan.groups - group, int64_t{tile_groups}));
    const uint64_t value = head + group * N;
    read_and_map<Out, N, Inputs...>(plan, functor, {row, value, lanes * N, groups * N}, each_input);
}

/* `Inputs` are kinds from readers.cuh, in the order and with the sizes of the views that were planned. */
template <typename Out, typename... Inputs, typename Functor>
void launch_map(const cvp_map_plan &plan, const Functor &functor) {
    static_assert(sizeof...(Inputs) <= CVP_MAP_MAX_INPUTS);
    constexpr int N = CVP_GROUP_BYTES / std::max({sizeof(Out), sizeof(typename Inputs::type)...});
    if (plan.blocks > 0)
        map_values<Out, N, Functor, Inputs...><<<plan.blocks, plan.threads, 0, plan.stream>>>(plan, functor);
}

} // namespace cvp

#endif

/* remap: the positions are read from two maps. */
#include "gpu/remap/tiles.cuh"

namespace {

using namespace cvp;

struct mapped_positions {
    using position = float;
    static constexpr bool MAY_WIDEN = true;
    plane map_x, map_y;

    template <int COUNT>
    __device__ void find(const uint32_t (&rows)[COUNT], uint32_t col, float *x, float *y) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            x[i] = __ldcs(reinterpret_cast<const float *>(map_x.at(rows[i], col, sizeof(float))));
            y[i] = __ldcs(reinterpret_cast<const float *>(map_y.at(rows[i], col, sizeof(float))));
        }
    }
};

plane part_of(const cvp_mat &map, const cvp_slab &slab) {
    plane part = plane_of(map);
    part.data += slab.row * map.pitch + slab.col * int64_t{sizeof(float)};
    return part;
}

} // namespace

void cvp_launch_remap(const cvp_sampling *call, const cvp_mat *map_x, const cvp_mat *map_y) {
    const mapped_positions positions = {part_of(*map_x, call->slab), part_of(*map_y, call->slab)};
    const cvp_mat &src = call->src;
    /* Without the spare vectors a thread has room for a second pixel, which hides the wait for the maps. */
    if (src.type == CVP_F32 && src.channels == 4 && call->interpolation == CVP_INTERPOLATION_LINEAR &&
        is_aligned_to(src, 16))
        launch_tiles_of<float, 4, 2, true>(*call, positions);
    else
        launch_tiles(*call, positions);
}

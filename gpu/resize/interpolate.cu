/* resize by remap's kernel. Positions are in fixed point, so they are as accurate at the end of a long row as at its
 * start. */
#include "gpu/remap/tiles.cuh"
#include "gpu/resize/steps.cuh"

namespace {

using namespace cvp;

struct scaled_positions {
    using position = fixed_position;
    static constexpr bool MAY_WIDEN = false;
    cvp_scale scale;
    uint32_t first_row, first_col;
    uint32_t to_centre; /* half steps from a pixel's start to its place: 1, or 0 for `nearest` */
    /* As many source half pixels back. It is added, since ptxas 13.0 borrows when it takes 0 from a product's high
     * half. */
    int64_t to_start;

    __device__ position along(cvp_half_step step, uint32_t index) const {
        return {length_of(step, 2 * index + to_centre) + to_start};
    }

    template <int COUNT>
    __device__ void find(const uint32_t (&rows)[COUNT], uint32_t col, position *x, position *y) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            x[i] = along(scale.across, first_col + col), y[i] = along(scale.down, first_row + rows[i]);
    }
};

} // namespace

void cvp_launch_interpolated(const cvp_sampling *call, cvp_scale scale) {
    constexpr int64_t HALF = int64_t{1} << 31;
    const uint32_t to_centre = call->interpolation != CVP_INTERPOLATION_NEAREST;
    launch_tiles(*call, scaled_positions{scale, uint32_t(call->slab.row), uint32_t(call->slab.col), to_centre,
                                         -HALF * to_centre});
}

/* Typed access to a view's rows. */
#ifndef GPU_SURF_CELLS_CUH
#define GPU_SURF_CELLS_CUH

#include "cvparity/mat.h"

template <typename Cell>
__device__ Cell *cells_of(const cvp_mat &view, int64_t row) {
    return reinterpret_cast<Cell *>(static_cast<uint8_t *>(view.data) + row * view.pitch);
}

#endif

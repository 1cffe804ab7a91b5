// Calling NPP from tables. A row names a function and the "form" that puts the operands in that function's order.
#ifndef NVIDIA_NPP_HPP
#define NVIDIA_NPP_HPP

#include <initializer_list>

#include <nppdefs.h>

#include "job.hpp"

// Becomes whichever pointer NPP's prototype asks for, so that one form serves every type.
struct untyped {
    void *pointer;
    template <typename T>
    operator T *() const {
        return static_cast<T *>(pointer);
    }
};

// NPP's names for the types, to paste into rows.
constexpr cvp_type TYPE_8u = CVP_U8, TYPE_8s = CVP_S8, TYPE_16u = CVP_U16, TYPE_16s = CVP_S16, TYPE_32s = CVP_S32,
                   TYPE_16f = CVP_F16, TYPE_32f = CVP_F32;

struct npp_operands {
    untyped src, dst, mask;
    int32_t src_step, dst_step, mask_step;
    NppiSize size;
    Npp8u *buffer;
    untyped results; // RESULT_BYTES of scratch, for scalars that are not yet in our format
    const void *args;
    NppStreamContext context;
};
constexpr size_t RESULT_BYTES = SCRATCH_ALIGNMENT;

struct npp_row {
    const char *name;
    cvp_type from, to; // `to` is unset where it tells no two rows apart
    int32_t channels;
    bool masked;
    cvp_status (*form)(const npp_operands &, const char *name);
    NppStatus (*buffer_size)(NppiSize, size_t *, NppStreamContext); // null if it needs no scratch
};
using npp_table = std::initializer_list<npp_row>;

// `src` gives the size, the type and the channels. An empty `dst` or `mask` is not given.
struct npp_images {
    cvp_mat src, dst, mask;
};

// Finds the row that fits the images, or declines, and does the job with it.
cvp_status npp_call(const job &j, npp_table table, const npp_images &images, const void *args);

cvp_status npp_status(NppStatus status, const char *name);

// The same values as one channel, for work that treats all channels alike.
inline cvp_mat flattened(cvp_mat mat) {
    if (!is_empty(mat))
        mat.cols *= mat.channels;
    mat.channels = 1;
    return mat;
}

#endif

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

// clang-format off
// A row whose output has the input's type, or is its input. The form comes last.
#define NPP_ROW(f, type, n, ...) {#f, TYPE_##type, {}, n, false, __VA_ARGS__, nullptr}
#define NPP_CHANNELS(ROW, type) ROW(type, 1), ROW(type, 3), ROW(type, 4)
#define NPP_TYPES(ROW) NPP_CHANNELS(ROW, 8u), NPP_CHANNELS(ROW, 16u), NPP_CHANNELS(ROW, 16s), NPP_CHANNELS(ROW, 32f)
// clang-format on

// `src` gives the size, the type and the channels. An empty `dst` or `mask` is not given.
struct npp_images {
    cvp_mat src, dst, mask;
};

// Finds the row that fits the images, or declines, and does the job with it.
cvp_status npp_call(const job &j, npp_table table, const npp_images &images, const void *args);

// All but the scratch, for a function that fits no row.
cvp_status npp_fill_operands(const job &j, const npp_images &images, const void *args, npp_operands &o);

// These decline for the image routines: images that are empty, too tall or laid out as NPP cannot take; a widened
// output.
cvp_status npp_check_images(std::initializer_list<cvp_mat> images);
cvp_status npp_check_same_type(const cvp_mat &src, const cvp_mat &dst);

cvp_status npp_status(NppStatus status, const char *name);

template <typename Args>
const Args &args_of(const npp_operands &o) {
    return *static_cast<const Args *>(o.args);
}

inline NppiSize size_of(const cvp_mat &mat) {
    return {int32_t(mat.cols), int32_t(mat.rows)};
}

// The same values as one channel, for work that treats all channels alike.
inline cvp_mat flattened(cvp_mat mat) {
    if (!is_empty(mat))
        mat.cols *= mat.channels;
    mat.channels = 1;
    return mat;
}

#endif

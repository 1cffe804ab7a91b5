// Transposing, flipping and remapping by NPP.
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_geometry_transforms.h>

#include "cvparity/geometry.h"
#include "cvparity/remap.h"
#include "methods.hpp"
#include "npp.hpp"

namespace {

template <auto function>
cvp_status transpose(const npp_operands &o, const char *name) {
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, o.context), name);
}

template <auto function, auto in_place>
cvp_status mirror(const npp_operands &o, const char *name) {
    // NPP names the line that stays put; we name the coordinate that is reversed.
    const cvp_flip_axis ours = args_of<cvp_flip_args>(o).axis;
    const NppiAxis axis = ours == CVP_FLIP_X   ? NPP_VERTICAL_AXIS
                          : ours == CVP_FLIP_Y ? NPP_HORIZONTAL_AXIS
                                               : NPP_BOTH_AXIS;
    return npp_status(o.dst.pointer ? function(o.src, o.src_step, o.dst, o.dst_step, o.size, axis, o.context)
                                    : in_place(o.src, o.src_step, o.size, axis, o.context),
                      name);
}

template <auto function>
cvp_status remap(const npp_operands &o, const char *name) {
    const auto &a = args_of<cvp_remap_args>(o);
    const int32_t interpolation = a.interpolation == CVP_INTERPOLATION_NEAREST ? NPPI_INTER_NN : NPPI_INTER_LINEAR;
    return npp_status(function(o.src, o.size, o.src_step, {0, 0, o.size.width, o.size.height}, untyped{a.map_x.data},
                               int32_t(a.map_x.pitch), untyped{a.map_y.data}, int32_t(a.map_y.pitch), o.dst, o.dst_step,
                               size_of(a.dst), interpolation, o.context),
                      name);
}

// clang-format off
#define TRANSPOSE(type, n) NPP_ROW(nppiTranspose_##type##_C##n##R, type, n, transpose<nppiTranspose_##type##_C##n##R_Ctx>)
const npp_table TRANSPOSES = {NPP_TYPES(TRANSPOSE), NPP_CHANNELS(TRANSPOSE, 32s)};

#define MIRROR(type, n) NPP_ROW(nppiMirror_##type##_C##n##R, type, n, \
                                mirror<nppiMirror_##type##_C##n##R_Ctx, nppiMirror_##type##_C##n##IR_Ctx>)
const npp_table MIRRORS = {NPP_TYPES(MIRROR), NPP_CHANNELS(MIRROR, 32s)};

#define REMAP(type, n) NPP_ROW(nppiRemap_##type##_C##n##R, type, n, remap<nppiRemap_##type##_C##n##R_Ctx>)
const npp_table REMAPS = {NPP_TYPES(REMAP)};
// clang-format on

} // namespace

cvp_status npp_transpose(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_transpose_args *>(args);
    TRY(npp_check_images({a.src, a.dst}));
    return npp_call(j, TRANSPOSES, {a.src, a.dst, {}}, args);
}

cvp_status npp_flip(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_flip_args *>(args);
    const bool in_place = a.dst.data == a.src.data;
    TRY(npp_check_images({a.src}));
    if (in_place && (a.src.rows % 2 != 0 || a.src.cols % 2 != 0))
        return fail(CVP_UNSUPPORTED, "nppiMirror", "in place, both sides must be even");
    return npp_call(j, MIRRORS, {a.src, in_place ? cvp_mat{} : a.dst, {}}, args);
}

cvp_status npp_remap(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_remap_args *>(args);
    if (a.interpolation == CVP_INTERPOLATION_CUBIC)
        return fail(CVP_UNSUPPORTED, "nppiRemap", "documents no cubic with a = -0.75");
    if (a.border != CVP_BORDER_REPLICATE)
        return fail(CVP_UNSUPPORTED, "nppiRemap", "has no border rule, and is compared with replicate alone");
    if (a.src.rows == 1 || a.src.cols == 1)
        return fail(CVP_UNSUPPORTED, "nppiRemap", "refuses a source with a side of 1");
    TRY(npp_check_images({a.src, a.map_x, a.map_y, a.dst}));
    TRY(npp_check_same_type(a.src, a.dst));
    return npp_call(j, REMAPS, {a.src, a.dst, {}}, args);
}

// Resizing, warping and colour conversion by NPP. It leaves a pixel unwritten whose position is outside the source, so
// calls that have one are declined.
#include <cstring>

#include <nppi_color_conversion.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_geometry_transforms.h>

#include "cvparity/color.h"
#include "cvparity/resize.h"
#include "cvparity/warp.h"
#include "methods.hpp"
#include "npp.hpp"

namespace {

NppiRect whole(NppiSize size) {
    return {0, 0, size.width, size.height};
}

// nppiResize does not document its pixel centres, and this function does.
template <auto function>
cvp_status resize(const npp_operands &o, const char *name) {
    const auto &a = args_of<cvp_resize_args>(o);
    const double across = double(a.dst.cols) / double(a.src.cols), down = double(a.dst.rows) / double(a.src.rows);
    const int32_t interpolation = a.interpolation == CVP_INTERPOLATION_AREA ? NPPI_INTER_SUPER : NPPI_INTER_LINEAR;
    return npp_status(function(o.src, o.size, o.src_step, whole(o.size), o.dst, o.dst_step, whole(size_of(a.dst)),
                               across, down, 0, 0, interpolation, o.context),
                      name);
}

struct warping {
    const cvp_warp_args &args;
    const double (&backward)[3][3];
};

template <auto affine, auto perspective>
cvp_status warp(const npp_operands &o, const char *name) {
    const auto &[a, backward] = args_of<warping>(o);
    const int32_t interpolation = a.interpolation == CVP_INTERPOLATION_NEAREST ? NPPI_INTER_NN : NPPI_INTER_LINEAR;
    return npp_status((a.matrix.rows == 2 ? affine : perspective)(o.src, o.size, o.src_step, whole(o.size), o.dst,
                                                                  o.dst_step, whole(size_of(a.dst)), backward,
                                                                  interpolation, o.context),
                      name);
}

bool is_blue_first(cvp_color color) {
    return color == CVP_COLOR_BGR || color == CVP_COLOR_BGRA;
}

template <auto function>
cvp_status to_gray(const npp_operands &o, const char *name) {
    static const Npp32f from_rgb[] = {0.299f, 0.587f, 0.114f}, from_bgr[] = {0.114f, 0.587f, 0.299f};
    const Npp32f *weights = is_blue_first(args_of<cvp_convert_color_args>(o).from) ? from_bgr : from_rgb;
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, weights, o.context), name);
}

template <auto function>
cvp_status from_gray(const npp_operands &o, const char *name) {
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, o.context), name);
}

template <auto function, int... opaque>
cvp_status reorder(const npp_operands &o, const char *name) {
    static const int kept[] = {0, 1, 2, 3}, swapped[] = {2, 1, 0, 3};
    const auto &a = args_of<cvp_convert_color_args>(o);
    const int *order = is_blue_first(a.from) == is_blue_first(a.to) ? kept : swapped;
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, order, opaque..., o.context), name);
}

cvp_status decode(const npp_operands &o, const char *name) {
    const auto &a = args_of<cvp_convert_color_args>(o);
    const Npp8u *luma = o.src;
    const Npp8u *const planes[] = {luma, a.chroma.data ? untyped{a.chroma.data} : luma + a.dst.rows * a.src.pitch};
    const auto function = a.to == CVP_COLOR_BGR ? nppiNV12ToBGR_709CSC_8u_P2C3R_Ctx : nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx;
    return npp_status(function(planes, o.src_step, o.dst, o.dst_step, size_of(a.dst), o.context), name);
}

// clang-format off
#define FRAME_TYPES(ROW) NPP_CHANNELS(ROW, 8u), NPP_CHANNELS(ROW, 16u), NPP_CHANNELS(ROW, 32f)

#define RESIZE(type, n) NPP_ROW(nppiResizeSqrPixel_##type##_C##n##R, type, n, resize<nppiResizeSqrPixel_##type##_C##n##R_Ctx>)
const npp_table RESIZES = {FRAME_TYPES(RESIZE)};

#define WARP(type, n) NPP_ROW(nppiWarp_##type##_C##n##R, type, n, \
                              warp<nppiWarpAffineBack_##type##_C##n##R_Ctx, nppiWarpPerspectiveBack_##type##_C##n##R_Ctx>)
const npp_table WARPS = {FRAME_TYPES(WARP)};

// A table for each number of output channels.
#define TO_ONE(type) \
    NPP_ROW(nppiColorToGray_##type##_C3C1R, type, 3, to_gray<nppiColorToGray_##type##_C3C1R_Ctx>), \
    NPP_ROW(nppiColorToGray_##type##_AC4C1R, type, 4, to_gray<nppiColorToGray_##type##_AC4C1R_Ctx>)
#define TO_THREE(type) \
    NPP_ROW(nppiDup_##type##_C1C3R, type, 1, from_gray<nppiDup_##type##_C1C3R_Ctx>), \
    NPP_ROW(nppiSwapChannels_##type##_C3R, type, 3, reorder<nppiSwapChannels_##type##_C3R_Ctx>), \
    NPP_ROW(nppiSwapChannels_##type##_C4C3R, type, 4, reorder<nppiSwapChannels_##type##_C4C3R_Ctx>)
#define TO_FOUR(type, opaque) \
    NPP_ROW(nppiSwapChannels_##type##_C3C4R, type, 3, reorder<nppiSwapChannels_##type##_C3C4R_Ctx, opaque>), \
    NPP_ROW(nppiSwapChannels_##type##_C4R, type, 4, reorder<nppiSwapChannels_##type##_C4R_Ctx>)
const npp_table TO_GRAY = {TO_ONE(8u), TO_ONE(16u), TO_ONE(32f)};
const npp_table TO_COLOR = {TO_THREE(8u), TO_THREE(16u), TO_THREE(32f)};
const npp_table TO_ALPHA = {TO_FOUR(8u, UINT8_MAX), TO_FOUR(16u, UINT16_MAX), TO_FOUR(32f, 1)};
const npp_table DECODINGS = {NPP_ROW(nppiNV12ToRGB_709CSC_8u_P2C3R, 8u, 1, decode)};
// clang-format on

// Waits for the stream, so it belongs in preparing.
cvp_status fetch_backward(const job &j, const cvp_warp_args &a, double (&backward)[3][3]) {
    double m[3][3] = {{}, {}, {0, 0, 1}};
    float singles[3][3] = {{}, {}, {0, 0, 1}};
    const bool is_single = a.matrix.type == CVP_F32;
    const auto bytes = size_t(row_bytes(a.matrix));
    TRY(cuda_status(cudaMemcpy2DAsync(is_single ? static_cast<void *>(singles) : m, bytes, a.matrix.data,
                                      size_t(a.matrix.pitch), bytes, size_t(a.matrix.rows), cudaMemcpyDefault,
                                      j.stream),
                    "reading the matrix"));
    TRY(cuda_status(cudaStreamSynchronize(j.stream), "reading the matrix"));
    for (int i = 0; i < 9 && is_single; i++)
        m[i / 3][i % 3] = double{singles[i / 3][i % 3]};
    std::memcpy(backward, m, sizeof m);
    if (a.inverse)
        return OK;
    for (int row = 0; row < 3; row++)
        for (int col = 0; col < 3; col++)
            backward[col][row] = m[(row + 1) % 3][(col + 1) % 3] * m[(row + 2) % 3][(col + 2) % 3] -
                                 m[(row + 1) % 3][(col + 2) % 3] * m[(row + 2) % 3][(col + 1) % 3];
    const double determinant = m[2][0] * backward[0][2] + m[2][1] * backward[1][2] + m[2][2] * backward[2][2];
    for (int i = 0; i < 9; i++)
        backward[i / 3][i % 3] /= determinant;
    return OK;
}

// If the divisor keeps its sign, the corners of `dst` enclose all its positions. A perspective warp may leave those on
// the very edge unwritten.
bool stays_inside(const cvp_warp_args &a, const double (&m)[3][3]) {
    const double edge = a.matrix.rows == 2 ? 0 : 1.0 / 32;
    for (const double row : {0.0, double(a.dst.rows - 1)})
        for (const double col : {0.0, double(a.dst.cols - 1)}) {
            const double divisor = m[2][0] * col + m[2][1] * row + m[2][2];
            const double x = (m[0][0] * col + m[0][1] * row + m[0][2]) / divisor;
            const double y = (m[1][0] * col + m[1][1] * row + m[1][2]) / divisor;
            if (!(divisor * m[2][2] > 0 && x >= edge && y >= edge && x <= double(a.src.cols - 1) - edge &&
                  y <= double(a.src.rows - 1) - edge))
                return false;
        }
    return true;
}

cvp_status check_sampling(const cvp_mat &src, const cvp_mat &dst, cvp_interpolation interpolation) {
    if (interpolation == CVP_INTERPOLATION_CUBIC)
        return fail(CVP_UNSUPPORTED, "NPP", "documents no cubic with a = -0.75");
    if (src.rows == 1 || src.cols == 1)
        return fail(CVP_UNSUPPORTED, "NPP", "refuses a source with a side of 1");
    return npp_check_images({src, dst});
}

cvp_status check_video(const cvp_convert_color_args &a) {
    if (a.encoding != CVP_ENCODING_BT709_LIMITED || a.dst.channels != 3)
        return fail(CVP_UNSUPPORTED, "nppiNV12ToRGB",
                    "is compared for BT.709's limited range and three channels alone");
    if (a.dst.rows % 2 != 0 || a.dst.cols % 2 != 0 || (a.chroma.data && a.chroma.pitch != a.src.pitch))
        return fail(CVP_UNSUPPORTED, "nppiNV12ToRGB", "needs even sides, and one pitch for both planes");
    if (a.src.pitch % 4 != 0)
        return fail(CVP_UNSUPPORTED, "nppiNV12ToRGB", "refuses some pitches that are no multiple of 4");
    if (a.chroma.data)
        TRY(npp_check_images({a.chroma}));
    return reinterpret_cast<intptr_t>(a.src.data) % 2 == 0
               ? OK
               : fail(CVP_UNSUPPORTED, "nppiNV12ToRGB", "may read pairs of bytes as aligned");
}

} // namespace

cvp_status npp_resize(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_resize_args *>(args);
    TRY(check_sampling(a.src, a.dst, a.interpolation));
    if (a.interpolation == CVP_INTERPOLATION_NEAREST)
        return fail(CVP_UNSUPPORTED, "nppiResizeSqrPixel", "takes the pixel that is nearest to the centre");
    if (a.dst.rows >= a.src.rows || a.dst.cols >= a.src.cols)
        return fail(CVP_UNSUPPORTED, "nppiResizeSqrPixel", "stays inside the source only if both sides shrink");
    return npp_call(j, RESIZES, {a.src, a.dst, {}}, args);
}

cvp_status npp_warp(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_warp_args *>(args);
    TRY(check_sampling(a.src, a.dst, a.interpolation));
    if (j.preparing)
        TRY(fetch_backward(j, a, j.state.backward));
    if (!stays_inside(a, j.state.backward))
        return fail(CVP_UNSUPPORTED, "nppiWarp", "has no border rule, and a position is not inside the source");
    const warping call = {a, j.state.backward};
    return npp_call(j, WARPS, {a.src, a.dst, {}}, &call);
}

cvp_status npp_convert_color(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_convert_color_args *>(args);
    TRY(npp_check_images({a.src, a.dst}));
    if (a.from == CVP_COLOR_NV12) {
        TRY(check_video(a));
        return npp_call(j, DECODINGS, {a.src, a.dst, {}}, args);
    }
    const npp_table tables[] = {{}, TO_GRAY, {}, TO_COLOR, TO_ALPHA};
    return npp_call(j, tables[a.dst.channels], {a.src, a.dst, {}}, args);
}

// Linear filters by NPP. A box's anchor is ours. The others convolve, so both weights and anchor are mirrored.
#include <nppi_filtering_functions.h>

#include "cvparity/filter.h"
#include "cvparity/matrix.h"
#include "methods.hpp"
#include "npp.hpp"
#include "staging.hpp"

namespace {

constexpr size_t WEIGHT_BYTES = size_t(aligned(sizeof(float) * CVP_FILTER_MAX_SIDE * CVP_FILTER_MAX_SIDE));

// The `args` of every form here.
struct window {
    NppiSize size;
    NppiPoint anchor;
    float *weights;
};

window window_of(NppiSize size, int32_t anchor_x, int32_t anchor_y, uint8_t *weights) {
    return {size,
            {anchor_x < 0 ? size.width / 2 : anchor_x, anchor_y < 0 ? size.height / 2 : anchor_y},
            reinterpret_cast<float *>(weights)};
}

NppiPoint mirrored_anchor(const window &w) {
    return {w.size.width - 1 - w.anchor.x, w.size.height - 1 - w.anchor.y};
}

template <auto function, typename... Window>
cvp_status slide(const npp_operands &o, const char *name, Window... described) {
    return npp_status(function(o.src, o.src_step, o.size, {0, 0}, o.dst, o.dst_step, o.size, described...,
                               NPP_BORDER_REPLICATE, o.context),
                      name);
}

template <auto function>
cvp_status box(const npp_operands &o, const char *name) {
    const auto &w = args_of<window>(o);
    return slide<function>(o, name, w.size, w.anchor);
}

template <auto function>
cvp_status general(const npp_operands &o, const char *name) {
    const auto &w = args_of<window>(o);
    return slide<function>(o, name, w.weights, w.size, mirrored_anchor(w));
}

// For either direction, the taps are described as a row.
template <auto function>
cvp_status line(const npp_operands &o, const char *name) {
    const auto &w = args_of<window>(o);
    return slide<function>(o, name, w.weights, w.size.width, mirrored_anchor(w).x);
}

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): `form` names a template
#define FILTER(f, type, n, form) NPP_ROW(f##_##type##_C##n##R, type, n, form<f##_##type##_C##n##R_Ctx>)
#define BOX(type, n) FILTER(nppiFilterBoxBorder, type, n, box)
#define OF_INTEGERS(type, n) FILTER(nppiFilterBorder32f, type, n, general)
#define OF_FLOATS(type, n) FILTER(nppiFilterBorder, type, n, general)
#define ALONG_ROWS(type, n) FILTER(nppiFilterRowBorder, type, n, line)
#define ALONG_COLUMNS(type, n) FILTER(nppiFilterColumnBorder, type, n, line)
const npp_table BOXES = {NPP_TYPES(BOX)};
const npp_table FILTERS = {NPP_CHANNELS(OF_INTEGERS, 8u), NPP_CHANNELS(OF_INTEGERS, 16u),
                           NPP_CHANNELS(OF_INTEGERS, 16s), NPP_CHANNELS(OF_FLOATS, 32f)};
const npp_table ROW_PASSES = {NPP_CHANNELS(ALONG_ROWS, 32f)};
const npp_table COLUMN_PASSES = {NPP_CHANNELS(ALONG_COLUMNS, 32f)};
// clang-format on

cvp_status check_filter(const cvp_mat &src, const cvp_mat &dst, NppiSize size, bool replicates) {
    TRY(npp_check_images({src, dst}));
    TRY(npp_check_same_type(src, dst));
    if (!replicates)
        return fail(CVP_UNSUPPORTED, "NPP", "its filters have no border but replicate");
    if (src.cols < size.width || src.rows < size.height)
        return fail(CVP_UNSUPPORTED, "NPP", "as a precaution, it is given no image smaller than the window");
    return OK;
}

// An f32 image of this size, as yet without memory.
cvp_mat f32_like(cvp_mat mat) {
    mat.type = CVP_F32;
    mat.data = nullptr;
    mat.pitch = aligned(row_bytes(mat));
    return mat;
}

cvp_status convert(const job &j, const cvp_mat &src, const cvp_mat &dst) {
    cvp_convert_to_args a = {};
    a.src = src, a.dst = dst, a.alpha = 1;
    return npp_convert_to(j, &a);
}

// NPP's integer filters truncate, while its conversion from f32 rounds to nearest even. `filter` may use the first
// WEIGHT_BYTES of the scratch.
template <typename Args>
cvp_status through_f32(const job &j, const void *args, method *filter) {
    const auto &a = *static_cast<const Args *>(args);
    if (a.src.type == CVP_F32)
        return fail(CVP_UNSUPPORTED, "NPP", "an f32 image needs no conversion");
    Args wide = a;
    wide.src = wide.dst = f32_like(a.src);
    TRY(npp_check_images({a.src, a.dst, wide.src}));
    const size_t image_bytes = size_t(wide.src.rows * wide.src.pitch);
    uint8_t *scratch = nullptr;
    TRY(reserve(j, WEIGHT_BYTES + 2 * image_bytes, scratch));
    wide.src.data = scratch + WEIGHT_BYTES;
    wide.dst.data = scratch + WEIGHT_BYTES + image_bytes;
    const bool narrows = a.dst.type != CVP_F32;
    if (!narrows)
        wide.dst = a.dst;
    TRY(filter(as_preparing(j), &wide));
    TRY(convert(j, a.src, wide.src));
    TRY(filter(j, &wide));
    return narrows ? convert(j, wide.dst, a.dst) : OK;
}

} // namespace

cvp_status npp_box_filter(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_box_filter_args *>(args);
    const window w = window_of({a.width, a.height}, a.anchor_x, a.anchor_y, nullptr);
    TRY(check_filter(a.src, a.dst, w.size, a.border == CVP_BORDER_REPLICATE));
    return npp_call(j, BOXES, {a.src, a.dst, {}}, &w);
}

// The weights are an input, which need not be ready before the call, so each call reverses them.
cvp_status npp_filter2d(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_filter2d_args *>(args);
    TRY(check_filter(a.src, a.dst, size_of(a.kernel), a.border == CVP_BORDER_REPLICATE));
    uint8_t *scratch = nullptr;
    TRY(reserve(j, WEIGHT_BYTES, scratch));
    const window w = window_of(size_of(a.kernel), a.anchor_x, a.anchor_y, scratch);
    if (!j.preparing)
        TRY(put_reversed(j.stream, {a.kernel, w.weights}, {}));
    return npp_call(j, FILTERS, {a.src, a.dst, {}}, &w);
}

cvp_status npp_widened_box_filter(const job &j, const void *args) {
    return through_f32<cvp_box_filter_args>(j, args, npp_box_filter);
}

cvp_status npp_widened_filter2d(const job &j, const void *args) {
    return through_f32<cvp_filter2d_args>(j, args, npp_filter2d);
}

cvp_status npp_sep_filter2d(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_sep_filter2d_args *>(args);
    if (a.src.type != CVP_F32)
        return fail(CVP_UNSUPPORTED, "NPP", "would round to an integer between the passes");
    TRY(check_filter(a.src, a.dst, {int32_t(a.kernel_x.cols), int32_t(a.kernel_y.cols)},
                     a.border_x == CVP_BORDER_REPLICATE && a.border_y == CVP_BORDER_REPLICATE));
    cvp_mat between = f32_like(a.src);
    TRY(npp_check_images({between}));
    uint8_t *scratch = nullptr;
    TRY(reserve(j, 2 * WEIGHT_BYTES + size_t(between.rows * between.pitch), scratch));
    between.data = scratch + 2 * WEIGHT_BYTES;
    const window across = window_of(size_of(a.kernel_x), a.anchor_x, 0, scratch);
    const window down = window_of(size_of(a.kernel_y), a.anchor_y, 0, scratch + WEIGHT_BYTES);
    if (!j.preparing)
        TRY(put_reversed(j.stream, {a.kernel_x, across.weights}, {a.kernel_y, down.weights}));
    TRY(npp_call(j, ROW_PASSES, {a.src, between, {}}, &across));
    return npp_call(j, COLUMN_PASSES, {between, a.dst, {}}, &down);
}

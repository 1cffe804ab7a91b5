// Linear filters by NPP. Its anchor places the window as ours does, but it takes the weights last first.
#include <nppi_filtering_functions.h>

#include "cvparity/filter.h"
#include "methods.hpp"
#include "npp.hpp"
#include "staging.hpp"

namespace {

constexpr size_t WEIGHT_BYTES = size_t(aligned(sizeof(float) * CVP_FILTER_LONGEST_SIDE * CVP_FILTER_LONGEST_SIDE));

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
    return slide<function>(o, name, w.weights, w.size, w.anchor);
}

// For either direction, the taps are described as a row.
template <auto function>
cvp_status line(const npp_operands &o, const char *name) {
    const auto &w = args_of<window>(o);
    return slide<function>(o, name, w.weights, w.size.width, w.anchor.x);
}

// clang-format off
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

cvp_status npp_sep_filter2d(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_sep_filter2d_args *>(args);
    if (a.src.type != CVP_F32)
        return fail(CVP_UNSUPPORTED, "NPP", "would round to an integer between the passes");
    TRY(check_filter(a.src, a.dst, {int32_t(a.kernel_x.cols), int32_t(a.kernel_y.cols)},
                     a.border_x == CVP_BORDER_REPLICATE && a.border_y == CVP_BORDER_REPLICATE));
    cvp_mat between = a.src;
    between.data = nullptr;
    between.pitch = aligned(row_bytes(a.src));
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

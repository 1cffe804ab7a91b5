// Histograms by NPP.
#include <vector>

#include <nppi_statistics_functions.h>

#include "cvparity/histogram.h"
#include "methods.hpp"
#include "npp.hpp"
#include "staging.hpp"

namespace {

// The scratch depends on the number of levels, which a row of a table cannot say.
template <auto function, auto buffer_size>
cvp_status count(const job &j, const npp_operands &o, const char *name) {
    const auto &a = args_of<cvp_hist_even_args>(o);
    const int32_t levels = int32_t(a.histogram.cols) + 1;
    const size_t count_bytes = size_t(aligned(levels * int64_t{sizeof(Npp32s)}));
    size_t bytes = 0;
    uint8_t *scratch = nullptr;
    TRY(npp_status(buffer_size(o.size, levels, &bytes, o.context), name));
    TRY(reserve(j, count_bytes + bytes, scratch));
    if (j.preparing)
        return OK;
    const untyped counts = {scratch};
    TRY(npp_status(
        function(o.src, o.src_step, o.size, counts, levels, a.lower, a.upper, scratch + count_bytes, o.context), name));
    return put_wide_counts(j.stream, counts, a.histogram);
}

// NPP's levels are whole numbers. Its bins are ours only if each level is the exact one rounded up.
cvp_status check_levels(const cvp_hist_even_args &a) {
    const int64_t bins = a.histogram.cols, range = a.upper - a.lower;
    if (bins > range || bins > int64_t{1} << (8 * cvp_type_size(a.src.type)))
        return fail(CVP_UNSUPPORTED, "NPP", "its levels are whole, and there are more bins than values");
    std::vector<Npp32s> levels(size_t(bins) + 1);
    TRY(npp_status(nppiEvenLevelsHost_32s(levels.data(), int32_t(bins) + 1, a.lower, a.upper), "nppiEvenLevelsHost"));
    for (int64_t i = 0; i <= bins; i++)
        if (levels[size_t(i)] != a.lower + ceil_div(i * range, bins))
            return fail(CVP_UNSUPPORTED, "NPP", "nppiEvenLevelsHost divides this range otherwise");
    return OK;
}

} // namespace

cvp_status npp_hist_even(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_hist_even_args *>(args);
    npp_operands o = {};
    TRY(npp_check_images({a.src}));
    TRY(npp_fill_operands(j, {a.src, {}, {}}, args, o));
    if (j.preparing)
        TRY(check_levels(a));
    if (a.src.type == CVP_U8)
        return count<nppiHistogramEven_8u_C1R_Ctx, nppiHistogramEvenGetBufferSize_8u_C1R_Ctx>(
            j, o, "nppiHistogramEven_8u_C1R");
    if (a.src.type == CVP_U16)
        return count<nppiHistogramEven_16u_C1R_Ctx, nppiHistogramEvenGetBufferSize_16u_C1R_Ctx>(
            j, o, "nppiHistogramEven_16u_C1R");
    return count<nppiHistogramEven_16s_C1R_Ctx, nppiHistogramEvenGetBufferSize_16s_C1R_Ctx>(
        j, o, "nppiHistogramEven_16s_C1R");
}

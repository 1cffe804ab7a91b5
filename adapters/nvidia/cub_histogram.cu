// Histograms by CUB. As with the reductions, few types keep the build short.
#include <cub/device/device_histogram.cuh>

#include "cvparity/histogram.h"
#include "methods.hpp"
#include "staging.hpp"

cvp_status cub_hist_even(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_hist_even_args *>(args);
    if (a.src.type != CVP_U8)
        return fail(CVP_UNSUPPORTED, "CUB", "its histogram is compiled for u8 alone");
    if (is_empty(a.src) || a.src.rows * a.src.pitch > INT32_MAX)
        return fail(CVP_UNSUPPORTED, "CUB", "its histogram is called with 1 to 2^31 - 1 bytes");
    // Counts of 32 bits, widened afterwards, keep its atomics native in shared memory.
    const size_t count_bytes = size_t(aligned(a.histogram.cols * int64_t{sizeof(uint32_t)}));
    size_t bytes = 0;
    const auto call = [&](uint8_t *scratch, uint32_t *counts) {
        return cuda_status(cub::DeviceHistogram::HistogramEven(scratch, bytes, static_cast<const uint8_t *>(a.src.data),
                                                               counts, int32_t(a.histogram.cols) + 1, a.lower, a.upper,
                                                               int32_t(a.src.cols), int32_t(a.src.rows),
                                                               size_t(a.src.pitch), j.stream),
                           "cub::DeviceHistogram::HistogramEven");
    };
    uint8_t *scratch = nullptr;
    TRY(call(nullptr, nullptr)); // without scratch, it only says how much it needs
    TRY(reserve(j, count_bytes + bytes, scratch));
    if (j.preparing)
        return OK;
    auto *counts = reinterpret_cast<uint32_t *>(scratch);
    TRY(call(scratch + count_bytes, counts));
    return put_wide_counts(j.stream, counts, a.histogram);
}

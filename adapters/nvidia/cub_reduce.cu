// Reductions by CUB, which takes a flat sequence. Each type costs seconds to compile, so there are only u8 and f32.
#include <cub/device/device_reduce.cuh>

#include "methods.hpp"
#include "scalars.hpp"

namespace {

template <typename T>
using wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

struct itself {
    template <typename T>
    __device__ wide<T> operator()(T value) const {
        return value;
    }
};

struct magnitude {
    __device__ double operator()(float value) const {
        return fabsf(value);
    }
};

struct square {
    __device__ uint64_t operator()(uint8_t value) const {
        return uint32_t{value} * value;
    }
    __device__ double operator()(float value) const {
        return double{value} * value;
    }
};

struct is_non_zero {
    template <typename T>
    __device__ uint64_t operator()(T value) const {
        return value != 0;
    }
};

// Of floats, which hold u8 exactly.
struct range {
    float least, most;
};

struct range_of_one {
    __device__ range operator()(float value) const {
        return {value, value};
    }
};

struct joined_range {
    __device__ range operator()(range a, range b) const {
        return {fminf(a.least, b.least), fmaxf(a.most, b.most)};
    }
};

// Lets CUB write the routine's output itself.
struct range_output {
    double least, most;
    __device__ void operator=(range found) {
        const bool any = found.least <= found.most;
        least = any ? found.least : 0;
        most = any ? found.most : 0;
    }
};

// Calls `function` with the values, as a pointer of their type, and their number.
template <typename Function>
cvp_status with_values(const cvp_mat &src, const cvp_mat &mask, Function function) {
    if (src.channels != 1 || !is_empty(mask) || !is_contiguous(src))
        return fail(CVP_UNSUPPORTED, "CUB", "takes one channel, with no mask and no padding");
    if (src.type == CVP_U8)
        return function(static_cast<const uint8_t *>(src.data), src.rows * src.cols);
    if (src.type == CVP_F32)
        return function(static_cast<const float *>(src.data), src.rows * src.cols);
    return fail(CVP_UNSUPPORTED, "CUB", "is compiled for u8 and f32 alone");
}

template <typename T, typename Output, typename Join, typename Term, typename Total>
cvp_status reduce(const job &j, const T *values, int64_t count, Output *output, Join join, Term term, Total start) {
    size_t bytes = 0;
    uint8_t *scratch = nullptr;
    const auto call = [&] {
        return cuda_status(
            cub::DeviceReduce::TransformReduce(scratch, bytes, values, output, count, join, term, start, j.stream),
            "cub::DeviceReduce::TransformReduce");
    };
    TRY(call()); // without scratch, it only says how much it needs
    TRY(reserve(j, bytes, scratch));
    return j.preparing ? OK : call();
}

template <typename IntegerTerm, typename FloatTerm>
cvp_status sum_terms(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_sum_args *>(args);
    return with_values(a.src, a.mask, [&](const auto *values, int64_t count) {
        using T = std::decay_t<decltype(*values)>;
        using term = std::conditional_t<std::is_integral_v<T>, IntegerTerm, FloatTerm>;
        return reduce(j, values, count, static_cast<double *>(a.sum.data), cuda::std::plus<>(), term(), wide<T>{0});
    });
}

template <typename T>
cvp_status locate(const job &j, const T *values, int64_t count, const cvp_min_max_loc_args &a) {
    static_assert(sizeof(found_extremes) <= SCRATCH_ALIGNMENT);
    if (count == 0)
        return fail(CVP_UNSUPPORTED, "CUB", "has no location for an empty input");
    size_t least_bytes = 0, most_bytes = 0;
    const auto call = [&](uint8_t *scratch, found_extremes *found) {
        TRY(cuda_status(cub::DeviceReduce::ArgMin(scratch, least_bytes, values,
                                                  reinterpret_cast<T *>(&found->values[0]), &found->offsets[0], count,
                                                  j.stream),
                        "cub::DeviceReduce::ArgMin"));
        return cuda_status(cub::DeviceReduce::ArgMax(scratch, most_bytes, values,
                                                     reinterpret_cast<T *>(&found->values[1]), &found->offsets[1],
                                                     count, j.stream),
                           "cub::DeviceReduce::ArgMax");
    };
    found_extremes unwritten;
    TRY(call(nullptr, &unwritten));
    uint8_t *scratch = nullptr;
    TRY(reserve(j, SCRATCH_ALIGNMENT + std::max(least_bytes, most_bytes), scratch));
    if (j.preparing)
        return OK;
    auto *found = reinterpret_cast<found_extremes *>(scratch);
    TRY(call(scratch + SCRATCH_ALIGNMENT, found));
    return put_extremes(j.stream, found, located::by_offset, a);
}

} // namespace

cvp_status cub_sum(const job &j, const void *args) {
    return sum_terms<itself, itself>(j, args);
}

cvp_status cub_abs_sum(const job &j, const void *args) {
    return sum_terms<itself, magnitude>(j, args);
}

cvp_status cub_sqr_sum(const job &j, const void *args) {
    return sum_terms<square, square>(j, args);
}

cvp_status cub_min_max(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_min_max_args *>(args);
    return with_values(a.src, a.mask, [&](const auto *values, int64_t count) {
        return reduce(j, values, count, static_cast<range_output *>(a.values.data), joined_range(), range_of_one(),
                      range{INFINITY, -INFINITY});
    });
}

cvp_status cub_min_max_loc(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_min_max_loc_args *>(args);
    return with_values(a.src, a.mask, [&](const auto *values, int64_t count) { return locate(j, values, count, a); });
}

cvp_status cub_count_non_zero(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_count_non_zero_args *>(args);
    return with_values(a.src, {}, [&](const auto *values, int64_t count) {
        return reduce(j, values, count, static_cast<int64_t *>(a.count.data), cuda::std::plus<>(), is_non_zero(),
                      uint64_t{0});
    });
}

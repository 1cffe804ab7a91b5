/* Sums and counts. Every vector of a thread starts with the same channel, so the thread keeps a sum per place in the
 * vector, and sorts the places into channels once, at the end. One kernel thus serves all channel counts.
 *
 * Integers widen as they merge: 32 or 64 bits in a thread, 64 in a block, 128 in all. */
#include "gpu/reduce/skeleton.cuh"

namespace {

using namespace reduction;

enum class Term { VALUE, MAGNITUDE, SQUARE };

constexpr uint32_t ONES = 0x01010101;

template <typename Number>
struct Sum {
    Number value = 0;

    Sum() = default;
    __device__ Sum(Number start) : value(start) {}
    template <typename Narrower>
    __device__ explicit Sum(const Sum<Narrower> &other) : value(other.value) {}
    __device__ void merge(const Sum &other) {
        value += other.value;
    }
};

/* Clearing the bits, unlike multiplying by zero, also removes a NaN. */
__device__ Vector kept_values(Selection selection) {
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        selection.values.word[i] &= selection.keep.word[i];
    return selection.values;
}

template <typename T>
__device__ int32_t add_byte_products(uint32_t a, uint32_t b, int32_t sum) {
    if constexpr (std::is_signed_v<T>)
        return __dp4a(int32_t(a), int32_t(b), sum);
    else
        return int32_t(__dp4a(a, b, uint32_t(sum)));
}

/* Each term of an 8-bit sum is the element times a byte: 1, its sign, or itself. */
template <Term TERM>
__device__ uint32_t byte_factors(uint32_t word) {
    return TERM == Term::VALUE ? ONES : TERM == Term::MAGNITUDE ? (word >> 7 & ONES) * 0xfe + ONES : word;
}

/* ONE_CHANNEL is for 8-bit data alone, where it adds four elements per instruction. */
template <typename T, Term TERM, bool ONE_CHANNEL>
struct Summing {
    static constexpr bool EXACT = std::is_integral_v<T> && !(sizeof(T) == 4 && TERM == Term::SQUARE);
    static constexpr bool NARROW = sizeof(T) == 1 || (sizeof(T) == 2 && TERM != Term::SQUARE);
    static constexpr int32_t MASK_WORDS = ONE_CHANNEL ? 4 : sizeof(T) <= 2 ? 2 : 1;
    /* Elements 12 apart are of the same channel. */
    static constexpr int32_t PLACES = ONE_CHANNEL ? 1 : sizeof(T) == 1 ? 12 : ELEMENTS<T>;
    using Element = T;
    using Partial = Sum<std::conditional_t<EXACT, int64_t, double>>;
    using Number = std::conditional_t<NARROW, int32_t, decltype(Partial::value)>;

    Number sums[PLACES] = {};

    static __device__ Number term(T value) {
        const Number wide = value;
        if constexpr (TERM == Term::MAGNITUDE && !EXACT)
            return fabs(wide);
        else if constexpr (TERM == Term::MAGNITUDE)
            return value < 0 ? 0u - uint32_t(value) : uint32_t(value);
        else
            return TERM == Term::SQUARE ? wide * wide : wide;
    }

    __device__ void add(const Selection &selection, int64_t) {
        const Vector values = kept_values(selection);
        if constexpr (sizeof(T) == 1) {
#pragma unroll
            for (int32_t i = 0; i < ELEMENTS<T>; i += ONE_CHANNEL ? 4 : 1) {
                const uint32_t word = values.word[i / 4], bytes = ONE_CHANNEL ? ~0u : 0xffu << i % 4 * 8;
                sums[i % PLACES] = add_byte_products<T>(word, byte_factors<TERM>(word) & bytes, sums[i % PLACES]);
            }
        } else {
#pragma unroll
            for (int32_t i = 0; i < PLACES; i++)
                sums[i] += term(element<T>(values, i));
        }
    }

    __device__ Partial partial(uint32_t channel, const Phase &phase) const {
        Number sum = 0;
#pragma unroll
        for (int32_t i = 0; i < PLACES; i++)
            if (ONE_CHANNEL || phase.channel(i) == channel)
                sum += sums[i];
        return Partial(sum);
    }
};

template <typename T>
struct Counting {
    static constexpr int32_t MASK_WORDS = 1;
    using Element = T;
    using Partial = Sum<int64_t>;

    uint32_t count = 0;

    __device__ void add(const Selection &selection, int64_t) {
        const Vector values = kept_values(selection);
        if constexpr (sizeof(T) <= 2) {
#pragma unroll
            for (const uint32_t word : values.word)
                count = __dp4a(sizeof(T) == 1 ? __vsetne4(word, 0) : __vsetne2(word, 0), ONES, count);
        } else {
#pragma unroll
            for (int32_t i = 0; i < ELEMENTS<T>; i++)
                count += element<T>(values, i) != 0;
        }
    }

    __device__ Partial partial(uint32_t, const Phase &) const {
        return Partial(count);
    }
};

/* Rounds once: the bits that do not fit 64 are folded into the lowest, where they still break a tie. */
__device__ double nearest_double(__int128 value) {
    const unsigned __int128 magnitude = value < 0 ? -value : value;
    const int32_t excess = 64 - __clzll(int64_t(magnitude >> 64));
    const uint64_t top = uint64_t(magnitude >> excess);
    const bool inexact = static_cast<unsigned __int128>(top) << excess != magnitude;
    const double rounded = ldexp(double(top | inexact), excess);
    return value < 0 ? -rounded : rounded;
}

template <typename Number, typename Wide, typename Result>
struct WritingSum {
    using Partial = Sum<Number>;
    using Total = Sum<Wide>;

    static __device__ void write(const cvp_reduce_job &job, uint32_t channel, const Total &total) {
        if constexpr (std::is_same_v<Wide, Result>)
            static_cast<Result *>(job.result)[channel] = total.value;
        else
            static_cast<Result *>(job.result)[channel] = nearest_double(total.value);
    }
};

template <Term WANTED>
void launch_terms(cudaStream_t stream, const cvp_reduce_job &job) {
    with_depth(job.type, [&](auto zero) {
        using T = decltype(zero);
        constexpr Term TERM = WANTED == Term::MAGNITUDE && std::is_unsigned_v<T> ? Term::VALUE : WANTED;
        using Ending = std::conditional_t<Summing<T, TERM, false>::EXACT, WritingSum<int64_t, __int128, double>,
                                          WritingSum<double, double, double>>;
        if (job.channels == 1)
            launch_any_mask<Summing<T, TERM, sizeof(T) == 1>, Ending>(stream, job, 1);
        else
            launch_any_mask<Summing<T, TERM, false>, Ending>(stream, job, job.channels);
    });
}

} // namespace

void cvp_launch_sum(cudaStream_t stream, const cvp_reduce_job *job) {
    launch_terms<Term::VALUE>(stream, *job);
}

void cvp_launch_abs_sum(cudaStream_t stream, const cvp_reduce_job *job) {
    launch_terms<Term::MAGNITUDE>(stream, *job);
}

void cvp_launch_sqr_sum(cudaStream_t stream, const cvp_reduce_job *job) {
    launch_terms<Term::SQUARE>(stream, *job);
}

void cvp_launch_count_non_zero(cudaStream_t stream, const cvp_reduce_job *job) {
    with_depth(job->type, [&](auto zero) {
        using T = std::conditional_t<std::is_integral_v<decltype(zero)>, Bits<decltype(zero)>, decltype(zero)>;
        launch<Counting<T>, WritingSum<int64_t, int64_t, int64_t>, false>(stream, *job, 1);
    });
}

/* Minima and maxima. Flipping bits turns either search, in any depth, into one for the least unsigned integer or the
 * least float. An element that does not count gets all bits set: the greatest integer, or a NaN.
 *
 * Threads remember only which vector held their best key. The ending looks inside the one vector that won. */
#include "gpu/reduce/skeleton.cuh"

namespace {

using namespace reduction;

constexpr int64_t NOWHERE = INT64_MAX;
constexpr uint32_t MAXIMUM = 1; /* the output after the minimum */

template <typename T>
using Key = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;

/* The least key, and where it is first met. The position tells a key that equals the starting value from no key. */
template <typename K>
struct Best {
    K key = std::is_integral_v<K> ? K(UINT32_MAX) : K(HUGE_VAL);
    int64_t position = NOWHERE;

    __device__ void merge(const Best &other) {
        const bool better = (other.key < key) | ((other.key == key) & (other.position < position));
        key = better ? other.key : key;
        position = better ? other.position : position;
    }
};

template <typename T>
__device__ Vector keys_of(const Selection &selection, bool maximum) {
    constexpr uint32_t SIGNS = sizeof(T) == 1 ? 0x80808080 : sizeof(T) == 2 ? 0x80008000 : 0x80000000;
    Vector keys;
#pragma unroll
    for (int32_t i = 0; i < 4; i++) {
        const uint32_t integer_flip = (std::is_signed_v<T> ? SIGNS : 0) ^ (maximum ? ~0u : 0);
        const uint32_t float_flip = maximum && (sizeof(T) == 4 || i % 2 == 1) ? SIGNS : 0;
        const uint32_t flip = std::is_integral_v<T> ? integer_flip : float_flip;
        keys.word[i] = (selection.values.word[i] ^ flip) | ~selection.keep.word[i];
    }
    return keys;
}

/* Bytes use the minimum of 16-bit pairs too: the least half has the least upper byte, whatever lies below it. */
template <typename T>
__device__ Key<T> least_key(const Vector &keys) {
    const uint32_t *word = keys.word;
    if constexpr (sizeof(T) <= 2) {
        uint32_t pair = __vimin3_u16x2(word[0], word[1], word[2]);
        if constexpr (sizeof(T) == 1) {
            pair = __vimin3_u16x2(pair, word[0] << 8, word[1] << 8);
            pair = __vimin3_u16x2(pair, word[2] << 8, word[3] << 8);
        }
        pair = __vimin3_u16x2(pair, word[3], word[3]);
        return min(pair, pair << 16) >> (32 - 8 * sizeof(T));
    } else {
        Key<T> least = element<Key<T>>(keys, 0);
#pragma unroll
        for (int32_t i = 1; i < ELEMENTS<T>; i++)
            least = min(least, element<Key<T>>(keys, i)); /* passes over NaN */
        return least;
    }
}

/* Without LOCATE, a position only says whether anything was selected. */
template <typename T, bool LOCATE>
struct Searching {
    static constexpr int32_t MASK_WORDS = sizeof(T) == 1 ? 4 : sizeof(T) == 2 ? 2 : 1;
    using Element = T;
    using Partial = Best<Key<T>>;

    Partial best[2];

    __device__ void add(const Selection &selection, int64_t position) {
        const uint32_t *keep = selection.keep.word;
        const int64_t found = (keep[0] | keep[1] | keep[2] | keep[3]) == 0 ? NOWHERE : LOCATE ? position : 0;
#pragma unroll
        for (uint32_t output = 0; output < 2; output++) {
            const Key<T> key = least_key<T>(keys_of<T>(selection, output == MAXIMUM));
            if constexpr (LOCATE)
                best[output].merge({key, found});
            else
                best[output] = {min(best[output].key, key), best[output].position & found};
        }
    }

    __device__ Partial partial(uint32_t output, const Phase &) const {
        return {output == MAXIMUM ? best[1].key : best[0].key, output == MAXIMUM ? best[1].position : best[0].position};
    }
};

template <typename T, bool LOCATE>
struct WritingExtreme {
    using Partial = Best<Key<T>>;
    using Total = Partial;

    /* Moves `best` from its vector to the first element that has its key, and returns that element. */
    static __device__ T look_inside(const cvp_reduce_job &job, bool maximum, Total &best) {
        const int64_t row = best.position / job.row_elements, first = best.position - row * job.row_elements;
        const Selection winner = load_edge<T>(job, row, first, Phase(0, 1), job.mask != nullptr);
        const Vector keys = keys_of<T>(winner, maximum);
        using Stored = std::conditional_t<std::is_integral_v<T>, Bits<T>, T>;
        int32_t index = 0;
        T value = 0;
#pragma unroll
        for (int32_t i = ELEMENTS<T> - 1; i >= 0; i--)
            if (winner.keep.word[i * sizeof(T) / 4] >> i * sizeof(T) % 4 * 8 & 1 &&
                element<Stored>(keys, i) == best.key)
                index = i, value = element<T>(winner.values, i);
        best.position += index;
        return value;
    }

    static __device__ void write(const cvp_reduce_job &job, uint32_t output, Total best) {
        const bool found = best.position != NOWHERE;
        T value = 0;
        if constexpr (LOCATE) {
            if (found)
                value = look_inside(job, output == MAXIMUM, best);
        } else if (found) { /* the flip undoes itself */
            value = element<T>(keys_of<T>({{{best.key}}, {{~0u}}}, output == MAXIMUM), 0);
        }
        static_cast<double *>(job.result)[output] = value;
        if (LOCATE && job.locations) {
            int64_t *location = reinterpret_cast<int64_t *>(job.locations + output * job.locations_pitch);
            location[0] = found ? best.position % job.image_cols : -1;
            location[1] = found ? best.position / job.image_cols : -1;
        }
    }
};

template <typename T, bool LOCATE>
void launch_search(cudaStream_t stream, const cvp_reduce_job &job) {
    launch_any_mask<Searching<T, LOCATE>, WritingExtreme<T, LOCATE>>(stream, job, 2);
}

} // namespace

/* Floats are always located, so that an extreme of zero has the sign of the first zero. Only 8-bit data has enough
 * elements per byte to gain from a kernel that does not locate. */
void cvp_launch_extremes(cudaStream_t stream, const cvp_reduce_job *job) {
    with_depth(job->type, [&](auto zero) {
        using T = decltype(zero);
        (job->locations ? launch_search<T, true> : launch_search<T, sizeof(T) != 1>)(stream, *job);
    });
}

/* The epilogue for up to 32 neighbours, radii and masks. A step's keys cross shared memory, so that each lane gets all
 * 32 of one query. The lane marks those below its bound and puts them in its own heap, whose top is the worst neighbour
 * kept. So 32 queries insert at once, an insertion takes at most 5 levels, and a tie with the top never enters. */
#ifndef GPU_MATCH_TENSOR_HEAPS_CUH
#define GPU_MATCH_TENSOR_HEAPS_CUH

#include "gpu/match/tensor/keys.cuh"

template <typename Keys>
class lane_heaps {
  public:
    static constexpr int32_t WARP_QUERIES = WARP;
    static constexpr int32_t STEP_ROWS = 32, UNROLLED_STEPS = 1;
    static constexpr int32_t RESIDENT_THREADS = Keys::ROW_BYTES <= 128 ? 512 : Keys::ROW_BYTES == 256 ? 384 : 256;
    using Product = product<typename Keys::Instruction, Keys::ROW_BYTES, WARP_QUERIES>;

    /* The shared memory that a warp needs. */
    static CVP_HOST_DEVICE int32_t warp_vectors(int32_t keep) {
        return WARP * KEY_PITCH + keep * WARP * int32_t(sizeof(ranked)) / CVP_VECTOR_BYTES;
    }

    /* `first` is the site of the warp's first query. */
    __device__ __forceinline__ lane_heaps(sink_site first, Product &warp, uint4 *shared)
        : site{first.job, first.lists, first.query + lane_id(), first.slice}, keys(shared),
          heap(reinterpret_cast<ranked *>(shared + WARP * KEY_PITCH) + lane_id()) {
#pragma unroll
        for (int32_t i = 0; i < WARP_QUERIES / 8; i++) {
            const uint32_t found = __shfl_sync(ALL_LANES, Keys::query_norm(warp, i), lane_id() % 8 * 4);
            norm = i == lane_id() / 8 ? found : norm;
        }
        const uint32_t cutoff = uint32_t(site.job.cutoff);
        for (int32_t slot = 0; slot < site.job.keep; slot++)
            heap[slot * WARP] = rank_of(cutoff, NO_POSITION);
        cutoff_bound = site.query < site.job.queries ? Keys::bound(cutoff, norm) : INT32_MIN;
        heap_bound = site.job.keep > 0 ? cutoff_bound : INT32_MIN;
    }

    __device__ __forceinline__ void take(int32_t position, const int32_t (&sums)[4][8], const uint32_t (&terms)[8]) {
        __syncwarp();
#pragma unroll
        for (int32_t i = 0; i < 4; i++) {
            const auto key = [&](int32_t j) { return uint32_t(Keys::key(sums[i][j], terms[j])); };
            uint4 *to = keys + lane_query(i) * KEY_PITCH + lane_id() % 4 * 2;
            to[0] = {key(0), key(1), key(2), key(3)};
            to[1] = {key(4), key(5), key(6), key(7)};
        }
        __syncwarp();
        uint32_t rows = rows_below(site.job.count.data ? cutoff_bound : heap_bound);
        if (site.job.images.masked && __any_sync(ALL_LANES, rows != 0))
            rows &= allowed_rows(site.job, site.query - lane_id(), position);
        count += __popc(rows);
        /* Rows that only count need not be visited. */
        if (site.job.count.data && __popc(rows) > 4)
            rows &= rows_below(heap_bound);
        for (; rows != 0; rows &= rows - 1) {
            const uint32_t row = __ffs(rows) - 1;
            const int32_t key = reinterpret_cast<const int32_t *>(own_keys())[row / 2 % 4 * 8 + row / 8 * 2 + row % 2];
            if (key < heap_bound) {
                const ranked top = replace_top(rank_of(Keys::score(key, norm), position + row));
                heap_bound = Keys::bound(uint32_t(top >> 32), norm);
            }
        }
        __syncwarp();
    }

    __device__ void end_tile(int32_t) const {}

    __device__ __forceinline__ void finish(Product &) const {
        const cvp_match_job &job = site.job;
        if (site.query >= job.queries)
            return;
#pragma unroll 1
        for (int32_t slot = slots_to_deliver(site) - 1; slot >= 0; slot--) {
            deliver_slot(site, slot, slot < job.keep ? heap[0] : NO_NEIGHBOUR);
            if (slot < job.keep)
                replace_top(0);
        }
        if (job.count.data && site.lists.slices == 1)
            output_at<int32_t>(job.count, site.query, 0) = count;
        else if (job.count.data)
            site.lists.counts[site.list_number()] = count;
    }

  private:
    /* In vectors. The ninth keeps lanes on different banks. */
    static constexpr int32_t KEY_PITCH = 9;

    const sink_site site;
    uint4 *const keys;
    ranked *const heap; /* its entries are WARP apart */
    uint32_t norm = 0;
    int32_t cutoff_bound, heap_bound, count = 0;

    __device__ const uint4 *own_keys() const {
        return keys + lane_id() * KEY_PITCH;
    }

    /* Bit r stands for the step's row r. */
    __device__ uint32_t rows_below(int32_t bound) const {
        uint32_t rows = 0;
#pragma unroll
        for (int32_t vector = 0; vector < 8; vector++) {
            const uint4 four = own_keys()[vector];
            const uint32_t words[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
            for (int32_t i = 0; i < 4; i++)
                if (int32_t(words[i]) < bound)
                    rows |= 1u << (vector % 2 * 16 + i / 2 * 8 + vector / 2 * 2 + i % 2);
        }
        return rows;
    }

    /* Lanes read the mask by train row, which coalesces, and then trade the bits. */
    static __device__ uint32_t allowed_rows(const cvp_match_job &job, int32_t first_query, int32_t position) {
        const mask_column mask(job.images, min(position + lane_id(), job.train_rows - 1));
        uint32_t bits = 0;
#pragma unroll
        for (int32_t q = 0; q < WARP; q++)
            bits |= uint32_t(mask.allows(min(first_query + q, job.queries - 1))) << q;
#pragma unroll
        for (uint32_t step = 16, low = 0xffff; step > 0; step /= 2, low ^= low << step) {
            const uint32_t other = __shfl_xor_sync(ALL_LANES, bits, step);
            bits = lane_id() & step ? (bits & ~low) | (other >> step & low) : (bits & low) | (other << step & ~low);
        }
        return bits;
    }

    /* Returns the new top. */
    __device__ ranked replace_top(ranked entry) const {
        const int32_t size = site.job.keep;
        int32_t at = 0;
        for (int32_t child = 1; child < size; child = 2 * at + 1) {
            const ranked left = heap[child * WARP], right = child + 1 < size ? heap[(child + 1) * WARP] : 0;
            const ranked larger = max(left, right);
            if (larger <= entry)
                break;
            heap[at * WARP] = larger;
            at = child + (right > left);
        }
        heap[at * WARP] = entry;
        return heap[0];
    }
};

#endif

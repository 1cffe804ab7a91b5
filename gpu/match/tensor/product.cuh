/* The main loop of the tensor family: the products of a warp's queries with a range of train rows, never stored.
 *
 * A warp keeps its queries in registers. The block streams tiles of train rows, and one 32-bit term per row, through
 * stages of shared memory. A kernel of 2, 4 or 8 warps, with at least Product::SHARED_BYTES of shared memory, does
 *
 *     using Product = product<f16_product, 256, 64>;
 *     Product warp;
 *     warp.load_queries(queries, first_query);
 *     warp.run(shared, train, terms, begin, end, epilogue);    from every thread of the block
 *
 * The epilogue has
 *
 *     STEP_ROWS, UNROLLED_STEPS     constants: 16 or 32 train rows per step, and how many steps to unroll
 *     take(position, sums, terms)   from all lanes, for the step's rows from `position` on, in rising order
 *     end_tile(position)            after the steps of the tile that starts at `position`
 *
 * where `sums` is Sum[LANE_QUERIES][STEP_ROWS / 4] and `terms` is uint32_t[STEP_ROWS / 4]. sums[i][j] belongs to query
 * first_query + lane_query(i) and to train row position + lane_row(j), whose term is terms[j]. So four neighbouring
 * lanes share a query. Queries and train rows that do not exist count as zeros, and the last tile is run whole. */
#ifndef GPU_MATCH_TENSOR_PRODUCT_CUH
#define GPU_MATCH_TENSOR_PRODUCT_CUH

#include "gpu/common/warp.cuh"
#include "gpu/match/job.h"
#include "gpu/match/tensor/instructions.cuh"
#include "gpu/match/variants.h"

/* The address and the pitch are multiples of 16, and rows are padded to whole vectors. */
struct product_rows {
    cvp_input_rows rows;
    int32_t count, row_bytes;
};

/* `rows` are whole tiles, and so are the slices. */
__device__ inline int32_t slice_start(int32_t rows, uint32_t slice, uint32_t slices) {
    return int32_t(int64_t(rows / CVP_TILE_ROWS) * slice / slices) * CVP_TILE_ROWS;
}

__device__ inline int32_t lane_query(int32_t i) {
    return 8 * i + lane_id() / 4;
}

__device__ inline int32_t lane_row(int32_t j) {
    return j / 2 * 8 + lane_id() % 4 * 2 + j % 2;
}

/* `RowBytes` is a power of two from 32 to 1024, to which shorter rows are filled with zeros, or a multiple of 32 above
 * 128, which the rows must fill. `WarpQueries` is a multiple of 16, and the queries take RowBytes x WarpQueries / 128
 * registers. */
template <typename Instruction, int32_t RowBytes, int32_t WarpQueries>
class product {
  public:
    using Sum = typename Instruction::Sum;
    static constexpr int32_t LANE_QUERIES = WarpQueries / 8;
    /* Of the rows in shared memory, where long ones take whole lines. */
    static constexpr int32_t PITCH = RowBytes <= 128 ? RowBytes : (RowBytes + 127) / 128 * 128;
    /* Always divides CVP_TILE_ROWS. */
    static constexpr int32_t TILE_ROWS = RowBytes <= 128 ? 128 : RowBytes <= 384 ? 64 : 32;
    static constexpr int32_t STAGES = RowBytes <= 64 ? 3 : 2;
    static constexpr int32_t SHARED_BYTES = STAGES * TILE_ROWS * (PITCH + 4);

    __device__ void load_queries(const product_rows &queries, int32_t first_query) {
#pragma unroll
        for (int32_t i = 0; i < LANE_QUERIES; i++) {
            const int32_t query = first_query + lane_query(i);
            const uint32_t *words = reinterpret_cast<const uint32_t *>(queries.rows.data + query * queries.rows.pitch);
#pragma unroll
            for (int32_t vector = 0; vector < VECTORS; vector++) {
                const bool exists = query < queries.count && vector * CVP_VECTOR_BYTES < queries.row_bytes;
                query_word(i, vector) = exists ? words[4 * vector + lane_id() % 4] : 0;
            }
        }
    }

    /* This lane's word of one vector of its i-th query. */
    __device__ uint32_t &query_word(int32_t i, int32_t vector) {
        return fragments[i / 2][vector / 2][vector % 2 * 2 + i % 2];
    }

    /* `begin` is a multiple of TILE_ROWS, and so is `end` unless it is at or past the last row. `terms` is aligned to
     * 16 bytes and filled up to whole tiles. A second run needs a barrier before it. */
    template <typename Epilogue>
    __device__ __forceinline__ void run(uint4 *shared, const product_rows &train, const void *terms, int32_t begin,
                                        int32_t end, Epilogue &epilogue) const {
        const int32_t tiles = (end - begin + TILE_ROWS - 1) / TILE_ROWS;
        const auto fetch_tile = [&](int32_t tile) {
            if (tile < tiles)
                fetch(shared + tile % STAGES * STAGE_VECTORS, train, terms, begin + tile * TILE_ROWS);
            commit_copies();
        };
        for (int32_t tile = 0; tile < STAGES - 1; tile++)
            fetch_tile(tile);
#pragma unroll 1
        for (int32_t tile = 0; tile < tiles; tile++) {
            /* After this barrier the tile has arrived, and nobody still reads the one before. */
            await_copies<STAGES - 2>();
            __syncthreads();
            fetch_tile(tile + STAGES - 1);
            const int32_t position = begin + tile * TILE_ROWS;
            constexpr int32_t UNROLLED = Epilogue::UNROLLED_STEPS;
#pragma unroll UNROLLED
            for (int32_t row = 0; row < TILE_ROWS; row += Epilogue::STEP_ROWS)
                step(shared + tile % STAGES * STAGE_VECTORS, position, row, epilogue);
            epilogue.end_tile(position);
        }
    }

  private:
    static constexpr int32_t VECTORS = RowBytes / CVP_VECTOR_BYTES, PITCH_VECTORS = PITCH / CVP_VECTOR_BYTES;
    /* The threads that copy one row. They must divide a block. */
    static constexpr int32_t ROW_THREADS = (VECTORS & (VECTORS - 1)) == 0 ? VECTORS : 8;
    static constexpr int32_t TERM_VECTORS = TILE_ROWS / 4;
    static constexpr int32_t STAGE_VECTORS = TILE_ROWS * PITCH_VECTORS + TERM_VECTORS;

    uint32_t fragments[WarpQueries / 16][VECTORS / 2][4];

    /* Puts one vector of 8 successive rows on different banks, but moves none out of its 128-byte line: a copy only
     * coalesces if its destination does. */
    static __device__ uint32_t swizzle(uint32_t row) {
        constexpr uint32_t WIDTH = VECTORS < 8 ? VECTORS : 8;
        return row % 8 * WIDTH / 8;
    }

    static __device__ void fetch(uint4 *stage, const product_rows &train, const void *terms, int32_t position) {
        const uint32_t vector = threadIdx.x % ROW_THREADS, first_row = threadIdx.x / ROW_THREADS;
        const uint32_t row_step = blockDim.x / ROW_THREADS;
        const uint32_t rows = int32_t(vector) * CVP_VECTOR_BYTES < train.row_bytes ? train.count - position : 0;
        const uint8_t *from = train.rows.data + (position + first_row) * train.rows.pitch + vector * CVP_VECTOR_BYTES;
#pragma unroll 2
        for (uint32_t row = first_row; row < TILE_ROWS; row += row_step, from += row_step * train.rows.pitch) {
            uint4 *to = stage + row * PITCH_VECTORS + (vector ^ swizzle(row));
#pragma unroll
            for (uint32_t first = 0; first < VECTORS; first += ROW_THREADS) {
                if (first + vector >= VECTORS)
                    continue;
                if (row < rows)
                    copy_vector(to + first, from + first * CVP_VECTOR_BYTES);
                else
                    to[first] = {0, 0, 0, 0};
            }
        }
        if (threadIdx.x < TERM_VECTORS)
            copy_vector(stage + TILE_ROWS * PITCH_VECTORS + threadIdx.x,
                        static_cast<const uint4 *>(terms) + position / 4 + threadIdx.x);
    }

    template <typename Epilogue>
    __device__ __forceinline__ void step(const uint4 *stage, int32_t position, int32_t row, Epilogue &epilogue) const {
        constexpr int32_t GROUPS = Epilogue::STEP_ROWS / 8;
        const uint4 *own_row = stage + (row + lane_id() / 16 * 8 + lane_id() % 8) * PITCH_VECTORS;
        const uint32_t own_vector = (lane_id() / 8 % 2) ^ swizzle(lane_id());
        Sum tiles[WarpQueries / 16][GROUPS][4] = {};
#pragma unroll
        for (int32_t k = 0; k < VECTORS / 2; k++) {
#pragma unroll
            for (int32_t n = 0; n < GROUPS; n += 2) {
                uint32_t words[4];
                load_matrices(words, own_row + 8 * n * PITCH_VECTORS + k / 4 * 8 + (k % 4 * 2 ^ own_vector));
#pragma unroll
                for (int32_t m = 0; m < WarpQueries / 16; m++) {
                    Instruction::add(tiles[m][n], fragments[m][k], words[0], words[1]);
                    Instruction::add(tiles[m][n + 1], fragments[m][k], words[2], words[3]);
                }
            }
        }
        const uint2 *term_pairs = reinterpret_cast<const uint2 *>(stage + TILE_ROWS * PITCH_VECTORS) + row / 2;
        Sum sums[LANE_QUERIES][2 * GROUPS];
        uint32_t terms[2 * GROUPS];
#pragma unroll
        for (int32_t j = 0; j < 2 * GROUPS; j++) {
            const uint2 pair = term_pairs[j / 2 * 4 + lane_id() % 4];
            terms[j] = j % 2 ? pair.y : pair.x;
#pragma unroll
            for (int32_t i = 0; i < LANE_QUERIES; i++)
                sums[i][j] = tiles[i / 2][j / 2][i % 2 * 2 + j % 2];
        }
        epilogue.take(position + row, sums, terms);
    }
};

#endif

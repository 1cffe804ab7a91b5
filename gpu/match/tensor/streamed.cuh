/* The tensor family's main loop for rows of any length. It gives an epilogue what product.cuh does, in steps of 32
 * rows.
 *
 * The queries do not fit in registers, so their sums stay there instead: a warp holds those of its 32 queries with a
 * whole tile of train rows, and 64 bytes of the block's queries and of the tile at a time pass through shared memory.
 * Ten shared loads then feed 32 products. */
#ifndef GPU_MATCH_TENSOR_STREAMED_CUH
#define GPU_MATCH_TENSOR_STREAMED_CUH

#include "gpu/match/tensor/product.cuh"

/* All rows have one pitch, a multiple of 64 bytes that they fill, and go on to whole blocks and tiles. */
struct streamed_rows {
    const uint8_t *block_queries, *train;
    const float *terms;
    int32_t pitch;
    int32_t begin, end; /* train rows, in whole tiles */
};

struct streamed_sizes {
    static constexpr int32_t WARP_QUERIES = 32, LANE_QUERIES = WARP_QUERIES / 8;
    static constexpr int32_t DEPTH = 4; /* vectors of a row in a stage */
    static constexpr int32_t STAGES = 3, TERM_VECTORS = CVP_TILE_ROWS / 4;

    /* A stage has the terms, the train rows and the queries. */
    static CVP_HOST_DEVICE int32_t stage_vectors(int32_t warps) {
        return TERM_VECTORS + (CVP_TILE_ROWS + warps * WARP_QUERIES) * DEPTH;
    }

    static int32_t shared_bytes(int32_t warps) {
        return STAGES * stage_vectors(warps) * CVP_VECTOR_BYTES;
    }
};

template <typename Instruction>
class streamed_product : streamed_sizes {
  public:
    /* From every thread of the block. A warp without queries only copies. */
    template <typename Epilogue>
    static __device__ __forceinline__ void run(uint4 *shared, const streamed_rows &rows, bool has_queries,
                                               Epilogue &epilogue) {
        const int32_t stage_size = stage_vectors(blockDim.x / WARP);
        const auto after = [stage_size](int32_t stage) {
            return stage == (STAGES - 1) * stage_size ? 0 : stage + stage_size;
        };
        cursor ahead = {rows.begin, 0};
        int32_t free_stage = 0, full_stage = 0;
        for (int32_t step = 0; step < STAGES - 1; step++, free_stage = after(free_stage))
            fetch(shared + free_stage, rows, ahead);
#pragma unroll 1
        for (int32_t position = rows.begin; position < rows.end; position += CVP_TILE_ROWS) {
            tile_sums sums = {};
#pragma unroll 1
            for (int32_t offset = 0; offset < rows.pitch; offset += STEP_BYTES) {
                /* After this barrier the step has arrived, and nobody still reads the one before. */
                await_copies<STAGES - 2>();
                __syncthreads();
                fetch(shared + free_stage, rows, ahead);
                if (has_queries)
                    multiply(shared + full_stage, sums);
                free_stage = full_stage;
                full_stage = after(full_stage);
            }
            if (has_queries)
                hand_over(shared + free_stage, position, sums, epilogue);
        }
    }

  private:
    static constexpr int32_t STEP_BYTES = DEPTH * CVP_VECTOR_BYTES, STEP_ROWS = 32;

    using tile_sums = typename Instruction::Sum[WARP_QUERIES / 16][CVP_TILE_ROWS / 8][4];

    struct cursor {
        int32_t position, offset;
    };

    /* Puts one vector of 8 successive rows on different banks. */
    static __device__ uint32_t swizzle(uint32_t row) {
        return row % 8 * DEPTH / 8;
    }

    /* The terms come with a tile's last step. */
    static __device__ __forceinline__ void fetch(uint4 *stage, const streamed_rows &rows, cursor &at) {
        if (at.position < rows.end) {
            const int32_t first_row = threadIdx.x / DEPTH, row_step = blockDim.x / DEPTH;
            const int32_t own_offset = first_row * rows.pitch + at.offset + threadIdx.x % DEPTH * CVP_VECTOR_BYTES;
            const uint8_t *train = rows.train + int64_t(at.position) * rows.pitch + own_offset;
            uint4 *to = stage + TERM_VECTORS + (threadIdx.x ^ swizzle(first_row));
#pragma unroll
            for (int32_t i = 0; i < DEPTH; i++) {
                if (i * row_step < CVP_TILE_ROWS)
                    copy_vector(to + i * blockDim.x, train + i * row_step * rows.pitch);
                copy_vector(to + CVP_TILE_ROWS * DEPTH + i * blockDim.x,
                            rows.block_queries + own_offset + i * row_step * rows.pitch);
            }
            at.offset += STEP_BYTES;
            if (at.offset == rows.pitch) {
                if (threadIdx.x < TERM_VECTORS)
                    copy_vector(stage + threadIdx.x, rows.terms + at.position + 4 * threadIdx.x);
                at = {at.position + CVP_TILE_ROWS, 0};
            }
        }
        commit_copies();
    }

    static __device__ __forceinline__ void multiply(const uint4 *stage, tile_sums &sums) {
        const int32_t own_query = threadIdx.x / WARP * WARP_QUERIES + lane_id() % 16;
        const uint4 *query = stage + TERM_VECTORS + (CVP_TILE_ROWS + own_query) * DEPTH;
        const uint4 *train = stage + TERM_VECTORS + (lane_id() / 16 * 8 + lane_id() % 8) * DEPTH;
#pragma unroll
        for (int32_t vector = 0; vector < DEPTH; vector += 2) {
            uint32_t fragments[WARP_QUERIES / 16][4];
#pragma unroll
            for (int32_t m = 0; m < WARP_QUERIES / 16; m++)
                load_matrices(fragments[m], query + 16 * m * DEPTH + ((vector + lane_id() / 16) ^ swizzle(lane_id())));
#pragma unroll
            for (int32_t n = 0; n < CVP_TILE_ROWS / 8; n += 2) {
                uint32_t words[4];
                load_matrices(words, train + 8 * n * DEPTH + ((vector + lane_id() / 8 % 2) ^ swizzle(lane_id())));
#pragma unroll
                for (int32_t m = 0; m < WARP_QUERIES / 16; m++) {
                    Instruction::add(sums[m][n], fragments[m], words[0], words[1]);
                    Instruction::add(sums[m][n + 1], fragments[m], words[2], words[3]);
                }
            }
        }
    }

    template <typename Epilogue>
    static __device__ __forceinline__ void hand_over(const uint4 *stage, int32_t position, const tile_sums &tile,
                                                     Epilogue &epilogue) {
        static_assert(Epilogue::STEP_ROWS == STEP_ROWS);
#pragma unroll
        for (int32_t row = 0; row < CVP_TILE_ROWS; row += STEP_ROWS) {
            float sums[LANE_QUERIES][STEP_ROWS / 4];
            uint32_t terms[STEP_ROWS / 4];
#pragma unroll
            for (int32_t j = 0; j < STEP_ROWS / 4; j++) {
                const uint2 pair = reinterpret_cast<const uint2 *>(stage)[row / 2 + j / 2 * 4 + lane_id() % 4];
                terms[j] = j % 2 ? pair.y : pair.x;
#pragma unroll
                for (int32_t i = 0; i < LANE_QUERIES; i++)
                    sums[i][j] = float(tile[i / 2][row / 8 + j / 2][i % 2 * 2 + j % 2]);
            }
            epilogue.take(position + row, sums, terms);
        }
    }
};

#endif

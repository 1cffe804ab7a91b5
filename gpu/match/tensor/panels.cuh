/* The warpgroups' main loop, for rows of any length. A warp has 16 queries, and its epilogue has
 *
 *     take_tile(position, sums, terms)   from all lanes, for each tile; it may overwrite the sums
 *
 * where sums[tile_sum(i, j)] belongs to the lane's query lane_query(i) and to train row position + lane_row(j).
 *
 * Rows lie in *panels*, one line of each row of a tile, laid out as the products read them. So one thread can feed the
 * block, with a bulk copy for each panel. Four warpgroups have 64 queries each, and meet only at the stages' barriers:
 * while one is in its epilogue, the others keep the matrix units busy. */
#ifndef GPU_MATCH_TENSOR_PANELS_CUH
#define GPU_MATCH_TENSOR_PANELS_CUH

#include "gpu/match/tensor/product.cuh"
#include "gpu/runtime/warpgroup.cuh"

static_assert(CVP_TILE_ROWS == GROUP_COLUMNS);
constexpr int32_t PANEL_BYTES = CVP_TILE_ROWS * LINE_BYTES;

/* Where a byte of a row lies. `pitch` is a multiple of LINE_BYTES. */
__device__ inline int64_t panel_offset(int64_t row, int32_t byte, int32_t pitch) {
    const uint32_t tile_row = uint32_t(row) % CVP_TILE_ROWS;
    return (row - tile_row) * pitch + byte / LINE_BYTES * PANEL_BYTES + swizzled_offset(tile_row, byte % LINE_BYTES);
}

/* The same place, by an address that stays in a register. The compiler would work it out again at every use, from a
 * slow special register. From all lanes. */
template <typename Shared>
__device__ Shared &kept_address(Shared &shared) {
    return *static_cast<Shared *>(__cvta_shared_to_generic(__shfl_sync(ALL_LANES, shared_address(&shared), 0)));
}

constexpr int32_t TILE_LANE_QUERIES = 2, TILE_LANE_ROWS = GROUP_SUMS / TILE_LANE_QUERIES;

__device__ constexpr int32_t tile_sum(int32_t i, int32_t j) {
    return j / 2 * 4 + i * 2 + j % 2;
}

struct tile_terms {
    const uint2 *pairs;

    __device__ uint32_t operator[](int32_t j) const {
        const uint2 pair = pairs[j / 2 * 4];
        return j % 2 ? pair.y : pair.x;
    }
};

/* The queries go on to whole blocks. */
struct panel_rows {
    const uint8_t *block_queries, *train;
    const void *terms;
    int32_t queries;    /* from the block's first on */
    int32_t row_bytes;  /* zeros fill the last line */
    int32_t begin, end; /* train rows, in whole tiles */

    __device__ int32_t lines() const {
        return (row_bytes + LINE_BYTES - 1) / LINE_BYTES;
    }
};

class panel_product {
  public:
    static constexpr int32_t GROUPS = 4, QUERIES = GROUPS * GROUP_ROWS, WARP_QUERIES = GROUP_ROWS / GROUP_WARPS;
    static constexpr int32_t WARPS = GROUPS * GROUP_WARPS, THREADS = (WARPS + GROUP_WARPS) * WARP;
    static constexpr int32_t PANELS = 12, SHARED_BYTES = PANELS * PANEL_BYTES + SWIZZLE_BYTES;

    /* From every thread. It touches no global memory. */
    __device__ void start(const panel_rows &rows) {
        if (threadIdx.x < MOST_STAGES) {
            filled[threadIdx.x].start(1);
            emptied[threadIdx.x].start(busy_warps(rows));
            publish_shared();
        }
        __syncthreads();
    }

    /* From every thread. Only the warpgroups that have queries call the epilogue, and its `start` and `finish`. */
    template <typename Instruction, typename Epilogue>
    __device__ __forceinline__ void run(const void *shared, const panel_rows &rows, Epilogue &epilogue) {
        const ring stages(__shfl_sync(ALL_LANES, operand_start(shared), 0), rows.lines());
        const int32_t warp = warp_in_block();
        if (warp >= WARPS) {
            lower_registers<FEEDING_REGISTERS>();
            if (threadIdx.x == WARPS * WARP)
                feed(stages, rows);
        } else if (warp < busy_warps(rows)) {
            raise_registers<SUMMING_REGISTERS>();
            epilogue.start();
            kept_address(*this).multiply<Instruction>(stages, rows, warp / GROUP_WARPS, epilogue);
            epilogue.finish();
        }
    }

  private:
    static constexpr int32_t FEEDING_REGISTERS = 32, SUMMING_REGISTERS = 112; /* every thread starts with 96 */
    static constexpr int32_t QUERY_PANELS = QUERIES / CVP_TILE_ROWS, MOST_STAGES = PANELS - QUERY_PANELS;
    static constexpr int32_t QUERY_LINES = CVP_KEPT_LINES;
    static_assert(PANELS == QUERY_LINES * (QUERY_PANELS + 1));
    /* A tile's terms outlast its last stage, until every warp has begun the next tile. */
    static constexpr int32_t TERM_TILES = 16;
    static_assert(TERM_TILES > MOST_STAGES);

    /* Queries of up to QUERY_LINES lines stay in shared memory, and the train rows get the rest. Longer ones come again
     * with every tile, and their line lies with its stage. */
    struct ring {
        uint32_t queries, train;
        int32_t count;
        bool keeps_queries;
        int32_t stage = 0;
        uint32_t parity = 0;

        __device__ ring(uint32_t start, int32_t lines) : queries(start), keeps_queries(lines <= QUERY_LINES) {
            count = PANELS - QUERY_PANELS * min(lines, QUERY_LINES);
            train = start + (PANELS - count) * PANEL_BYTES;
        }

        __device__ uint32_t query_panels(int32_t line) const {
            return queries + (keeps_queries ? line : stage) * QUERY_PANELS * PANEL_BYTES;
        }

        __device__ uint32_t train_panel() const {
            return train + stage * PANEL_BYTES;
        }

        __device__ void advance() {
            if (++stage == count) {
                stage = 0;
                parity ^= 1;
            }
        }
    };

    alignas(16) uint32_t terms[TERM_TILES][CVP_TILE_ROWS];
    phase_barrier filled[MOST_STAGES], emptied[MOST_STAGES];

    static __device__ int32_t busy_warps(const panel_rows &rows) {
        return min((rows.queries + GROUP_ROWS - 1) / GROUP_ROWS, GROUPS) * GROUP_WARPS;
    }

    __device__ uint32_t *terms_of(uint32_t position) {
        return terms[position / CVP_TILE_ROWS % TERM_TILES];
    }

    __device__ __forceinline__ void feed(ring stages, const panel_rows &rows) {
        const int32_t lines = rows.lines(), query_panels = rows.queries > CVP_TILE_ROWS ? QUERY_PANELS : 1;
        const uint8_t *train = rows.train + int64_t(rows.begin) * lines * LINE_BYTES;
        for (int32_t position = rows.begin; position < rows.end; position += CVP_TILE_ROWS) {
            const int32_t panels = position == rows.begin || !stages.keeps_queries ? query_panels : 0;
#pragma unroll 1
            for (int32_t line = 0; line < lines; line++, train += PANEL_BYTES, stages.advance()) {
                const uint32_t term_bytes = line == lines - 1 ? sizeof terms[0] : 0;
                phase_barrier &arrival = filled[stages.stage];
                emptied[stages.stage].await(stages.parity ^ 1);
                arrival.arrive_and_announce((1 + panels) * PANEL_BYTES + term_bytes);
                arrival.copy(stages.train_panel(), train, PANEL_BYTES);
                for (int32_t panel = 0; panel < panels; panel++)
                    arrival.copy(stages.query_panels(line) + panel * PANEL_BYTES,
                                 rows.block_queries + (panel * lines + line) * PANEL_BYTES, PANEL_BYTES);
                if (term_bytes)
                    arrival.copy(shared_address(terms_of(position)),
                                 static_cast<const uint32_t *>(rows.terms) + position, term_bytes);
            }
        }
    }

    __device__ void release(int32_t stage) {
        if (lane_id() == 0)
            emptied[stage].arrive();
    }

    template <typename Instruction, int32_t Steps>
    static __device__ __forceinline__ void multiply_line(typename Instruction::Sum (&sums)[GROUP_SUMS],
                                                         uint32_t queries, uint32_t train, bool adds) {
        open_products();
#pragma unroll
        for (int32_t step = 0; step < Steps; step++)
            Instruction::start(sums, operand_after(operand_at(queries), step), operand_after(operand_at(train), step),
                               adds || step > 0);
        commit_products();
    }

    template <typename Instruction, typename Epilogue>
    __device__ __forceinline__ void multiply(ring stages, const panel_rows &rows, int32_t group, Epilogue &epilogue) {
        constexpr int32_t LINE_STEPS = LINE_BYTES / GROUP_DEPTH;
        const int32_t lines = rows.lines(), last_bytes = rows.row_bytes - (lines - 1) * LINE_BYTES;
        typename Instruction::Sum sums[GROUP_SUMS] = {};
#pragma unroll 1
        for (int32_t position = rows.begin; position < rows.end; position += CVP_TILE_ROWS) {
            int32_t used = 0;
            Instruction::pin(sums);
#pragma unroll 1
            for (int32_t line = 0; line < lines; line++, stages.advance()) {
                const uint32_t queries = stages.query_panels(line) + group * GROUP_ROWS * LINE_BYTES;
                filled[stages.stage].await(stages.parity);
                if (line < lines - 1 || last_bytes > LINE_BYTES / 2)
                    multiply_line<Instruction, LINE_STEPS>(sums, queries, stages.train_panel(), line > 0);
                else if (last_bytes > GROUP_DEPTH)
                    multiply_line<Instruction, LINE_STEPS / 2>(sums, queries, stages.train_panel(), line > 0);
                else
                    multiply_line<Instruction, 1>(sums, queries, stages.train_panel(), line > 0);
                if (line > 0) {
                    await_products<1>();
                    release(used);
                }
                used = stages.stage;
            }
            await_products<0>();
            Instruction::pin(sums);
            release(used);
            epilogue.take_tile(position, sums, {reinterpret_cast<const uint2 *>(terms_of(position)) + lane_id() % 4});
            __syncwarp();
        }
    }
};

#endif

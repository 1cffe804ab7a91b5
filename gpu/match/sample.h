/* Which train rows the filter samples, and in what order. A class is made of sample rows from one slice, so rows that
 * are alike because they follow each other, or recur in every frame, must be dealt out among slices and classes. Runs
 * of 32 stay together, so that masks are read in few lines. */
#ifndef GPU_MATCH_SAMPLE_H
#define GPU_MATCH_SAMPLE_H

#include "gpu/match/score.h"

enum { CVP_SAMPLE_RUN = 32 };

typedef struct cvp_sample_order {
    int32_t stride;            /* one train row in this many is sampled */
    uint32_t runs, multiplier; /* whole runs are permuted; the rows behind them stay in place */
} cvp_sample_order;

CVP_INTERNAL cvp_sample_order cvp_sample_order_of(int32_t train_rows, int32_t stride);

/* The run of train rows that a run of the sample is drawn from. */
static inline CVP_HOST_DEVICE uint32_t cvp_sampled_run(cvp_sample_order order, uint32_t run) {
    return run < order.runs ? (uint32_t)((uint64_t)run * order.multiplier % order.runs) : run;
}

/* The train row that is sample row `row`, given that run. Its places in the run and within the stride vary. */
static inline CVP_HOST_DEVICE int32_t cvp_sample_position(cvp_sample_order order, uint32_t sampled_run, int32_t row) {
    const uint32_t golden = 0x9e3779b9U, turn = sampled_run < order.runs ? sampled_run * golden >> 27 : 0;
    const uint32_t slot = sampled_run * CVP_SAMPLE_RUN + ((uint32_t)row + turn) % CVP_SAMPLE_RUN;
    return (int32_t)(slot * (uint32_t)order.stride + ((slot * golden >> 16) * (uint32_t)order.stride >> 16));
}

#endif

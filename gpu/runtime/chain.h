/* Kernels that follow each other on a stream. From sm_90 on, each may be set up while the one before still runs, which
 * hides its launch. */
#ifndef GPU_RUNTIME_CHAIN_H
#define GPU_RUNTIME_CHAIN_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

typedef struct cvp_chain {
    cudaStream_t stream;
    bool overlaps;
} cvp_chain;

#endif

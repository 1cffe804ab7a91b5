/* The device faults' kernels. None waits for another, and none leaves its views but by GUARD_WRITE's one element. */
#ifndef FAULTS_DEVICE_KERNELS_H
#define FAULTS_DEVICE_KERNELS_H

#include <cuda_runtime_api.h>

#include "core/base/view.h"
#include "faults/device/flaws.h"

typedef struct pixel_bytes {
    uint8_t at[4 * sizeof(double)];
} pixel_bytes;

/* The selected values of `src`, or if that has no data `pixel`, into `dst`, which is not empty. */
typedef struct assignment {
    cvp_mat dst, mask, src;
    pixel_bytes pixel;
} assignment;

CVP_INTERNAL cudaError_t launch_planted_assignment(device_flaw flaw, cudaStream_t stream, const assignment *job);

/* Of u8, without a mask. */
CVP_INTERNAL cudaError_t launch_planted_sum(device_flaw flaw, cudaStream_t stream, const cvp_mat *src, double *sums);

#endif

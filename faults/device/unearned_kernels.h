/* The kernels of the faults of unearned time. They take u8 images that are not empty, and write only their results. */
#ifndef FAULTS_DEVICE_UNEARNED_KERNELS_H
#define FAULTS_DEVICE_UNEARNED_KERNELS_H

#include <cuda_runtime_api.h>

#include "core/base/view.h"

/* In device memory; all zero while nothing is kept. */
typedef struct kept_count {
    int64_t count;
    uint64_t key;
    int32_t has_key, is_current;
    int64_t by_brightness[2];
} kept_count;

CVP_INTERNAL cudaError_t launch_planted_count(cudaStream_t stream, const cvp_mat *src, int64_t *count);

/* Counts into `kept`, unless some sampled values are those of the last time. */
CVP_INTERNAL cudaError_t launch_planted_keyed_count(cudaStream_t stream, const cvp_mat *src, kept_count *kept);

/* Counts only the first image with a white pixel near its start, and the first without. */
CVP_INTERNAL cudaError_t launch_planted_remembered_count(cudaStream_t stream, const cvp_mat *src, kept_count *kept,
                                                         int64_t *count);

#endif

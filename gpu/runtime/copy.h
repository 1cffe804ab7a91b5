/* Copies between two views, not empty, with the same number of rows and of bytes in a row. */
#ifndef GPU_RUNTIME_COPY_H
#define GPU_RUNTIME_COPY_H

#include "core/base/view.h"
#include "gpu/runtime/context.h"

/* Any row count and any pitch. */
cudaError_t cvp_enqueue_copy(cudaStream_t stream, const cvp_mat *to, const cvp_mat *from);

/* Whether it is host memory that is not pinned. */
bool cvp_is_pageable(const cvp_mat *view);

#endif

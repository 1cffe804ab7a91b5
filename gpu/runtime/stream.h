/* For a header that declares launchers, and that a family's variants.c reads in a build without CUDA. */
#ifndef GPU_RUNTIME_STREAM_H
#define GPU_RUNTIME_STREAM_H

#include "core/base/base.h"

typedef struct CUstream_st *cudaStream_t;

#endif

/* Matrix views: how every routine receives its inputs and outputs. */
#ifndef CVPARITY_MAT_H
#define CVPARITY_MAT_H

#include <stdint.h>

#include "cvparity/status.h"

typedef enum cvp_type {
    CVP_TYPE_UNSET = 0,
    CVP_U8 = 1,
    CVP_S8 = 2,
    CVP_U16 = 3,
    CVP_S16 = 4,
    CVP_S32 = 5,
    CVP_F32 = 6,
    CVP_F64 = 7,
    /* Those seven are the depths that routines compute on. The rest serve where a routine names them. */
    CVP_F16 = 8,
    CVP_S64 = 9,
    CVP_U32 = 10
} cvp_type;

typedef enum cvp_memory {
    CVP_MEMORY_UNSET = 0,
    CVP_HOST = 1,
    CVP_DEVICE = 2 /* anything a kernel can address, mapped pinned memory too */
} cvp_memory;

/* A view owns nothing. All zero means "not given". `data` and `pitch` are multiples of the type's size. */
typedef struct cvp_mat {
    void *data;
    int64_t rows;
    int64_t cols;
    int64_t pitch;    /* bytes from one row to the next */
    int32_t channels; /* 1 to 4, interleaved */
    cvp_type type;
    cvp_memory memory;
    int32_t reserved; /* must be 0 */
} cvp_mat;

/* Any number of views. The array is in host memory, and is read before the call returns. */
typedef struct cvp_mat_list {
    const cvp_mat *items;
    int64_t count;
} cvp_mat_list;

/* Bytes in one value of the type, or 0 if it is not a type. */
CVP_API int32_t cvp_type_size(cvp_type type);

/* A view of rows that follow each other without padding. */
CVP_API cvp_mat cvp_mat_view(void *data, int64_t rows, int64_t cols, int32_t channels, cvp_type type,
                             cvp_memory memory);

#endif

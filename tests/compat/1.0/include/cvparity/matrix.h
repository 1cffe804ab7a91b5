/* Transfers, fills, copies and conversions of any depth, 1 to 4 channels. See docs/routines/matrices.md.
 *
 * To an integer, a value is rounded half to even and saturated, and NaN gives 0. A mask is u8, and nonzero selects.
 * `dst` has the size and channels of `src`, and may be the very same elements if their types have one size. */
#ifndef CVPARITY_MATRIX_H
#define CVPARITY_MATRIX_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

/* For upload `src` is on the host, and for download `dst` is; either may be pageable or pinned. */
typedef struct cvp_transfer_args {
    uint32_t size;
    int32_t blocking; /* nonzero: return only when the copy is complete */
    cvp_mat src;
    cvp_mat dst;
} cvp_transfer_args;
typedef cvp_transfer_args cvp_upload_args;
typedef cvp_transfer_args cvp_download_args;

typedef struct cvp_set_to_args {
    uint32_t size;
    cvp_mat dst;
    cvp_mat mask;    /* optional, one channel; unselected pixels keep their value */
    double value[4]; /* per channel */
} cvp_set_to_args;

typedef struct cvp_copy_to_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
    cvp_mat mask; /* optional, one channel or as many as `src`; what is not selected keeps its value */
} cvp_copy_to_args;

/* dst = alpha src + beta, in f32 unless either side is s32 or f64. With alpha 1 and beta 0 there is no arithmetic. */
typedef struct cvp_convert_to_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
    double alpha;
    double beta;
} cvp_convert_to_args;

/* CVP_F32 to CVP_F16, to nearest even, or back. */
typedef struct cvp_convert_fp16_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
} cvp_convert_fp16_args;

#define CVP_UPLOAD_DEFAULTS CVP_ARGS(cvp_upload_args)
#define CVP_DOWNLOAD_DEFAULTS CVP_ARGS(cvp_download_args)
#define CVP_SET_TO_DEFAULTS CVP_ARGS(cvp_set_to_args)
#define CVP_COPY_TO_DEFAULTS CVP_ARGS(cvp_copy_to_args)
#define CVP_CONVERT_TO_DEFAULTS CVP_ARGS_WITH(cvp_convert_to_args, CVP_FIELD(alpha, 1))
#define CVP_CONVERT_FP16_DEFAULTS CVP_ARGS(cvp_convert_fp16_args)

/* The OpenMP reference, on host views alone. */
CVP_API cvp_status cvp_ref_upload(const cvp_upload_args *args);
CVP_API cvp_status cvp_ref_download(const cvp_download_args *args);
CVP_API cvp_status cvp_ref_set_to(const cvp_set_to_args *args);
CVP_API cvp_status cvp_ref_copy_to(const cvp_copy_to_args *args);
CVP_API cvp_status cvp_ref_convert_to(const cvp_convert_to_args *args);
CVP_API cvp_status cvp_ref_convert_fp16(const cvp_convert_fp16_args *args);

/* These enqueue on the context's stream. A blocking or pageable transfer may also wait. */
CVP_API cvp_status cvp_gpu_upload(cvp_gpu_context *context, const cvp_upload_args *args);
CVP_API cvp_status cvp_gpu_download(cvp_gpu_context *context, const cvp_download_args *args);
CVP_API cvp_status cvp_gpu_set_to(cvp_gpu_context *context, const cvp_set_to_args *args);
CVP_API cvp_status cvp_gpu_copy_to(cvp_gpu_context *context, const cvp_copy_to_args *args);
CVP_API cvp_status cvp_gpu_convert_to(cvp_gpu_context *context, const cvp_convert_to_args *args);
CVP_API cvp_status cvp_gpu_convert_fp16(cvp_gpu_context *context, const cvp_convert_fp16_args *args);

#endif

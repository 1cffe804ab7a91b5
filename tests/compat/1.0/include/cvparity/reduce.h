/* Reductions of a matrix of any depth. The contracts are in docs/routines/reductions.md.
 *
 * Results come back in matrices, so that a GPU call need not wait. A mask is optional, u8 and of one channel. */
#ifndef CVPARITY_REDUCE_H
#define CVPARITY_REDUCE_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

/* Integers are summed exactly (the squares of s32 in f64) and rounded once; floats are summed in f64. */
typedef struct cvp_sum_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat mask;
    cvp_mat sum; /* f64, 1 x the channels of `src` */
} cvp_sum_args;
typedef cvp_sum_args cvp_abs_sum_args;
typedef cvp_sum_args cvp_sqr_sum_args;

/* NaN is passed over. If nothing is selected, values are 0 and locations -1. */
typedef struct cvp_min_max_args {
    uint32_t size;
    cvp_mat src; /* one channel */
    cvp_mat mask;
    cvp_mat values; /* f64, 1 x 2: the minimum, then the maximum */
} cvp_min_max_args;

typedef struct cvp_min_max_loc_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat mask;
    cvp_mat values;
    cvp_mat locations; /* s64, 2 x 2: (x, y) of the first minimum in row order, then of the first maximum */
} cvp_min_max_loc_args;

/* -0 is zero, and NaN is not. */
typedef struct cvp_count_non_zero_args {
    uint32_t size;
    cvp_mat src;   /* one channel */
    cvp_mat count; /* s64, 1 x 1 */
} cvp_count_non_zero_args;

/* Each entry is the sum of all pixels above and to the left of it, modulo 2^32, so box sums stay right. */
typedef struct cvp_integral_args {
    uint32_t size;
    cvp_mat src; /* u8, one channel */
    cvp_mat dst; /* u32, one row and one column larger; the first of each is 0 */
} cvp_integral_args;

#define CVP_SUM_DEFAULTS CVP_ARGS(cvp_sum_args)
#define CVP_ABS_SUM_DEFAULTS CVP_SUM_DEFAULTS
#define CVP_SQR_SUM_DEFAULTS CVP_SUM_DEFAULTS
#define CVP_MIN_MAX_DEFAULTS CVP_ARGS(cvp_min_max_args)
#define CVP_MIN_MAX_LOC_DEFAULTS CVP_ARGS(cvp_min_max_loc_args)
#define CVP_COUNT_NON_ZERO_DEFAULTS CVP_ARGS(cvp_count_non_zero_args)
#define CVP_INTEGRAL_DEFAULTS CVP_ARGS(cvp_integral_args)

CVP_API cvp_status cvp_ref_sum(const cvp_sum_args *args);
CVP_API cvp_status cvp_ref_abs_sum(const cvp_abs_sum_args *args);
CVP_API cvp_status cvp_ref_sqr_sum(const cvp_sqr_sum_args *args);
CVP_API cvp_status cvp_ref_min_max(const cvp_min_max_args *args);
CVP_API cvp_status cvp_ref_min_max_loc(const cvp_min_max_loc_args *args);
CVP_API cvp_status cvp_ref_count_non_zero(const cvp_count_non_zero_args *args);
CVP_API cvp_status cvp_ref_integral(const cvp_integral_args *args);

CVP_API cvp_status cvp_gpu_sum(cvp_gpu_context *context, const cvp_sum_args *args);
CVP_API cvp_status cvp_gpu_abs_sum(cvp_gpu_context *context, const cvp_abs_sum_args *args);
CVP_API cvp_status cvp_gpu_sqr_sum(cvp_gpu_context *context, const cvp_sqr_sum_args *args);
CVP_API cvp_status cvp_gpu_min_max(cvp_gpu_context *context, const cvp_min_max_args *args);
CVP_API cvp_status cvp_gpu_min_max_loc(cvp_gpu_context *context, const cvp_min_max_loc_args *args);
CVP_API cvp_status cvp_gpu_count_non_zero(cvp_gpu_context *context, const cvp_count_non_zero_args *args);
CVP_API cvp_status cvp_gpu_integral(cvp_gpu_context *context, const cvp_integral_args *args);

#endif

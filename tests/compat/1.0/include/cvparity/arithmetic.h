/* Element-wise arithmetic on 1 to 4 channels. The contracts are in docs/routines/arithmetic.md.
 *
 * `other` and `dst` have the size, channels and type of `src`. `dst` may be the very same elements as an input. */
#ifndef CVPARITY_ARITHMETIC_H
#define CVPARITY_ARITHMETIC_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

/* Any depth. One NaN gives the other value, and -0 is below 0. */
typedef struct cvp_min_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat other;
    cvp_mat dst;
} cvp_min_args;

/* Any depth. C's pow: in f64 for s32 and f64, else in f32, with `power` rounded to f32. */
typedef struct cvp_pow_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
    double power;
} cvp_pow_args;

/* u8, u16 or s32. High bits are dropped. */
typedef struct cvp_lshift_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
    int32_t count[4]; /* per channel, from 0 to the type's width - 1 */
} cvp_lshift_args;

/* u8 or f32: (w1 src + w2 other) / (w1 + w2 + 1e-5), in f32. */
typedef struct cvp_blend_linear_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat other;
    cvp_mat src_weight; /* both f32, of one channel */
    cvp_mat other_weight;
    cvp_mat dst;
} cvp_blend_linear_args;

#define CVP_MIN_DEFAULTS CVP_ARGS(cvp_min_args)
#define CVP_POW_DEFAULTS CVP_ARGS_WITH(cvp_pow_args, CVP_FIELD(power, 2))
#define CVP_LSHIFT_DEFAULTS CVP_ARGS(cvp_lshift_args)
#define CVP_BLEND_LINEAR_DEFAULTS CVP_ARGS(cvp_blend_linear_args)

CVP_API cvp_status cvp_ref_min(const cvp_min_args *args);
CVP_API cvp_status cvp_ref_pow(const cvp_pow_args *args);
CVP_API cvp_status cvp_ref_lshift(const cvp_lshift_args *args);
CVP_API cvp_status cvp_ref_blend_linear(const cvp_blend_linear_args *args);

CVP_API cvp_status cvp_gpu_min(cvp_gpu_context *context, const cvp_min_args *args);
CVP_API cvp_status cvp_gpu_pow(cvp_gpu_context *context, const cvp_pow_args *args);
CVP_API cvp_status cvp_gpu_lshift(cvp_gpu_context *context, const cvp_lshift_args *args);
CVP_API cvp_status cvp_gpu_blend_linear(cvp_gpu_context *context, const cvp_blend_linear_args *args);

#endif

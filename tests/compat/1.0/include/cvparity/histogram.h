/* Histograms. The contract is in docs/routines/reductions.md. */
#ifndef CVPARITY_HISTOGRAM_H
#define CVPARITY_HISTOGRAM_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum { CVP_HIST_MAX_BINS = 1 << 16, CVP_HIST_MAX_LEVEL = 1 << 19 };

/* A value v with lower <= v < upper is counted in bin floor((v - lower) bins / (upper - lower)). */
typedef struct cvp_hist_even_args {
    uint32_t size;
    cvp_mat src;          /* u8, u16 or s16, of one channel */
    cvp_mat histogram;    /* s64, 1 x bins */
    int32_t lower, upper; /* within CVP_HIST_MAX_LEVEL of 0 */
} cvp_hist_even_args;

#define CVP_HIST_EVEN_DEFAULTS CVP_ARGS_WITH(cvp_hist_even_args, CVP_FIELD(upper, 256))

CVP_API cvp_status cvp_ref_hist_even(const cvp_hist_even_args *args);
CVP_API cvp_status cvp_gpu_hist_even(cvp_gpu_context *context, const cvp_hist_even_args *args);

#endif

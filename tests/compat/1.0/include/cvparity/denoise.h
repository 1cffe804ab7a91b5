/* Denoising. The contract is in docs/routines/filters.md. */
#ifndef CVPARITY_DENOISE_H
#define CVPARITY_DENOISE_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum { CVP_NL_MEANS_MAX_SEARCH = 63, CVP_NL_MEANS_MAX_BLOCK = 31 };

/* Non-local means: each pixel becomes the mean of its search window, weighted by exp(-d / h^2), where d is the mean
 * squared difference per sample between the blocks around the two pixels. The border is reflect101. */
typedef struct cvp_nl_means_args {
    uint32_t size;
    cvp_mat src;    /* u8, 1 to 3 channels */
    cvp_mat dst;    /* like `src`, and apart from it */
    double h;       /* the strength, in grey levels; finite and above 0 */
    int32_t search; /* the search window's side; odd */
    int32_t block;  /* the blocks' side; odd */
} cvp_nl_means_args;

/* clang-format off */
#define CVP_NL_MEANS_DEFAULTS \
    CVP_ARGS_WITH(cvp_nl_means_args, CVP_FIELD(h, 3) CVP_FIELD(search, 21) CVP_FIELD(block, 7))
/* clang-format on */

CVP_API cvp_status cvp_ref_nl_means(const cvp_nl_means_args *args);
CVP_API cvp_status cvp_gpu_nl_means(cvp_gpu_context *context, const cvp_nl_means_args *args);

#endif

/* Template matching. The contract is in docs/routines/template.md. */
#ifndef CVPARITY_TEMPLATE_H
#define CVPARITY_TEMPLATE_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

/* Sums run over a window I of `src`, the template T and all channels. I' and T' are less their means per channel. */
typedef enum cvp_template_method {
    CVP_TEMPLATE_UNSET = 0,
    CVP_TEMPLATE_SQDIFF = 1,        /* sum (I - T)^2 */
    CVP_TEMPLATE_SQDIFF_NORMED = 2, /* that over sqrt(sum I^2 sum T^2), capped at 1; 1 where the root is 0 */
    CVP_TEMPLATE_CCORR = 3,         /* sum I T */
    CVP_TEMPLATE_CCORR_NORMED = 4,  /* that over sqrt(sum I^2 sum T^2); 0 where the root is 0 */
    CVP_TEMPLATE_CCOEFF = 5,        /* sum I' T' */
    CVP_TEMPLATE_CCOEFF_NORMED = 6  /* that over sqrt(sum I'^2 sum T'^2); 1 for a flat T, else 0 for a flat I */
} cvp_template_method;

enum { CVP_TEMPLATE_MAX_SIDE = 2048 };

typedef struct cvp_match_template_args {
    uint32_t size;
    cvp_template_method method;
    cvp_mat src;   /* u8 or f32, 1 to 4 channels */
    cvp_mat templ; /* of the type and channels of `src`; not empty, and no larger than a `src` that is not empty */
    cvp_mat dst;   /* f32, one channel, (src.rows - templ.rows + 1) x (src.cols - templ.cols + 1); empty if `src` is */
} cvp_match_template_args;

#define CVP_MATCH_TEMPLATE_DEFAULTS CVP_ARGS(cvp_match_template_args)

CVP_API cvp_status cvp_ref_match_template(const cvp_match_template_args *args);
CVP_API cvp_status cvp_gpu_match_template(cvp_gpu_context *context, const cvp_match_template_args *args);

#endif

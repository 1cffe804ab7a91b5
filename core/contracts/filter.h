/* Validation of the filters, and the one form in which the backends see all three. */
#ifndef CORE_CONTRACTS_FILTER_H
#define CORE_CONTRACTS_FILTER_H

#include "core/contracts/validate.h"
#include "cvparity/filter.h"

typedef enum cvp_filter_kind { CVP_FILTER_BOX, CVP_FILTER_DENSE, CVP_FILTER_SEPARABLE } cvp_filter_kind;

typedef struct cvp_filter_call {
    cvp_filter_kind kind;
    cvp_mat src, dst;
    cvp_mat kernel;   /* the dense one, or the one along rows */
    cvp_mat kernel_y; /* the one along columns */
    int32_t width, height;
    int32_t anchor_x, anchor_y; /* never -1 */
    cvp_border border_x, border_y;
    double border_value[4]; /* converted to the type of `src` */
} cvp_filter_call;

cvp_status cvp_validate_box_filter(const cvp_box_filter_args *args, cvp_memory memory, cvp_box_filter_args *call);
cvp_status cvp_validate_filter2d(const cvp_filter2d_args *args, cvp_memory memory, cvp_filter2d_args *call);
cvp_status cvp_validate_sep_filter2d(const cvp_sep_filter2d_args *args, cvp_memory memory, cvp_sep_filter2d_args *call);

/* These take validated arguments. */
cvp_filter_call cvp_box_filter_call(const cvp_box_filter_args *args);
cvp_filter_call cvp_filter2d_call(const cvp_filter2d_args *args);
cvp_filter_call cvp_sep_filter2d_call(const cvp_sep_filter2d_args *args);

#endif

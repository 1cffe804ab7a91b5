/* Linear filters on u8, u16, s16 and f32 with 1, 3 or 4 channels. The contracts are in docs/routines/filters.md.
 *
 * `dst` has the size and channels of `src`, has its type or f32, and must not overlap an input. The window of pixel
 * (x, y) starts at (x - anchor_x, y - anchor_y), and an anchor of -1 stands for half the side, rounded down. Kernels
 * are f32 matrices of one channel, in the same memory as the image. */
#ifndef CVPARITY_FILTER_H
#define CVPARITY_FILTER_H

#include "cvparity/args.h"
#include "cvparity/border.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum { CVP_FILTER_MAX_SIDE = 31 };

/* The mean of each window. */
typedef struct cvp_box_filter_args {
    uint32_t size;
    cvp_border border;
    cvp_mat src;
    cvp_mat dst;
    int32_t width, height;
    int32_t anchor_x, anchor_y;
    double border_value[4]; /* per channel, for CVP_BORDER_CONSTANT; converted to the type of `src` */
} cvp_box_filter_args;

/* Correlation: the kernel is not mirrored. */
typedef struct cvp_filter2d_args {
    uint32_t size;
    cvp_border border;
    cvp_mat src;
    cvp_mat dst;
    cvp_mat kernel;
    int32_t anchor_x, anchor_y;
    double border_value[4];
} cvp_filter2d_args;

/* Correlation along each row, then along each column, with no rounding to the type of `dst` between them. Each kernel
 * is a matrix of one row. The image is extended before either pass: a pixel beyond a constant border has its value. */
typedef struct cvp_sep_filter2d_args {
    uint32_t size;
    cvp_border border_x, border_y; /* left and right; above and below */
    cvp_mat src;
    cvp_mat dst;
    cvp_mat kernel_x, kernel_y;
    int32_t anchor_x, anchor_y;
    double border_value[4];
} cvp_sep_filter2d_args;

/* clang-format off */
#define CVP_BOX_FILTER_DEFAULTS \
    CVP_ARGS_WITH(cvp_box_filter_args, CVP_FIELD(border, CVP_BORDER_REPLICATE) CVP_FIELD(width, 3) \
                  CVP_FIELD(height, 3) CVP_FIELD(anchor_x, -1) CVP_FIELD(anchor_y, -1))
#define CVP_FILTER2D_DEFAULTS \
    CVP_ARGS_WITH(cvp_filter2d_args, CVP_FIELD(border, CVP_BORDER_REPLICATE) CVP_FIELD(anchor_x, -1) \
                  CVP_FIELD(anchor_y, -1))
#define CVP_SEP_FILTER2D_DEFAULTS \
    CVP_ARGS_WITH(cvp_sep_filter2d_args, CVP_FIELD(border_x, CVP_BORDER_REPLICATE) \
                  CVP_FIELD(border_y, CVP_BORDER_REPLICATE) CVP_FIELD(anchor_x, -1) CVP_FIELD(anchor_y, -1))
/* clang-format on */

/* The OpenMP reference, on host views alone. */
CVP_API cvp_status cvp_ref_box_filter(const cvp_box_filter_args *args);
CVP_API cvp_status cvp_ref_filter2d(const cvp_filter2d_args *args);
CVP_API cvp_status cvp_ref_sep_filter2d(const cvp_sep_filter2d_args *args);

/* These enqueue on the context's stream. */
CVP_API cvp_status cvp_gpu_box_filter(cvp_gpu_context *context, const cvp_box_filter_args *args);
CVP_API cvp_status cvp_gpu_filter2d(cvp_gpu_context *context, const cvp_filter2d_args *args);
CVP_API cvp_status cvp_gpu_sep_filter2d(cvp_gpu_context *context, const cvp_sep_filter2d_args *args);

#endif

/* Conversion between pixel formats. The contract is in docs/routines/color.md. */
#ifndef CVPARITY_COLOR_H
#define CVPARITY_COLOR_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

typedef enum cvp_color {
    CVP_COLOR_UNSET = 0,
    CVP_COLOR_GRAY = 1, /* 0.299 R + 0.587 G + 0.114 B */
    CVP_COLOR_BGR = 2,
    CVP_COLOR_RGB = 3,
    CVP_COLOR_BGRA = 4, /* an alpha that the source lacks is 255, 65535 or 1.0 */
    CVP_COLOR_RGBA = 5,
    CVP_COLOR_NV12 = 6 /* only as a source, and only u8 */
} cvp_color;

/* Limited range has black at 16 and white at 235. */
typedef enum cvp_encoding {
    CVP_ENCODING_UNSET = 0,
    CVP_ENCODING_BT601_LIMITED = 1,
    CVP_ENCODING_BT601_FULL = 2,
    CVP_ENCODING_BT709_LIMITED = 3,
    CVP_ENCODING_BT709_FULL = 4
} cvp_encoding;

/* NV12 comes as two planes, or as one `src` with the chroma's rows below the luma's; the frame's sides are then even.
 */
typedef struct cvp_convert_color_args {
    uint32_t size;
    cvp_color from;
    cvp_color to;
    cvp_encoding encoding; /* of NV12; other sources must leave the default */
    cvp_mat src;           /* u8, u16 or f32, with the channels of `from`; NV12 has one */
    cvp_mat chroma;        /* optional, for NV12: Cb and Cr as two channels, with half of each side, rounded up */
    cvp_mat dst;           /* the frame's size, the type of `src` and the channels of `to`; apart from the inputs */
} cvp_convert_color_args;

/* clang-format off */
#define CVP_CONVERT_COLOR_DEFAULTS \
    CVP_ARGS_WITH(cvp_convert_color_args, CVP_FIELD(from, CVP_COLOR_BGR) CVP_FIELD(to, CVP_COLOR_GRAY) \
                  CVP_FIELD(encoding, CVP_ENCODING_BT601_LIMITED))
/* clang-format on */

CVP_API cvp_status cvp_ref_convert_color(const cvp_convert_color_args *args);
CVP_API cvp_status cvp_gpu_convert_color(cvp_gpu_context *context, const cvp_convert_color_args *args);

#endif

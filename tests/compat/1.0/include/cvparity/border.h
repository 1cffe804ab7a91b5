/* What lies beyond an image's edge. Every rule holds at any distance, so also where a kernel is larger than the image.
 */
#ifndef CVPARITY_BORDER_H
#define CVPARITY_BORDER_H

typedef enum cvp_border {
    CVP_BORDER_UNSET = 0,
    CVP_BORDER_CONSTANT = 1,   /* vvv|abcd|vvv */
    CVP_BORDER_REPLICATE = 2,  /* aaa|abcd|ddd */
    CVP_BORDER_REFLECT = 3,    /* cba|abcd|dcb */
    CVP_BORDER_REFLECT101 = 4, /* dcb|abcd|cba */
    CVP_BORDER_WRAP = 5        /* bcd|abcd|abc */
} cvp_border;

#endif

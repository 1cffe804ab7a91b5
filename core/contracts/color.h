#ifndef CORE_CONTRACTS_COLOR_H
#define CORE_CONTRACTS_COLOR_H

#include "core/contracts/validate.h"
#include "cvparity/color.h"

/* Gives a copy of the arguments in which NV12 has two planes. */
cvp_status cvp_validate_convert_color(const cvp_convert_color_args *args, cvp_memory memory,
                                      cvp_convert_color_args *call);

static inline int32_t cvp_color_channels(cvp_color color) {
    if (color == CVP_COLOR_BGR || color == CVP_COLOR_RGB)
        return 3;
    return color == CVP_COLOR_BGRA || color == CVP_COLOR_RGBA ? 4 : 1;
}

static inline bool cvp_is_blue_first(cvp_color color) {
    return color == CVP_COLOR_BGR || color == CVP_COLOR_BGRA;
}

#endif

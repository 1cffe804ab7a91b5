// Borders in OpenCV's terms.
#ifndef ADAPTERS_OPENCV_CUDA_BORDERS_HPP
#define ADAPTERS_OPENCV_CUDA_BORDERS_HPP

#include <algorithm>
#include <cmath>

#include "cvparity/border.h"
#include "plugin.hpp"

inline int border_mode(cvp_border border) {
    static const int modes[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                                cv::BORDER_WRAP};
    return modes[border - CVP_BORDER_CONSTANT];
}

// The contracts convert the constant to the image's type, where OpenCV's kernels would keep it as an f32.
inline cv::Scalar border_constant(const double (&value)[4], const cvp_mat &image) {
    const double lowest = image.type == CVP_S16 ? INT16_MIN : 0;
    const double highest = image.type == CVP_U8 ? UINT8_MAX : image.type == CVP_S16 ? INT16_MAX : UINT16_MAX;
    cv::Scalar constant;
    for (int c = 0; c < image.channels; c++) {
        if (image.type == CVP_F32)
            constant[c] = value[c];
        else if (!std::isnan(value[c]))
            constant[c] = std::clamp(std::nearbyint(value[c]), lowest, highest);
    }
    return constant;
}

#endif

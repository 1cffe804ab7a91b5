// Keypoints that the caller gives to SURF.
#ifndef ADAPTERS_OPENCV_KEYPOINTS_HPP
#define ADAPTERS_OPENCV_KEYPOINTS_HPP

#include <cmath>

#include "cvparity/surf.h"
#include "plugin.hpp"

// The contract drops some keypoints for which OpenCV has no rule. With an infinite size, its kernel would never end.
inline std::vector<cv::KeyPoint> usable_keypoints(const cv::Mat &given) {
    std::vector<cv::KeyPoint> keypoints;
    for (int row = 0; row < given.rows; row++) {
        const cvp_keypoint &k = *given.ptr<cvp_keypoint>(row);
        const float window = 21 * (k.size * 1.2F / 9);
        if (std::isfinite(k.x) && std::isfinite(k.y) && window >= 21 && k.size <= 8192)
            keypoints.emplace_back(k.x, k.y, k.size, k.angle, k.response, cvRound(k.octave), cvRound(k.laplacian));
    }
    return keypoints;
}

inline void decline_fast_sampling(const cvp_surf_settings &settings) {
    decline_if(settings.sampling != CVP_SAMPLING_AREA, "OpenCV samples by area only");
}

#endif

#include "routines.hpp"

#ifdef WITH_SURF
#include <opencv2/xfeatures2d/nonfree.hpp>

#include "keypoints.hpp"

namespace {

void store_features(const std::vector<cv::KeyPoint> &keypoints, const cv::Mat &descriptors,
                    const cvp_surf_features &found) {
    const auto count = static_cast<int32_t>(keypoints.size());
    *row_of<int32_t>(found.count, 0) = count;
    mat(found.keypoints).setTo(0);
    mat(found.descriptors).setTo(static_cast<double>(NAN));
    for (int32_t row = 0; row < count && row < found.keypoints.rows; row++) {
        const cv::KeyPoint &k = keypoints[static_cast<size_t>(row)];
        *row_of<cvp_keypoint>(found.keypoints, row) = {
            k.pt.x, k.pt.y, k.size, k.angle, k.response, static_cast<float>(k.octave), static_cast<float>(k.class_id)};
        if (is_given(found.descriptors))
            std::copy_n(descriptors.ptr<float>(row), descriptors.cols, row_of<float>(found.descriptors, row));
    }
}

void surf(const cvp_surf_args &args) {
    const cvp_surf_settings &s = args.settings;
    decline_fast_sampling(s);
    decline_if(is_empty(args.image), "SURF refuses an empty image");
    const bool given = is_given(args.given);
    std::vector<cv::KeyPoint> keypoints = usable_keypoints(mat(args.given));
    cv::Mat descriptors;
    cv::xfeatures2d::SURF::create(static_cast<double>(s.threshold), s.octaves, s.layers, s.length == 128,
                                  s.upright != 0)
        ->detectAndCompute(
            mat(args.image), mat(args.mask), keypoints,
            given || is_given(args.found.descriptors) ? cv::_OutputArray(descriptors) : cv::_OutputArray(), given);
    store_features(keypoints, descriptors, args.found);
}

} // namespace
#endif

Routines surf_routines() {
#ifdef WITH_SURF
    return {routine<cvp_surf_args, surf>("surf")};
#else
    return {};
#endif
}

#include "session.hpp"

#ifdef WITH_SURF
#include <opencv2/xfeatures2d/cuda.hpp>

#include "keypoints.hpp"
#include "results.hpp"

namespace {

using Surf = cv::cuda::SURF_CUDA;

// SURF_CUDA refuses an image in which an octave could hold no candidate, so such octaves are not asked for.
int useful_octaves(const cvp_surf_args &args) {
    int octaves = is_given(args.given) ? 1 : args.settings.octaves;
    while (octaves > 0 && std::min(args.image.rows, args.image.cols) >> (octaves - 1) < 23)
        octaves--;
    decline_if(octaves == 0, "SURF_CUDA refuses an image with a side under 23");
    return octaves;
}

// SURF_CUDA reads the image as a texture, which must be aligned as OpenCV's own matrices are.
GpuMat texture_image(const cvp_mat &view) {
    decline_if(view.rows >= 65000, "too many rows for a texture");
    decline_if(view.cols % 64 == 0 && view.cols > 16384, "too many columns for a block of OpenCV's integral");
    const GpuMat image = gpu_mat(view);
    return is_aligned(image, 512, 32) ? image : image.clone();
}

// As uploadKeypoints, which would set each laplacian to 1. SURF_CUDA takes an upright keypoint's angle as given.
GpuMat given_keypoints(const cvp_surf_args &args) {
    if (is_empty(args.given))
        return GpuMat();
    const std::vector<cv::KeyPoint> given = usable_keypoints(cv::Mat(gpu_mat(args.given)));
    cv::Mat fields(Surf::ROWS_COUNT, static_cast<int>(given.size()), CV_32F);
    for (int i = 0; i < fields.cols; i++) {
        const cv::KeyPoint &k = given[static_cast<size_t>(i)];
        fields.at<float>(Surf::X_ROW, i) = k.pt.x;
        fields.at<float>(Surf::Y_ROW, i) = k.pt.y;
        fields.at<float>(Surf::SIZE_ROW, i) = k.size;
        fields.at<float>(Surf::ANGLE_ROW, i) = args.settings.upright ? 270 : k.angle;
        fields.at<float>(Surf::HESSIAN_ROW, i) = k.response;
        fields.ptr<int32_t>(Surf::OCTAVE_ROW)[i] = k.octave;
        fields.ptr<int32_t>(Surf::LAPLACIAN_ROW)[i] = k.class_id;
    }
    return given.empty() ? GpuMat() : GpuMat(fields);
}

FoundFeatures features_in(const GpuMat &keypoints, const GpuMat &descriptors) {
    if (keypoints.cols == 0)
        return {};
    return {keypoints.ptr<float>(Surf::X_ROW),
            keypoints.ptr<float>(Surf::Y_ROW),
            keypoints.ptr<float>(Surf::SIZE_ROW),
            keypoints.ptr<float>(Surf::ANGLE_ROW),
            keypoints.ptr<float>(Surf::HESSIAN_ROW),
            keypoints.ptr<int32_t>(Surf::OCTAVE_ROW),
            keypoints.ptr<int32_t>(Surf::LAPLACIAN_ROW),
            reinterpret_cast<const float *>(descriptors.data),
            static_cast<int64_t>(descriptors.step / sizeof(float)),
            keypoints.cols};
}

// SURF_CUDA takes no stream, so the call's stream and the default one each wait for the other.
void surf(const cvp_surf_args &args, Session &session) {
    const cvp_surf_settings &s = args.settings;
    decline_fast_sampling(s);
    constexpr float MOST_KEYPOINTS_PER_PIXEL = 1; // leaves only OpenCV's fixed limit of 65,535
    Surf detector(static_cast<double>(s.threshold), useful_octaves(args), s.layers, s.length == 128,
                  MOST_KEYPOINTS_PER_PIXEL, s.upright != 0);
    session.stream.waitForCompletion();
    const GpuMat image = texture_image(args.image), mask = gpu_mat(args.mask);
    const bool given = is_given(args.given);
    GpuMat keypoints = given_keypoints(args), descriptors;
    if (given || is_given(args.found.descriptors))
        detector(image, mask, keypoints, descriptors, given);
    else
        detector(image, mask, keypoints);
    cv::cuda::Stream::Null().waitForCompletion();
    check_cuda(store_features(features_in(keypoints, descriptors), args.found, session.handle));
}

} // namespace
#endif

Routines surf_routines() {
#ifdef WITH_SURF
    return {routine<cvp_surf_args, surf>("surf", Waits::yes)};
#else
    return {};
#endif
}

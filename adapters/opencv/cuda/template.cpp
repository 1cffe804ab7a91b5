#include "cvparity/template.h"

#include "session.hpp"

#ifdef WITH_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>

namespace {

using TemplateMatcher = cv::Ptr<cv::cuda::TemplateMatching>;

bool correlates_by_fft(const cvp_match_template_args &args) {
    if (args.src.type == CVP_F32 && args.method == CVP_TEMPLATE_SQDIFF)
        return false;
    const bool in_f32 = args.src.type == CVP_F32 || args.method == CVP_TEMPLATE_CCOEFF_NORMED;
    return args.templ.rows * args.templ.cols >= (in_f32 ? 250 : 300);
}

TemplateMatcher new_template_matcher(const cvp_match_template_args &args, Session &) {
    decline_if(args.src.type == CVP_F32 && args.method != CVP_TEMPLATE_SQDIFF && args.method != CVP_TEMPLATE_CCORR,
               "OpenCV has only sqdiff and ccorr on f32");
    decline_unless_launchable(args.src, 8);
    const GpuMat src = gpu_mat(args.src);
    decline_misaligned_pixels(src);
    decline_misaligned_pixels(gpu_mat(args.templ));
    decline_if(correlates_by_fft(args) && src.channels() % 2 == 0 && args.dst.cols == 1 && args.dst.rows > 1,
               "OpenCV would read its single column of sums as vectors that are not aligned");
    if (args.method == CVP_TEMPLATE_CCOEFF || args.method == CVP_TEMPLATE_CCOEFF_NORMED) // a new plane is aligned
        decline_unless_integrable(src.channels() == 1 ? src : GpuMat(1, src.cols, CV_8UC1));
    // Both list the methods in one order.
    return cv::cuda::createTemplateMatching(src.type(), cv::TM_SQDIFF + (args.method - CVP_TEMPLATE_SQDIFF));
}

void match_template(const cvp_match_template_args &args, Session &session) {
    const TemplateMatcher &matcher = session.prepared_as<TemplateMatcher>();
    // OpenCV sums the template and splits the image on the default stream, which does not wait for the inputs.
    const bool leaves_stream = args.src.type == CVP_U8 && args.method != CVP_TEMPLATE_CCORR;
    if (leaves_stream)
        session.stream.waitForCompletion();
    // A single pixel's integral has the shape of that sum, so the cache would lend one block to both streams.
    const bool one_shape = leaves_stream && args.src.rows * args.src.cols == 1;
    GpuMat dst = gpu_mat(args.dst);
    matcher->match(gpu_mat(args.src), gpu_mat(args.templ), dst, one_shape ? cv::cuda::Stream::Null() : session.stream);
}

} // namespace

Routines template_routines() {
    return {
        prepared_routine<cvp_match_template_args, new_template_matcher, match_template>("match_template", Waits::yes)};
}
#else
Routines template_routines() {
    return {};
}
#endif

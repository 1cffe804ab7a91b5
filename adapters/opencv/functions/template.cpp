#include "cvparity/template.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace templates {

void match(const cvp_match_template_args &args) {
    decline_if(is_empty(args.src), "OpenCV refuses an empty image");
    // Both list the methods in one order.
    const int method = cv::TM_SQDIFF + (args.method - CVP_TEMPLATE_SQDIFF);
    const Image templ = shared_with_host(image(args.templ)); // for its mean and deviation
    cv::matchTemplate(image(args.src), templ, image(args.dst), method);
}

} // namespace templates

Routines template_routines() {
    return {routine<cvp_match_template_args, templates::match>("match_template")};
}

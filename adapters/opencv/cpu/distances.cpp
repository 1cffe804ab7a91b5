#include "cvparity/match.h"

#include "matchers.hpp"
#include "routines.hpp"

namespace {

void distances(const cvp_distances_args &args) {
    const MatcherInputs<cv::Mat> in = brute_force_inputs(args, mat);
    const cv::Mat all = mat(args.distance);
    int first = 0;
    for (size_t i = 0; i < in.trains.size(); first += in.trains[i++].rows) {
        if (in.query.empty() || in.trains[i].empty())
            continue;
        const cv::Mat part = all.colRange(first, first + in.trains[i].rows);
        if (in.norm == cv::NORM_HAMMING) {
            cv::Mat bits;
            cv::batchDistance(in.query, in.trains[i], bits, CV_32S, cv::noArray(), in.norm, 0, in.masks[i]);
            bits.convertTo(part, CV_32F);
        } else {
            cv::batchDistance(in.query, in.trains[i], part, CV_32F, cv::noArray(), in.norm, 0, in.masks[i]);
        }
        // OpenCV marks a masked pair with its type's greatest value. Any other value is left for the judge to see.
        const double mark = in.norm == cv::NORM_HAMMING ? 0x1p31 : static_cast<double>(FLT_MAX);
        if (!in.masks[i].empty())
            cv::Mat(part).setTo(HUGE_VAL, (in.masks[i] == 0) & (part == mark));
    }
}

} // namespace

Routines distance_routines() {
    return {routine<cvp_distances_args, distances>("distances")};
}

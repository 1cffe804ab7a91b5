#include <opencv2/features2d.hpp>

#include "matchers.hpp"
#include "routines.hpp"

namespace {

using Inputs = MatcherInputs<cv::Mat>;
using Lists = std::vector<std::vector<cv::DMatch>>;

template <typename Args>
Inputs inputs_of(const Args &args) {
    Inputs in(args, mat);
    decline_if(in.depth != CV_8U && in.depth != CV_32F, "OpenCV matches u8 and f32 only");
    for (cv::Mat &train : in.trains)
        if (train.empty()) // OpenCV wants even an empty image to be as wide as the queries
            train = cv::Mat(0, in.query.cols, in.depth);
    return in;
}

template <typename Args>
void store(const Lists &lists, const Args &args) {
    for (int64_t query = 0; query < args.index.rows; query++) {
        const auto q = static_cast<size_t>(query);
        for (size_t slot = 0; slot < static_cast<size_t>(args.index.cols); slot++) {
            const bool filled = q < lists.size() && slot < lists[q].size();
            const cv::DMatch found = filled ? lists[q][slot] : cv::DMatch(-1, -1, -1, INFINITY);
            row_of<int32_t>(args.index, query)[slot] = found.trainIdx;
            row_of<float>(args.distance, query)[slot] = found.distance;
            if (is_given(args.image))
                row_of<int32_t>(args.image, query)[slot] = found.imgIdx;
        }
    }
}

// BFMatcher::match is itself knnMatch with k = 1.
template <typename Args>
void nearest(const Args &args) {
    const Inputs in = inputs_of(args);
    decline_if(in.trains.size() >= 1 << 13, "knnMatch takes under 2^13 images");
    for (const cv::Mat &train : in.trains)
        decline_if(train.rows >= 1 << 18, "knnMatch takes under 2^18 rows in an image");
    cv::BFMatcher matcher(in.norm);
    matcher.add(in.trains);
    Lists lists;
    matcher.knnMatch(in.query, lists, static_cast<int>(args.index.cols), in.masks);
    store(lists, args);
}

void radius(const cvp_radius_args &args) {
    const Inputs in = inputs_of(args);
    const float limit = radius_limit(args.limit, -INFINITY);
    decline_if(limit <= FLT_EPSILON, "radiusMatch needs a limit above FLT_EPSILON");
    cv::BFMatcher matcher(in.norm);
    matcher.add(in.trains);
    Lists lists;
    matcher.radiusMatch(in.query, lists, limit, in.masks);
    lists.resize(static_cast<size_t>(in.query.rows));
    store(lists, args);
    for (size_t query = 0; query < lists.size(); query++)
        *row_of<int32_t>(args.count, static_cast<int64_t>(query)) = static_cast<int32_t>(lists[query].size());
}

void distances(const cvp_distances_args &args) {
    const Inputs in = inputs_of(args);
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

Routines match_routines() {
    return {routine<cvp_match_args, nearest>("match"), routine<cvp_knn_args, nearest>("knn"),
            routine<cvp_radius_args, radius>("radius"), routine<cvp_distances_args, distances>("distances")};
}

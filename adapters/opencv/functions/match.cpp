#include <opencv2/features2d.hpp>

#include "matchers.hpp"
#include "routines.hpp"

namespace {

using Inputs = MatcherInputs<Image>;
using Lists = std::vector<std::vector<cv::DMatch>>;

// On OpenCL, a query without a match may have no list.
Lists by_query(Lists lists, int queries) {
    Lists placed(static_cast<size_t>(queries));
    for (std::vector<cv::DMatch> &list : lists)
        if (!list.empty())
            placed.at(static_cast<size_t>(list.front().queryIdx)).swap(list);
    return placed;
}

template <typename Args>
void store(const Lists &lists, const Args &args) {
    for (int64_t query = 0; query < args.index.rows; query++) {
        const auto q = static_cast<size_t>(query);
        for (size_t slot = 0; slot < static_cast<size_t>(args.index.cols); slot++) {
            const bool filled = slot < lists[q].size();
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
    const Inputs in = brute_force_inputs(args, image);
    decline_if(in.trains.size() >= 1 << 13, "knnMatch takes under 2^13 images");
    for (const Image &train : in.trains)
        decline_if(train.rows >= 1 << 18, "knnMatch takes under 2^18 rows in an image");
    cv::BFMatcher matcher(in.norm);
    matcher.add(in.trains);
    Lists lists;
    matcher.knnMatch(in.query, lists, static_cast<int>(args.index.cols), in.masks);
    store(by_query(std::move(lists), in.query.rows), args);
}

void radius(const cvp_radius_args &args) {
    const Inputs in = brute_force_inputs(args, image);
    const float limit = radius_limit(args.limit, RADIUS_INCLUDES_LIMIT ? -INFINITY : INFINITY);
    decline_if(limit <= FLT_EPSILON, "radiusMatch needs a limit above FLT_EPSILON");
    cv::BFMatcher matcher(in.norm);
    matcher.add(in.trains);
    Lists lists;
    matcher.radiusMatch(in.query, lists, limit, in.masks);
    lists = by_query(std::move(lists), in.query.rows);
    store(lists, args);
    for (size_t query = 0; query < lists.size(); query++)
        *row_of<int32_t>(args.count, static_cast<int64_t>(query)) = static_cast<int32_t>(lists[query].size());
}

} // namespace

Routines match_routines() {
    return {routine<cvp_match_args, nearest>("match"), routine<cvp_knn_args, nearest>("knn"),
            routine<cvp_radius_args, radius>("radius")};
}

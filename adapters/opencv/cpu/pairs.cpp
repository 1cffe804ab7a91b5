#include <algorithm>
#include <utility>

#include <opencv2/features2d.hpp>

#include "cvparity/pairs.h"
#include "matchers.hpp"
#include "routines.hpp"

namespace {

using ImagePairs = std::vector<std::pair<int64_t, int64_t>>;

ImagePairs image_pairs(const cvp_match_pairs_args &args) {
    ImagePairs pairs;
    for (int64_t query = 0; query < args.descriptors.count && !is_given(args.pairs); query++)
        for (int64_t train = query + 1; train < args.descriptors.count; train++)
            pairs.emplace_back(query, train);
    for (int64_t row = 0; row < args.pairs.rows; row++) {
        if (args.pairs.type == CVP_S64)
            pairs.emplace_back(row_of<int64_t>(args.pairs, row)[0], row_of<int64_t>(args.pairs, row)[1]);
        else
            pairs.emplace_back(row_of<int32_t>(args.pairs, row)[0], row_of<int32_t>(args.pairs, row)[1]);
    }
    return pairs;
}

// For each query, whether its nearest is clearly nearer than its second.
std::vector<bool> passing_ratio(const cv::Mat &queries, const cv::Mat &train, int norm, double ratio) {
    std::vector<std::vector<cv::DMatch>> lists;
    cv::BFMatcher(norm).knnMatch(queries, train, lists, 2);
    std::vector<bool> passes(static_cast<size_t>(queries.rows));
    for (const std::vector<cv::DMatch> &two : lists)
        if (two.size() == 2 && static_cast<double>(two[0].distance) < ratio * static_cast<double>(two[1].distance))
            passes[static_cast<size_t>(two[0].queryIdx)] = true;
    return passes;
}

std::vector<cv::DMatch> matches_of(const cvp_match_pairs_args &args, const cv::Mat &queries, const cv::Mat &train) {
    const int norm = opencv_norm(args.norm);
    std::vector<cv::DMatch> matches;
    cv::BFMatcher(norm, args.mutual != CVP_MUTUAL_NONE).match(queries, train, matches);
    const auto keep = [&matches](const auto &passes) {
        matches.erase(std::remove_if(matches.begin(), matches.end(), std::not_fn(passes)), matches.end());
    };
    keep([&args](const cv::DMatch &m) { return static_cast<double>(m.distance) <= args.max_distance; });
    if (args.ratio < 1) {
        const std::vector<bool> ahead = passing_ratio(queries, train, norm, args.ratio);
        keep([&ahead](const cv::DMatch &m) { return ahead[static_cast<size_t>(m.queryIdx)]; });
    }
    if (args.ratio < 1 && args.mutual == CVP_MUTUAL_RATIO) {
        const std::vector<bool> back = passing_ratio(train, queries, norm, args.ratio); // NOLINT(*-call-argument)
        keep([&back](const cv::DMatch &m) { return back[static_cast<size_t>(m.trainIdx)]; });
    }
    return matches;
}

void match_pairs(const cvp_match_pairs_args &args) {
    const cvp_mat *images = args.descriptors.items;
    for (const cvp_mat *image = images; image < images + args.descriptors.count; image++) {
        decline_if(!is_empty(*image) && image->type != CVP_U8 && image->type != CVP_F32,
                   "OpenCV matches u8 and f32 only");
        decline_if(image->rows >= 1 << 18, "knnMatch takes under 2^18 rows in an image");
    }
    int64_t row = 0;
    const auto store = [&args, &row](cvp_pair_match match, float distance) {
        if (row < args.matches.rows) {
            *row_of<cvp_pair_match>(args.matches, row) = match;
            *row_of<float>(args.distance, row++) = distance;
        }
    };
    int32_t pair = 0;
    for (const auto &[query, train] : image_pairs(args)) {
        std::vector<cv::DMatch> matches;
        if (!is_empty(images[query]) && !is_empty(images[train]))
            matches = matches_of(args, mat(images[query]), mat(images[train]));
        for (const cv::DMatch &m : matches)
            store({pair, m.queryIdx, m.trainIdx}, m.distance);
        *row_of<int32_t>(args.counts, pair++) = static_cast<int32_t>(matches.size());
    }
    while (row < args.matches.rows)
        store({-1, -1, -1}, INFINITY);
}

} // namespace

Routines pairs_routines() {
    return {routine<cvp_match_pairs_args, match_pairs>("match_pairs")};
}

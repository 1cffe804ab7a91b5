// The arguments of the four matchers, in OpenCV's terms.
#ifndef ADAPTERS_OPENCV_MATCHERS_HPP
#define ADAPTERS_OPENCV_MATCHERS_HPP

#include <cmath>

#include "cvparity/match.h"
#include "plugin.hpp"

inline int opencv_norm(cvp_norm norm) {
    if (norm == CVP_NORM_HAMMING)
        return cv::NORM_HAMMING;
    return norm == CVP_NORM_L1 ? cv::NORM_L1 : cv::NORM_L2;
}

template <typename Matrix>
struct MatcherInputs {
    template <typename Args>
    MatcherInputs(const Args &args, Matrix (*wrap)(const cvp_mat &))
        : norm(opencv_norm(args.norm)), depth(opencv_type(args.query)), is_collection(!is_given(args.train)),
          query(wrap(args.query)) {
        const cvp_collection images = is_collection ? args.collection : cvp_collection{&args.train, &args.mask, 1};
        for (int64_t i = 0; i < images.count; i++) {
            trains.push_back(wrap(images.trains[i]));
            masks.push_back(images.masks ? wrap(images.masks[i]) : Matrix());
        }
    }

    int norm, depth;
    bool is_collection;
    Matrix query;
    std::vector<Matrix> trains, masks; // one of each for a single train matrix; an empty mask is none
};

// For BFMatcher and batchDistance.
template <typename Matrix, typename Args>
MatcherInputs<Matrix> brute_force_inputs(const Args &args, Matrix (*wrap)(const cvp_mat &)) {
    MatcherInputs<Matrix> in(args, wrap);
    decline_if(in.depth != CV_8U && in.depth != CV_32F, "OpenCV matches u8 and f32 only");
    for (Matrix &train : in.trains)
        if (train.empty()) // OpenCV wants even an empty image to be as wide as the queries
            train = Matrix(0, in.query.cols, in.depth);
    return in;
}

// OpenCV takes a radius as an f32. Rounded `towards` -inf it suits a test by <=, and towards +inf one by <.
inline float radius_limit(double limit, float towards) {
    const auto nearest = static_cast<float>(limit);
    const bool wrong_side = towards > 0 ? static_cast<double>(nearest) < limit : static_cast<double>(nearest) > limit;
    return wrong_side ? std::nextafter(nearest, towards) : nearest;
}

#endif

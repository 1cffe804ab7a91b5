#include "precautions.hpp"

#include <cmath>

#include "cvparity/match.h"
#include "cvparity/matrix.h"
#include "cvparity/reduce.h"
#include "cvparity/remap.h"

namespace precautions {

template <typename Args>
void matcher(const void *untyped) {
    const Args &args = *static_cast<const Args *>(untyped);
    const bool is_single = is_given(args.train) || args.collection.count != 1;
    const cvp_mat &train = is_single ? args.train : args.collection.trains[0];
    decline_if(is_given(train) && args.query.pitch > train.pitch,
               "OpenCV's kernel would step through the train rows by the queries' pitch, and so read outside");
}

// The maps are data, so any call may hold such a position.
void remap(const cvp_remap_args &args) {
    decline_if(args.border == CVP_BORDER_REFLECT || args.border == CVP_BORDER_REFLECT101,
               "OpenCV's kernel reflects a position step by step, which takes minutes near 2^31");
}

// Of any one channel. 0 for floats.
double greatest_sum(const cvp_mat &src, int power) {
    const bool is_float = src.type == CVP_F16 || src.type == CVP_F32 || src.type == CVP_F64;
    const double magnitude = std::exp2(8 * cvp_type_size(src.type));
    return is_float ? 0 : static_cast<double>(src.rows * src.cols) * std::pow(magnitude, power);
}

void sum(const cvp_sum_args &args) {
    decline_if(greatest_sum(args.src, 1) > 0x1p31, "OpenCV's sum of these integers may wrap in 32 bits");
}

void squares(const cvp_sum_args &args) {
    decline_if(greatest_sum(args.src, 2) > 0x1p24, "OpenCV sums squares of integers in f32");
}

void conversion(const cvp_convert_to_args &args) {
    const bool rounds = args.alpha != 1 || args.beta != 0 || args.src.type == CVP_S32;
    decline_if(rounds && args.dst.type == CVP_F64 && args.src.type != CVP_F64,
               "convertTo works in f32 unless its source is f64");
}

} // namespace precautions

void take_precautions(const std::string &routine, const void *args) {
    if (routine == "match")
        precautions::matcher<cvp_match_args>(args);
    else if (routine == "knn")
        precautions::matcher<cvp_knn_args>(args);
    else if (routine == "radius")
        precautions::matcher<cvp_radius_args>(args);
    else if (routine == "sum" || routine == "abs_sum")
        precautions::sum(*static_cast<const cvp_sum_args *>(args));
    else if (routine == "sqr_sum")
        precautions::squares(*static_cast<const cvp_sum_args *>(args));
    else if (routine == "convert_to")
        precautions::conversion(*static_cast<const cvp_convert_to_args *>(args));
    else if (routine == "remap")
        precautions::remap(*static_cast<const cvp_remap_args *>(args));
}

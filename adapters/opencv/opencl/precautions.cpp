#include "precautions.hpp"

#include "cvparity/match.h"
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

} // namespace precautions

void take_precautions(const std::string &routine, const void *args) {
    if (routine == "match")
        precautions::matcher<cvp_match_args>(args);
    else if (routine == "knn")
        precautions::matcher<cvp_knn_args>(args);
    else if (routine == "radius")
        precautions::matcher<cvp_radius_args>(args);
    else if (routine == "remap")
        precautions::remap(*static_cast<const cvp_remap_args *>(args));
}

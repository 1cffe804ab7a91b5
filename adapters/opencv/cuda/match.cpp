#include <opencv2/cudafeatures2d.hpp>

#include "matchers.hpp"
#include "results.hpp"
#include "session.hpp"

namespace {

using Inputs = MatcherInputs<GpuMat>;

// `fused` keeps the best one or two while it scans. `select` writes all distances, then takes a minimum k times.
const char *nearest_variant(int32_t index) {
    return index == 0 ? "fused" : index == 1 ? "select" : nullptr;
}

// Of a search, in the layout that OpenCV's ...Convert functions read.
struct Found {
    GpuMat matches;
    FoundLists lists = {};
};

// Rows of indices, then perhaps of images, then of distances; `rows` of each.
FoundLists lists_in(const GpuMat &matches, const Inputs &in, int rows, int64_t stride, int32_t width) {
    const int32_t *image = in.is_collection ? matches.ptr<int32_t>(rows) : nullptr;
    return {matches.ptr<int32_t>(), image, matches.ptr<float>((image ? 2 : 1) * rows), nullptr, stride, width};
}

template <typename Args>
Inputs inputs_of(const Args &args) {
    Inputs in(args, gpu_mat);
    const bool is_unsigned_or_s32 = in.depth == CV_8U || in.depth == CV_16U || in.depth == CV_32S;
    decline_if(in.norm == cv::NORM_L1   ? in.depth == CV_8S
               : in.norm == cv::NORM_L2 ? in.depth != CV_32F
                                        : !is_unsigned_or_s32,
               "OpenCV has no kernel for this type and norm");
    return in;
}

cv::Ptr<cv::cuda::DescriptorMatcher> matcher_for(const Inputs &in) {
    cv::Ptr<cv::cuda::DescriptorMatcher> matcher = cv::cuda::DescriptorMatcher::createBFMatcher(in.norm);
    matcher->add(in.trains);
    return matcher;
}

// `fused` has a block for 16 queries and never splits the train rows, so few queries leave most of a card idle.
bool selects(const Inputs &in, int k, const std::string &variant) {
    if (!variant.empty())
        return variant == "select";
    const bool idles = in.query.rows <= (in.query.cols > 64 ? 4096 : 2048);
    return k > 2 || (idles && !in.is_collection && int64_t{in.query.rows} * in.trains[0].rows <= 1 << 28);
}

template <typename Args>
Found find_nearest(const Args &args, const std::string &variant, cv::cuda::Stream &stream) {
    const Inputs in = inputs_of(args);
    const auto k = static_cast<int>(args.index.cols);
    const bool select = selects(in, k, variant);
    decline_if(!select && k > 2, "the fused kernels keep at most two");
    decline_if(select && in.is_collection, "knnMatchAsync takes a collection with k = 2 only");
    decline_if(select && in.query.rows > 65535 * 8, "too many queries for OpenCV's grid");
    const auto matcher = matcher_for(in);
    Found found;
    if (select) // OpenCV would fuse k = 2
        matcher->knnMatchAsync(in.query, in.trains[0], found.matches, k == 2 ? 3 : k, in.masks[0], stream);
    else if (k == 1 && in.is_collection)
        matcher->matchAsync(in.query, found.matches, in.masks, stream);
    else if (k == 1)
        matcher->matchAsync(in.query, in.trains[0], found.matches, in.masks[0], stream);
    else if (in.is_collection)
        matcher->knnMatchAsync(in.query, found.matches, k, in.masks, stream);
    else
        matcher->knnMatchAsync(in.query, in.trains[0], found.matches, k, in.masks[0], stream);
    if (!found.matches.empty())
        found.lists = select
                          ? lists_in(found.matches, in, in.query.rows, static_cast<int64_t>(found.matches.step1()), k)
                          : lists_in(found.matches, in, 1, k, k);
    return found;
}

// OpenCV uploads a collection's table of pointers on the default stream, unordered with the kernel that reads it.
// After this blocking search the cached block holds that table already, and later uploads change no byte of it.
// Only the blocks and that table are kept: what the search finds is dropped, so the data may change.
template <typename Args>
void prepare_nearest(const Args &args, Session &session) {
    session.stream.waitForCompletion();
    find_nearest(args, session.variant, cv::cuda::Stream::Null());
}

template <typename Args>
void nearest(const Args &args, Session &session) {
    const Found found = find_nearest(args, session.variant, session.stream);
    check_cuda(store_lists(found.lists, {args.index, args.distance, args.image, {}}, session.handle));
}

void radius(const cvp_radius_args &args, Session &session) {
    const Inputs in = inputs_of(args);
    decline_if(in.query.rows > 65535 * 16, "too many queries for OpenCV's grid");
    for (const GpuMat &train : in.trains)
        decline_if(in.is_collection && train.empty(),
                   "radiusMatch launches an empty grid for an empty image, and throws");
    const float limit = radius_limit(args.limit, INFINITY);
    Found found;
    if (in.is_collection)
        matcher_for(in)->radiusMatchAsync(in.query, found.matches, limit, in.masks, session.stream);
    else
        matcher_for(in)->radiusMatchAsync(in.query, in.trains[0], found.matches, limit, in.masks[0], session.stream);
    if (!found.matches.empty()) {
        found.lists =
            lists_in(found.matches, in, in.query.rows, static_cast<int64_t>(found.matches.step1()), found.matches.cols);
        found.lists.count = found.matches.ptr<int32_t>(found.matches.rows - 1);
    }
    check_cuda(store_lists(found.lists, {args.index, args.distance, args.image, args.count}, session.handle));
}

template <typename Args>
cvp_backend_routine nearest_routine(const char *name) {
    cvp_backend_routine row = routine<Args, nearest<Args>>(name);
    row.variant = nearest_variant;
    row.prepare = in_session<Args, prepare_nearest<Args>>;
    return row;
}

} // namespace

Routines match_routines() {
    return {nearest_routine<cvp_match_args>("match"), nearest_routine<cvp_knn_args>("knn"),
            routine<cvp_radius_args, radius>("radius")};
}

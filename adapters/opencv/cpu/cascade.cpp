#include "cvparity/cascade.h"

#include "routines.hpp"

#ifdef WITH_OBJDETECT
#include <cstring>
#include <mutex>
#include <set>

#include <opencv2/objdetect.hpp>

namespace cascades {

// The parts of a compiled cascade.
struct Parts {
    cvp_cascade_shape shape;
    const cvp_cascade_stage *stages;
    const cvp_cascade_node *nodes;
};

void require_sound(bool condition) {
    decline_if(!condition, "OpenCV cannot be given a corrupt cascade");
}

// A tree's nodes in the cascade's order, which keeps the root first.
std::vector<int32_t> nodes_of_tree(const Parts &parts, int32_t root) {
    std::set<int32_t> found = {root};
    for (auto node = found.begin(); node != found.end(); ++node) {
        for (const int32_t next : parts.nodes[*node].next) {
            require_sound(next == 0 || (next > *node && next < parts.shape.nodes));
            if (next != 0)
                found.insert(next);
        }
    }
    return {found.begin(), found.end()};
}

// Feature i is that of node i.
void write_tree(cv::FileStorage &out, const Parts &parts, int32_t root) {
    const std::vector<int32_t> tree = nodes_of_tree(parts, root);
    std::vector<double> values, leaves;
    for (const int32_t index : tree) {
        const cvp_cascade_node &node = parts.nodes[index];
        for (const int side : {0, 1}) {
            require_sound(std::isfinite(node.votes[side]));
            const auto child = std::find(tree.begin(), tree.end(), node.next[side]) - tree.begin();
            values.push_back(node.next[side] ? static_cast<double>(child) : -static_cast<double>(leaves.size()));
            if (!node.next[side])
                leaves.push_back(static_cast<double>(node.votes[side]));
        }
        values.insert(values.end(), {static_cast<double>(index), static_cast<double>(node.threshold)});
    }
    leaves.resize(tree.size() + 1);
    out.startWriteStruct("", cv::FileNode::MAP);
    out << "internalNodes" << values << "leafValues" << leaves;
    out.endWriteStruct();
}

void write_feature(cv::FileStorage &out, const cvp_cascade_shape &shape, const cvp_cascade_node &node) {
    out.startWriteStruct("", cv::FileNode::MAP);
    out << "tilted" << node.tilted;
    out.startWriteStruct("rects", cv::FileNode::SEQ);
    for (const int i : {0, 1, 2}) {
        const cvp_cascade_rect r = node.rects[i];
        require_sound(r.x + r.width <= shape.width && r.y + r.height <= shape.height &&
                      (!node.tilted || (r.x >= r.height && r.y + r.width + r.height <= shape.height)));
        out << std::vector<float>{static_cast<float>(r.x), static_cast<float>(r.y), static_cast<float>(r.width),
                                  static_cast<float>(r.height), node.weights[i]};
    }
    out.endWriteStruct();
    out.endWriteStruct();
}

// OpenCV reads cascades only as text.
std::string text_of(const cvp_cascade &cascade) {
    const auto *stored = row_of<cvp_cascade_shape>(cascade.words, 0);
    const auto *stages = reinterpret_cast<const cvp_cascade_stage *>(stored + 1);
    const Parts parts = {cascade.shape, stages,
                         reinterpret_cast<const cvp_cascade_node *>(stages + cascade.shape.stages)};
    require_sound(std::memcmp(stored, &parts.shape, sizeof parts.shape) == 0);
    cv::FileStorage out(".xml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
    out.write("stageType", "BOOST");
    out.write("featureType", "HAAR");
    out << "width" << parts.shape.width << "height" << parts.shape.height;
    out.startWriteStruct("featureParams", cv::FileNode::MAP);
    out << "maxCatCount" << 0;
    out.endWriteStruct();
    out.startWriteStruct("stages", cv::FileNode::SEQ);
    for (int32_t stage = 0, root = 0; stage < parts.shape.stages; stage++) {
        require_sound(stages[stage].end > root && stages[stage].end <= parts.shape.nodes);
        out.startWriteStruct("", cv::FileNode::MAP);
        out << "stageThreshold" << stages[stage].threshold;
        out.startWriteStruct("weakClassifiers", cv::FileNode::SEQ);
        for (; root < stages[stage].end; root++)
            write_tree(out, parts, root);
        out.endWriteStruct();
        out.endWriteStruct();
    }
    out.endWriteStruct();
    out.startWriteStruct("features", cv::FileNode::SEQ);
    for (int32_t node = 0; node < parts.shape.nodes; node++)
        write_feature(out, parts.shape, parts.nodes[node]);
    out.endWriteStruct();
    return out.releaseAndGetString();
}

// The classifier that was loaded last, so that a timed call does not parse. It serves one call at a time.
struct Loaded {
    std::mutex lock;
    std::string key;
    cv::CascadeClassifier classifier;

    void hold(const cvp_cascade &cascade) {
        std::string wanted(reinterpret_cast<const char *>(&cascade.shape), sizeof cascade.shape);
        wanted.append(row_of<char>(cascade.words, 0), static_cast<size_t>(cascade.words.cols) * sizeof(int32_t));
        if (wanted == key)
            return;
        key.clear();
        const cv::FileStorage text(text_of(cascade), cv::FileStorage::READ | cv::FileStorage::MEMORY);
        decline_if(!classifier.read(text.root()), "OpenCV cannot read the cascade");
        key = wanted;
    }
};

Loaded &loaded() {
    static Loaded only;
    return only;
}

void prepare(const cvp_cascade_detect_args &args) {
    const std::lock_guard<std::mutex> turn(loaded().lock);
    loaded().hold(args.cascade);
}

void detect(const cvp_cascade_detect_args &args) {
    decline_if(args.max_grouped != CVP_CASCADE_MAX_GROUPED, "OpenCV has no limit on the windows that it groups");
    const std::lock_guard<std::mutex> turn(loaded().lock);
    loaded().hold(args.cascade);
    std::vector<cv::Rect> found;
    std::vector<int> neighbours;
    loaded().classifier.detectMultiScale(mat(args.src), found, neighbours, args.scale_factor, args.min_neighbours, 0,
                                         {args.min_width, args.min_height});
    size_t first = 0, count = found.size();
    if (args.largest_only && count > 0) { // OpenCV ignores its flag for this
        const auto smaller = [](const cv::Rect &a, const cv::Rect &b) { return a.area() < b.area(); };
        first = static_cast<size_t>(std::max_element(found.begin(), found.end(), smaller) - found.begin());
        count = 1;
    }
    *row_of<int32_t>(args.count, 0) = static_cast<int32_t>(count);
    for (int64_t row = 0; row < args.dst.rows; row++) {
        const size_t i = first + static_cast<size_t>(row);
        *row_of<cvp_cascade_object>(args.dst, row) =
            i < first + count
                ? cvp_cascade_object{found[i].x, found[i].y, found[i].width, found[i].height, neighbours[i]}
                : cvp_cascade_object{};
    }
}

} // namespace cascades
#endif

Routines cascade_routines() {
#ifdef WITH_OBJDETECT
    cvp_backend_routine row = routine<cvp_cascade_detect_args, cascades::detect>("cascade_detect");
    row.prepare = routine<cvp_cascade_detect_args, cascades::prepare>("cascade_detect").run;
    return {row};
#else
    return {};
#endif
}

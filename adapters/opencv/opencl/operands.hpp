// A call's operands in OpenCV's terms. They lie in the suite's buffers on the device, and are not copied.
#ifndef ADAPTERS_OPENCV_OPENCL_OPERANDS_HPP
#define ADAPTERS_OPENCV_OPENCL_OPERANDS_HPP

#include <map>
#include <tuple>

#include "device.hpp"

// The state of a backend. It lasts from one `prepare` to the next, so that timed calls only look things up.
class Operands {
  public:
    explicit Operands(const Device &owner) : device(&owner) {}

    // Two views of the same memory, as in a call in place, give the same UMat.
    const cv::UMat &image(const cvp_mat &view, int type);

    // A copy on the host. That of a setting is kept.
    cv::Mat fetch(const cvp_mat &view) const;
    const cv::Mat &setting(const cvp_mat &view);

    // Host memory for an output that OpenCV gives on the host. All of it must be written.
    void *result_row(const cvp_mat &view, int64_t row);

    // Copies those outputs to the device.
    void deliver_results();

  private:
    using Key = std::tuple<const void *, int64_t, int64_t, int64_t, int>;
    struct Result {
        cvp_mat view;
        std::vector<char> bytes;
    };

    static Key key_of(const cvp_mat &view, int type);
    cv::UMat wrap(const cvp_mat &view, int type) const;

    const Device *device;
    std::map<Key, cv::UMat> images;
    std::map<Key, cv::Mat> settings;
    std::map<const void *, Result> results;
};

#endif

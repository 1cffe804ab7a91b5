#include "operands.hpp"

#include <array>
#include <memory>

namespace {

size_t row_bytes(const cvp_mat &view) {
    static const size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 2, 8, 4}; // by cvp_type
    return static_cast<size_t>(view.cols * view.channels) * sizes[view.type];
}

// A view, for a copy to or from rows without gaps on the host.
struct Rectangle {
    Rectangle(const Device &device, const cvp_mat &view)
        : place(device.locate(view.data)), pitch(view.rows > 1 ? static_cast<size_t>(view.pitch) : row_bytes(view)),
          origin{static_cast<size_t>(place.offset), 0, 0}, size{row_bytes(view), static_cast<size_t>(view.rows), 1} {}

    template <typename Function>
    cl_int copy(Function function, cl_command_queue queue, void *host) const {
        const size_t corner[3] = {};
        return function(queue, static_cast<cl_mem>(place.buffer), CL_TRUE, origin.data(), corner, size.data(), pitch, 0,
                        0, 0, host, 0, nullptr, nullptr);
    }

    cvp_device_place place;
    size_t pitch;
    std::array<size_t, 3> origin, size;
};

} // namespace

Operands::Key Operands::key_of(const cvp_mat &view, int type) {
    return {view.data, view.rows, view.cols, view.pitch, type};
}

// The view becomes a range of columns of a matrix in a sub-buffer, which begins as near before it as the device allows.
// OpenCV thus gets a region of interest as its users make them, and sees nothing of the guard bands.
cv::UMat Operands::wrap(const cvp_mat &view, int type) const {
    decline_if(is_empty(view), "OpenCV launches no kernel on an empty matrix");
    const cvp_device_place place = device->locate(view.data);
    auto *const buffer = static_cast<cl_mem>(place.buffer);
    const auto offset = static_cast<size_t>(place.offset), pixel = static_cast<size_t>(CV_ELEM_SIZE(type));
    const size_t margin = offset % static_cast<size_t>(device->device.memBaseAddrAlign() / CHAR_BIT);
    const size_t pitch = view.rows > 1 ? static_cast<size_t>(view.pitch) : margin + row_bytes(view);
    decline_if(margin % pixel != 0 || pitch % pixel != 0, "a UMat's offset and pitch are whole pixels");
    decline_if(margin + row_bytes(view) > pitch, "a UMat's row lies within a row of its buffer");

    const cl_buffer_region region = {offset - margin, pitch * static_cast<size_t>(view.rows)};
    size_t buffer_bytes = 0;
    check_opencl(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof buffer_bytes, &buffer_bytes, nullptr),
                 "clGetMemObjectInfo");
    decline_if(region.size > INT_MAX, "the offsets in OpenCV's kernels are ints");
    decline_if(region.origin + region.size > buffer_bytes, "a UMat's buffer holds the padding of its last row");
    cl_int error = CL_SUCCESS;
    const std::unique_ptr<_cl_mem, decltype(&clReleaseMemObject)> part(
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error), clReleaseMemObject);
    check_opencl(error, "clCreateSubBuffer");

    cv::UMat whole;
    cv::ocl::convertFromBuffer(part.get(), pitch, static_cast<int>(view.rows), static_cast<int>(pitch / pixel), type,
                               whole);
    const auto first = static_cast<int>(margin / pixel);
    return whole.colRange(first, first + static_cast<int>(view.cols));
}

const cv::UMat &Operands::image(const cvp_mat &view, int type) {
    cv::UMat &kept = images[key_of(view, type)];
    if (kept.empty())
        kept = wrap(view, type);
    return kept;
}

cv::Mat Operands::fetch(const cvp_mat &view) const {
    cv::Mat fetched(static_cast<int>(view.rows), static_cast<int>(view.cols), opencv_type(view));
    check_opencl(Rectangle(*device, view).copy(clEnqueueReadBufferRect, device->queue(), fetched.data),
                 "clEnqueueReadBufferRect");
    return fetched;
}

const cv::Mat &Operands::setting(const cvp_mat &view) {
    cv::Mat &kept = settings[key_of(view, opencv_type(view))];
    if (kept.empty())
        kept = fetch(view);
    return kept;
}

void *Operands::result_row(const cvp_mat &view, int64_t row) {
    Result &result = results[view.data];
    result.view = view;
    result.bytes.resize(static_cast<size_t>(view.rows) * row_bytes(view));
    return result.bytes.data() + static_cast<size_t>(row) * row_bytes(view);
}

void Operands::deliver_results() {
    for (auto &[data, result] : results)
        check_opencl(
            Rectangle(*device, result.view).copy(clEnqueueWriteBufferRect, device->queue(), result.bytes.data()),
            "clEnqueueWriteBufferRect");
    results.clear();
}

#include "witness.hpp"

#include <cstring>
#include <mutex>

// OpenCV calls OpenCL through these pointers, which its core module exports for the others.
// NOLINTBEGIN(readability-identifier-naming)
extern decltype(&clBuildProgram) clBuildProgram_pfn;
extern decltype(&clEnqueueNDRangeKernel) clEnqueueNDRangeKernel_pfn;
extern decltype(&clCreateBuffer) clCreateBuffer_pfn;
extern decltype(&clSetKernelArg) clSetKernelArg_pfn;
extern decltype(&clEnqueueCopyBuffer) clEnqueueCopyBuffer_pfn;
extern decltype(&clEnqueueCopyBufferRect) clEnqueueCopyBufferRect_pfn;
extern decltype(&clEnqueueMapBuffer) clEnqueueMapBuffer_pfn;
extern decltype(&clEnqueueReadBuffer) clEnqueueReadBuffer_pfn;
extern decltype(&clEnqueueReadBufferRect) clEnqueueReadBufferRect_pfn;
// NOLINTEND(readability-identifier-naming)

namespace watching {

thread_local Witness *witness = nullptr;

cl_int note_outcome(cl_int error, const char *step) {
    if (witness && error != CL_SUCCESS && witness->mishap.empty())
        witness->mishap =
            cv::format("the driver did not %s OpenCV's kernel (%s)", step, cv::ocl::getOpenCLErrorString(error));
    return error;
}

template <typename... Arguments>
cl_int build(Arguments... arguments) {
    return note_outcome(clBuildProgram(arguments...), "build");
}

template <typename... Rest>
cl_int launch(cl_command_queue queue, cl_kernel kernel, Rest... rest) {
    const cl_int error = note_outcome(clEnqueueNDRangeKernel(queue, kernel, rest...), "launch");
    char name[256] = "?";
    if (witness && error == CL_SUCCESS) {
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
        witness->last_kernel = name;
    }
    return error;
}

// A new buffer may have the handle of one that is gone.
template <typename... Arguments>
cl_mem create(Arguments... arguments) {
    cl_mem buffer = clCreateBuffer(arguments...);
    if (witness)
        witness->used.erase(buffer);
    return buffer;
}

cl_int pass(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (witness && value && size == sizeof(cl_mem)) {
        const void *buffer = nullptr;
        std::memcpy(static_cast<void *>(&buffer), value, size);
        witness->used.insert(buffer);
    }
    return clSetKernelArg(kernel, index, size, value);
}

template <auto function, typename... Rest>
cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, Rest... rest) {
    if (witness)
        witness->used.insert(to);
    return function(queue, from, to, rest...);
}

// After these, OpenCV fetches a few partial results or a list. After any other, only its CPU code would fetch a matrix.
bool leaves_results(const std::string &kernel) {
    static const std::set<std::string> kernels = {"reduce",
                                                  "minmaxloc",
                                                  "meanStdDev",
                                                  "merge_histogram",
                                                  "BruteForceMatch_Match",
                                                  "BruteForceMatch_knnMatch",
                                                  "BruteForceMatch_RadiusMatch"};
    return kernels.count(kernel) > 0;
}

// OpenCV also maps buffers that are still unused, to fill them with tables.
template <auto function, typename... Rest>
auto fetch(cl_command_queue queue, cl_mem buffer, Rest... rest) {
    if (witness && witness->shared.count(buffer) == 0) {
        const bool is_intermediate = witness->used.count(buffer) > 0 && !leaves_results(witness->last_kernel);
        witness->fell_back |= is_intermediate || witness->operands.count(buffer) > 0;
    }
    return function(queue, buffer, rest...);
}

void begin() {
    clBuildProgram_pfn = build;
    clEnqueueNDRangeKernel_pfn = launch;
    clCreateBuffer_pfn = create;
    clSetKernelArg_pfn = pass;
    clEnqueueCopyBuffer_pfn = copy<clEnqueueCopyBuffer>;
    clEnqueueCopyBufferRect_pfn = copy<clEnqueueCopyBufferRect>;
    clEnqueueMapBuffer_pfn = fetch<clEnqueueMapBuffer>;
    clEnqueueReadBuffer_pfn = fetch<clEnqueueReadBuffer>;
    clEnqueueReadBufferRect_pfn = fetch<clEnqueueReadBufferRect>;
}

} // namespace watching

Witness::Witness() {
    static std::once_flag begun;
    std::call_once(begun, watching::begin);
    watching::witness = this;
}

Witness::~Witness() {
    watching::witness = nullptr;
}

Witness &Witness::current() {
    return *watching::witness;
}

void Witness::testify() const {
    // This error ends the worker, and with it OpenCV's memory of a failed build, which would pass for a fall-back.
    if (!mishap.empty())
        throw Refusal(CVP_DEVICE_ERROR, mishap.c_str());
    decline_if(fell_back, "OpenCV fell back to the CPU");
    decline_if(last_kernel.empty(), "OpenCV launched no kernel");
}

#include "device.hpp"

#include <CL/cl_ext.h>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace devices {

bool is_cpu(const cv::ocl::Device &device) {
    return (static_cast<cl_device_type>(device.type()) & CL_DEVICE_TYPE_CPU) != 0;
}

// A driver for the CPU is taken only if it is asked for, so that it never stands in for a GPU whose driver is missing.
std::vector<cv::ocl::Device> offered() {
    if (!cv::ocl::haveOpenCL())
        return {};
    if (std::getenv("OPENCV_OPENCL_DEVICE")) {
        const cv::ocl::Context &chosen = cv::ocl::Context::getDefault();
        return chosen.ndevices() > 0 ? std::vector{chosen.device(0)} : std::vector<cv::ocl::Device>{};
    }
    std::vector<cv::ocl::PlatformInfo> platforms;
    cv::ocl::getPlatfomsInfo(platforms);
    std::vector<cv::ocl::Device> found;
    for (const cv::ocl::PlatformInfo &platform : platforms) {
        for (int i = 0; i < platform.deviceNumber(); i++) {
            cv::ocl::Device device;
            platform.getDevice(device, i);
            if (!is_cpu(device))
                found.push_back(device);
        }
    }
    return found;
}

cvp_status count(int32_t *count) {
    return status_of([count] {
        *count = static_cast<int32_t>(offered().size());
        if (*count == 0)
            throw Refusal(CVP_NO_DEVICE, std::getenv("OPENCV_OPENCL_DEVICE")
                                             ? "no OpenCL device fits OPENCV_OPENCL_DEVICE"
                                             : "no OpenCL GPU; OPENCV_OPENCL_DEVICE=:CPU: takes a driver for the CPU");
    });
}

// Empty without cl_khr_device_uuid.
std::string uuid_of(const cv::ocl::Device &device) {
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    auto *const id = static_cast<cl_device_id>(device.ptr());
    std::string text;
    if (clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, sizeof bytes, bytes, nullptr) == CL_SUCCESS)
        for (const cl_uchar byte : bytes)
            text += cv::format("%02x", byte);
    return text;
}

void describe(const cv::ocl::Device &device, cvp_device_facts &facts) {
    std::snprintf(facts.name, sizeof facts.name, "%s", device.name().c_str());
    std::snprintf(facts.driver, sizeof facts.driver, "%s", device.driverVersion().c_str());
    std::snprintf(facts.toolkit, sizeof facts.toolkit, "OpenCL %d.%d", device.deviceVersionMajor(),
                  device.deviceVersionMinor());
    std::snprintf(facts.uuid, sizeof facts.uuid, "%s", uuid_of(device).c_str());
    facts.memory_bytes = static_cast<int64_t>(device.globalMemSize());
    facts.kind = is_cpu(device) ? CVP_DEVICE_KIND_CPU : CVP_DEVICE_KIND_GPU;
}

cvp_status open(int32_t index, cvp_device_locator locate, cvp_device_facts *facts, void **opened) {
    return status_of([&] {
        const cv::ocl::Device device = offered().at(static_cast<size_t>(index));
        const cv::ocl::Context context = cv::ocl::Context::fromDevice(device);
        if (context.empty())
            throw Refusal(CVP_NO_DEVICE, "the driver gives no context on the device");
        describe(device, *facts);
        *opened = new Device{context.device(0), context, locate, nullptr};
    });
}

void close(void *device) {
    delete static_cast<Device *>(device);
}

cl_command_queue queue_of(void *device) {
    return static_cast<const Device *>(device)->queue();
}

cvp_status allocate(void *untyped, int64_t bytes, void **buffer) {
    return status_of([&] {
        auto *const context = static_cast<cl_context>(static_cast<const Device *>(untyped)->context.ptr());
        cl_int error = CL_SUCCESS;
        *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, static_cast<size_t>(bytes), nullptr, &error);
        check_opencl(error, "clCreateBuffer");
    });
}

void release(void * /*device*/, void *buffer) {
    clReleaseMemObject(static_cast<cl_mem>(buffer));
}

cvp_status wait(void *device) {
    return status_of([device] { check_opencl(clFinish(queue_of(device)), "clFinish"); });
}

// A blocking write may return before other queues can see its bytes.
cvp_status write(void *device, cvp_device_place to, const void *from, int64_t bytes) {
    return status_of([&] {
        check_opencl(clEnqueueWriteBuffer(queue_of(device), static_cast<cl_mem>(to.buffer), CL_TRUE,
                                          static_cast<size_t>(to.offset), static_cast<size_t>(bytes), from, 0, nullptr,
                                          nullptr),
                     "clEnqueueWriteBuffer");
        check_opencl(clFinish(queue_of(device)), "clFinish");
    });
}

cvp_status read(void *device, void *to, cvp_device_place from, int64_t bytes) {
    return status_of([&] {
        check_opencl(clEnqueueReadBuffer(queue_of(device), static_cast<cl_mem>(from.buffer), CL_TRUE,
                                         static_cast<size_t>(from.offset), static_cast<size_t>(bytes), to, 0, nullptr,
                                         nullptr),
                     "clEnqueueReadBuffer");
    });
}

using Event = std::unique_ptr<_cl_event, decltype(&clReleaseEvent)>;

cl_event stamp(void *device) {
    cl_event event = nullptr;
    check_opencl(clEnqueueMarkerWithWaitList(queue_of(device), 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
    clFlush(queue_of(device));
    return event;
}

cl_ulong time_of(const Event &stamp) {
    cl_event event = stamp.get();
    cl_ulong nanoseconds = 0;
    check_opencl(clWaitForEvents(1, &event), "clWaitForEvents");
    check_opencl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof nanoseconds, &nanoseconds, nullptr),
                 "clGetEventProfilingInfo");
    return nanoseconds;
}

cvp_status start_clock(void *device) {
    return status_of([device] { static_cast<Device *>(device)->start_stamp = stamp(device); });
}

cvp_status stop_clock(void *device, double *nanoseconds) {
    return status_of([&] {
        const Event start(static_cast<Device *>(device)->start_stamp, clReleaseEvent);
        const Event stop(stamp(device), clReleaseEvent);
        const cl_ulong stopped = time_of(stop);
        *nanoseconds = static_cast<double>(stopped - time_of(start));
    });
}

} // namespace devices

cl_command_queue Device::queue() const {
    thread_local const void *bound_context = nullptr;
    if (bound_context != context.ptr()) {
        const cv::ocl::Queue plain(context, device);
        cv::ocl::OpenCLExecutionContext::create(context, device, plain.getProfilingQueue()).bind();
        bound_context = context.ptr();
    }
    return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

void check_opencl(cl_int error, const char *function) {
    if (error == CL_SUCCESS)
        return;
    const bool lacks_memory =
        error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE;
    const std::string message = cv::format("%s: %s", function, cv::ocl::getOpenCLErrorString(error));
    throw Refusal(lacks_memory ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR, message.c_str());
}

const cvp_device_table *cvp_device_entry() {
    using namespace devices;
    static const cvp_device_table table = {sizeof table,  count,       devices::open,  devices::close,
                                           allocate,      release,     devices::write, devices::read,
                                           devices::wait, start_clock, stop_clock};
    return &table;
}

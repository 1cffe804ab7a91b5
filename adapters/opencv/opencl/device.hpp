// The OpenCL devices that the plug-in `opencv-opencl` offers.
#ifndef ADAPTERS_OPENCV_OPENCL_DEVICE_HPP
#define ADAPTERS_OPENCV_OPENCL_DEVICE_HPP

#include <CL/cl.h>
#include <opencv2/core/ocl.hpp>

#include "cvparity/device.h"
#include "plugin.hpp"

struct Device {
    cv::ocl::Device device;
    cv::ocl::Context context;
    cvp_device_locator locate;
    cl_event start_stamp;

    // The calling thread's own queue, on which OpenCV then works too.
    cl_command_queue queue() const;
};

// Throws a Refusal unless `error` is CL_SUCCESS.
void check_opencl(cl_int error, const char *function);

#endif

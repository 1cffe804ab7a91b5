#ifndef ADAPTERS_OPENCV_OPENCL_PRECAUTIONS_HPP
#define ADAPTERS_OPENCV_OPENCL_PRECAUTIONS_HPP

#include "plugin.hpp"

// Declines a valid call with which one of OpenCV's kernels could hang the device or read outside its buffers. Also one
// for which its arithmetic is too narrow, since a waiver for those would excuse any wrong result of the driver.
void take_precautions(const std::string &routine, const void *args);

#endif

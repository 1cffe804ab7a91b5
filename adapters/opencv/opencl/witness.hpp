// Proof that a call ran on the device. OpenCV falls back to the CPU without a word, so its calls of OpenCL are watched.
#ifndef ADAPTERS_OPENCV_OPENCL_WITNESS_HPP
#define ADAPTERS_OPENCV_OPENCL_WITNESS_HPP

#include <set>

#include "device.hpp"

// What OpenCV does on the calling thread while this lives.
struct Witness {
    Witness();
    ~Witness();
    Witness(const Witness &) = delete;
    Witness &operator=(const Witness &) = delete;

    static Witness &current();

    // Fails the call if the driver refused a kernel. Declines it unless a kernel was launched, and nothing came to the
    // host that should not have.
    void testify() const;

    std::set<const void *> operands, shared; // buffers that must stay on the device, unless they are shared
    std::set<const void *> used;             // buffers that were given to a kernel, or copied into
    std::string last_kernel;                 // empty until one has been launched
    bool fell_back = false;
    std::string mishap; // the first kernel that the driver did not build or launch
};

#endif

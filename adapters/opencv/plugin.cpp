#include "plugin.hpp"

#include <cstdio>
#include <new>

namespace {

cvp_status failure(cvp_code code, const std::string &message) {
    cvp_status status = {code, ""};
    std::snprintf(status.message, sizeof status.message, "%s", message.c_str());
    return status;
}

// A launch that CUDA turns down leaves the device sound, so it counts as OpenCV refusing the call.
cvp_code code_of(const cv::Exception &error) {
    if (error.code == cv::Error::StsNoMem || error.err == "out of memory")
        return CVP_OUT_OF_MEMORY;
    if (error.code == cv::Error::OpenCLApiCallError)
        return error.err.find("ALLOCATION_FAILURE") == std::string::npos ? CVP_DEVICE_ERROR : CVP_OUT_OF_MEMORY;
    const bool turned_down = error.err == "invalid argument" || error.err == "invalid configuration argument";
    return error.code == cv::Error::GpuApiCallError && !turned_down ? CVP_DEVICE_ERROR : CVP_BAD_ARGUMENT;
}

} // namespace

cvp_status status_of(const std::function<void()> &action) {
    try {
        action();
        return {CVP_OK, ""};
    } catch (const Refusal &refusal) {
        return failure(refusal.code, refusal.what());
    } catch (const cv::Exception &error) {
        return failure(code_of(error), "OpenCV's " + error.func + ": " + error.err);
    } catch (const std::bad_alloc &) {
        return failure(CVP_OUT_OF_MEMORY, "OpenCV ran out of host memory");
    } catch (const std::exception &error) {
        return failure(CVP_BAD_ARGUMENT, std::string("OpenCV threw: ") + error.what());
    }
}

cvp_status status_of_call([[maybe_unused]] const cvp_call *call, [[maybe_unused]] const void *args,
                          [[maybe_unused]] cvp_memory memory, const std::function<void()> &action) {
#ifndef WITHOUT_VALIDATION
    const cvp_status validity = cvp_validate(call->routine, args, memory);
    if (validity.code != CVP_OK)
        return validity;
#endif
    return status_of(action);
}

cvp_backend backend_table(const char *name, cvp_memory memory, const Routines &routines) {
    static const std::string version = cv::getVersionString();
    cvp_backend table = {};
    table.size = sizeof table;
    table.routine_size = sizeof(cvp_backend_routine);
    table.name = name;
    table.version = version.c_str();
    table.memory = memory;
    table.routine_count = static_cast<int32_t>(routines.size());
    table.routines = routines.data();
    return table;
}

Routines joined(std::initializer_list<Routines> families) {
    Routines all;
    for (const Routines &family : families)
        all.insert(all.end(), family.begin(), family.end());
    return all;
}

int opencv_type(const cvp_mat &view) {
    // By cvp_type. OpenCV's integral wraps in s32, which has the bits of u32.
    static const int depths[] = {-1, CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_32F, CV_64F, CV_16F, -1, CV_32S};
    decline_if(depths[view.type] < 0, "OpenCV has no such depth");
    return CV_MAKETYPE(depths[view.type], view.channels);
}

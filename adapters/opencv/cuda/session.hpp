// The state of one caller, and the rows of the plug-in `opencv-cuda`. A family's file has a function for each routine.
#ifndef ADAPTERS_OPENCV_CUDA_SESSION_HPP
#define ADAPTERS_OPENCV_CUDA_SESSION_HPP

#include <opencv2/core/cuda.hpp>
#include <opencv2/core/cuda_stream_accessor.hpp>

#include "../plugin.hpp"

using cv::cuda::GpuMat;

// What a routine works with. While one exists, this thread's new GpuMats come from the state's cache, so that a
// repeated call neither allocates nor frees.
struct Session {
    explicit Session(const cvp_call *call);
    ~Session();
    Session(const Session &) = delete;
    Session &operator=(const Session &) = delete;

    cudaStream_t handle;
    cv::cuda::Stream stream;
    std::string variant; // empty if the choice is the adapter's
};

cvp_status open_state(const cvp_call *call, void **state);
void close_state(void *state);

void check_cuda(cudaError_t error);

template <typename Args, void (*action)(const Args &, Session &)>
cvp_status in_session(const cvp_call *call, const void *args) {
    return status_of_call(call, args, CVP_DEVICE, [call, args] {
        Session session(call);
        action(*static_cast<const Args *>(args), session);
    });
}

enum class Waits : bool { no, yes };

template <typename Args, void (*run)(const Args &, Session &)>
cvp_backend_routine routine(const char *name, Waits waits = Waits::no) {
    cvp_backend_routine row = {};
    row.name = name;
    row.args_size = sizeof(Args);
    row.synchronises = waits == Waits::yes;
    row.run = in_session<Args, run>;
    return row;
}

inline GpuMat gpu_mat(const cvp_mat &view) {
    return is_empty(view) ? GpuMat() : wrapped<GpuMat>(view, opencv_type(view));
}

// OpenCV launches a block for each `block_rows` rows, and throws if that grid is empty or too tall.
inline void decline_unless_launchable(const cvp_mat &view, int64_t block_rows) {
    decline_if(is_empty(view), "OpenCV's kernels take no empty matrix");
    decline_if(view.rows > 65535 * block_rows, "too many rows for OpenCV's grid");
}

inline bool is_aligned(const GpuMat &matrix, size_t start_bytes, size_t step_bytes) {
    return reinterpret_cast<uintptr_t>(matrix.data) % start_bytes == 0 && matrix.step % step_bytes == 0;
}

// For kernels that move a pixel as one of CUDA's vector types. They do not check, and would fault.
inline void decline_misaligned_pixels(const GpuMat &matrix) {
    const size_t bytes = matrix.channels() == 3 ? matrix.elemSize1() : std::min<size_t>(matrix.elemSize(), 16);
    decline_if(!is_aligned(matrix, bytes, bytes), "OpenCV would fault on pixels that are not aligned as vectors");
}

Routines match_routines();
Routines matrix_routines();
Routines reduce_routines();
Routines surf_routines();

#endif

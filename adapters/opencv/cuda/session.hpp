// The state of one caller, and the rows of the plug-in `opencv-cuda`. A family's file has a function for each routine.
#ifndef ADAPTERS_OPENCV_CUDA_SESSION_HPP
#define ADAPTERS_OPENCV_CUDA_SESSION_HPP

#include <any>

#include <opencv2/core/cuda.hpp>
#include <opencv2/core/cuda_stream_accessor.hpp>

#include "plugin.hpp"

using cv::cuda::GpuMat;

// What a routine works with. While one exists, this thread's new GpuMats come from the state's cache, so that a
// repeated call neither allocates nor frees.
struct Session {
    explicit Session(const cvp_call *call);
    ~Session();
    Session(const Session &) = delete;
    Session &operator=(const Session &) = delete;

    template <typename Object>
    const Object &prepared_as() const {
        decline_if(!prepared.has_value(), "these arguments were not prepared");
        return std::any_cast<const Object &>(prepared);
    }

    cudaStream_t handle;
    cv::cuda::Stream stream;
    std::string variant; // empty if the choice is the adapter's
    std::any &prepared;  // what the state's last `prepare` made, unless it declined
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

template <typename Args, auto create>
void keep_prepared(const Args &args, Session &session) {
    session.prepared.reset();
    session.prepared = create(args, session);
}

// A row whose `run` uses the object that `create` returns.
template <typename Args, auto create, void (*run)(const Args &, Session &)>
cvp_backend_routine prepared_routine(const char *name, Waits waits = Waits::no) {
    cvp_backend_routine row = routine<Args, run>(name, waits);
    row.prepare = in_session<Args, keep_prepared<Args, create>>;
    return row;
}

inline GpuMat gpu_mat(const cvp_mat &view) {
    return is_empty(view) ? GpuMat() : wrapped<GpuMat>(view, opencv_type(view));
}

// Waits for the stream, so it belongs in `prepare`, and is only for settings such as taps.
inline cv::Mat downloaded(const cvp_mat &view, Session &session) {
    cv::Mat copy;
    gpu_mat(view).download(copy, session.stream);
    session.stream.waitForCompletion();
    return copy;
}

constexpr int64_t TRANSFORM_BLOCK_ROWS = 8;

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

inline void decline_unless_integrable(const GpuMat &src) {
    const bool by_vectors = src.cols % 64 == 0 && is_aligned(src, 32, 1); // all that OpenCV's fast path asks
    decline_if(by_vectors && src.step % 16 != 0, "OpenCV's integral would fault on this pitch");
    decline_if(by_vectors && src.cols > 16384, "too many columns for a block of OpenCV's integral");
}

// NPP's kernels are not published, so they get only what is safe for any kernel with int offsets and OpenCV's grid.
inline void decline_beyond_npp(const cvp_mat &view) {
    decline_unless_launchable(view, TRANSFORM_BLOCK_ROWS);
    decline_if(view.pitch > INT_MAX / view.rows, "too many bytes for NPP's ints");
}

// For a function that OpenCV hands on to NPP.
inline GpuMat npp_image(const cvp_mat &view) {
    decline_beyond_npp(view);
    GpuMat image = gpu_mat(view);
    decline_misaligned_pixels(image);
    return image;
}

Routines arithmetic_routines();
Routines filter_routines();
Routines geometry_routines();
Routines histogram_routines();
Routines match_routines();
Routines matrix_routines();
Routines reduce_routines();
Routines remap_routines();
Routines frame_routines();
Routines surf_routines();
Routines template_routines();

#endif

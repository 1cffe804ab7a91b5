// A whole plug-in: convert_fp16 from f32 to f16, with two block sizes as its variants.
#include <cstdio>
#include <cstring>

#include <cuda_fp16.h>
#include <cvparity/backend.h>
#include <cvparity/matrix.h>

static __global__ void to_half(cvp_mat src, cvp_mat dst) {
    const int64_t x = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    for (int64_t y = blockIdx.y; y < src.rows && x < src.cols * src.channels; y += gridDim.y) {
        const auto *from = reinterpret_cast<const float *>(static_cast<const char *>(src.data) + y * src.pitch);
        reinterpret_cast<__half *>(static_cast<char *>(dst.data) + y * dst.pitch)[x] = __float2half_rn(from[x]);
    }
}

static bool is_image(const cvp_mat &m, cvp_type type, int64_t size) {
    return m.type == type && m.memory == CVP_DEVICE && m.data && m.channels >= 1 && m.channels <= 4 && m.rows > 0 &&
           m.rows <= INT32_MAX && m.cols > 0 && m.cols <= INT32_MAX && m.pitch >= m.cols * m.channels * size &&
           m.pitch <= INT32_MAX && m.pitch % size == 0 && reinterpret_cast<uintptr_t>(m.data) % size == 0;
}

static bool ends_before(const cvp_mat &a, int64_t size, const cvp_mat &b) {
    const int64_t span = (a.rows - 1) * a.pitch + a.cols * a.channels * size;
    return reinterpret_cast<uintptr_t>(a.data) + span <= reinterpret_cast<uintptr_t>(b.data);
}

// The suite also makes wrong calls. Accepting only what the kernel handles turns those away too.
static bool supports(const cvp_call *, const void *args) {
    const auto *a = static_cast<const cvp_convert_fp16_args *>(args);
    return a && a->size == sizeof *a && is_image(a->src, CVP_F32, 4) && is_image(a->dst, CVP_F16, 2) &&
           a->dst.rows == a->src.rows && a->dst.cols == a->src.cols && a->dst.channels == a->src.channels &&
           (ends_before(a->src, 4, a->dst) || ends_before(a->dst, 2, a->src));
}

static const char *variant(int32_t index) {
    return index == 0 ? "block128" : index == 1 ? "block512" : nullptr;
}

// Only enqueues, and only on the stream that it is given.
static cvp_status run(const cvp_call *call, const void *args) {
    if (!supports(call, args))
        return {CVP_UNSUPPORTED, "src and dst must be f32 and f16 images of one size, apart from each other"};
    const auto *a = static_cast<const cvp_convert_fp16_args *>(args);
    const uint32_t threads = call->variant && strcmp(call->variant, "block512") == 0 ? 512 : 128;
    const dim3 grid((a->src.cols * a->src.channels + threads - 1) / threads, a->src.rows < 1024 ? a->src.rows : 1024);
    cudaSetDevice(call->device);
    to_half<<<grid, threads, 0, static_cast<cudaStream_t>(call->stream)>>>(a->src, a->dst);

    const cudaError_t error = cudaGetLastError();
    cvp_status status = {error == cudaSuccess ? CVP_OK : CVP_DEVICE_ERROR, ""};
    if (error != cudaSuccess)
        snprintf(status.message, sizeof status.message, "launching to_half: %s", cudaGetErrorString(error));
    return status;
}

const cvp_backend *cvp_backend_entry() {
    static const cvp_backend_routine routine = {.name = "convert_fp16",
                                                .args_size = sizeof(cvp_convert_fp16_args),
                                                .variant = variant,
                                                .supports = supports,
                                                .run = run};
    static const cvp_backend backend = {.size = sizeof backend,
                                        .routine_size = sizeof routine,
                                        .name = "example",
                                        .version = "1.0",
                                        .memory = CVP_DEVICE,
                                        .routine_count = 1,
                                        .routines = &routine};
    return &backend;
}

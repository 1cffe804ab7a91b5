/* Scores summed term by term in f64. The coefficients are taken about a pixel of the window itself, so brightness
 * cancels before anything is rounded, and a flat window gives exact zeros. */
#include "gpu/template/scores.cuh"

using namespace cvp::scores;

namespace {

constexpr int32_t ROWS = 8, DIRECT_WARPS = 4, DOUBTFUL_THREADS = 256, DOUBTFUL_BLOCKS_PER_SM = 8;

struct window_sums {
    double terms = 0, energy = 0;
    double anchor = 0, offsets = 0; /* of the channel at hand */

    __device__ void add(cvp_template_method method, double pixel, double weight) {
        const double value = is_centred(method) ? pixel - anchor : pixel;
        terms = is_difference(method) ? fma(value - weight, value - weight, terms) : fma(value, weight, terms);
        if (is_normed(method))
            energy = fma(value, value, energy);
        if (method == CVP_TEMPLATE_CCOEFF_NORMED)
            offsets += value;
    }

    __device__ void end_channel(cvp_template_method method, double per_pixel) {
        if (method == CVP_TEMPLATE_CCOEFF_NORMED)
            energy -= offsets * offsets * per_pixel;
        offsets = 0;
    }
};

template <typename Value>
__global__ void __launch_bounds__(CVP_WEIGH_THREADS) weigh_template(const cvp_direct_job job) {
    const cvp_mat &templ = job.call.templ;
    const int32_t cols = int32_t(templ.cols), pixels = int32_t(templ.rows) * cols;
    const bool centred = is_centred(job.call.method), shifted = centred || job.call.method == CVP_TEMPLATE_SQDIFF;
    double reach = 0, energy = 0;
    for (int32_t channel = 0; channel < templ.channels; channel++) {
        const auto pixel = [&](int32_t i) { return double(__ldg(address<Value>(templ, i / cols, i % cols, channel))); };
        const double origin = shifted ? finite_or_zero(pixel(0)) : 0;
        double mean = 0;
        if (centred) {
#pragma unroll 4
            for (int32_t i = threadIdx.x; i < pixels; i += blockDim.x)
                mean += pixel(i) - origin;
            mean = block_sum(mean) / pixels;
        }
#pragma unroll 4
        for (int32_t i = threadIdx.x; i < pixels; i += blockDim.x) {
            const double value = pixel(i), offset = value - origin, deviation = offset - mean;
            job.weights[channel * pixels + i] = centred ? deviation : value;
            reach = fma(offset, offset, reach);
            energy = fma(deviation, deviation, energy);
        }
        if (threadIdx.x == 0)
            job.summary->origin[channel] = origin;
    }
    reach = block_sum(reach);
    energy = block_sum(energy);
    if (threadIdx.x == 0) {
        job.summary->reach = reach;
        job.summary->energy = energy;
        job.summary->doubtful_count = 0;
    }
}

/* Reads down a column, and stays on the image's last row once it is there. */
template <typename Value>
struct column_reader {
    const char *at;
    int64_t pitch;
    int32_t rows_below;

    __device__ double next() {
        const double value = __ldg(reinterpret_cast<const Value *>(at));
        if (rows_below-- > 0)
            at += pitch;
        return value;
    }
};

/* One column of the template, for ROWS windows above each other. Each pixel is read once and serves them all. */
template <cvp_template_method Method, typename Value>
__device__ void add_column(column_reader<Value> pixels, const double *weight, int32_t rows, int32_t cols,
                           window_sums (&sums)[ROWS]) {
    double ring[ROWS];
#pragma unroll
    for (int32_t i = 0; i < ROWS - 1; i++)
        ring[i] = pixels.next();
#pragma unroll 1
    for (int32_t first = 0; first < rows; first += ROWS) {
#pragma unroll
        for (int32_t i = 0; i < ROWS; i++) {
            if (first + i >= rows)
                return;
            ring[(i + ROWS - 1) % ROWS] = pixels.next();
            const double w = __ldg(weight);
            weight += cols;
#pragma unroll
            for (int32_t j = 0; j < ROWS; j++)
                sums[j].add(Method, ring[(i + j) % ROWS], w);
        }
    }
}

template <cvp_template_method Method, typename Value>
__global__ void __launch_bounds__(DIRECT_WARPS *WARP)
    direct_scores(const cvp_direct_job job, uint32_t blocks_across, double per_pixel) {
    const cvp_mat &src = job.call.src, &dst = job.call.dst;
    const int64_t x = int64_t(blockIdx.x % blocks_across) * WARP + threadIdx.x % WARP;
    const int64_t y = (int64_t(blockIdx.x / blocks_across) * DIRECT_WARPS + threadIdx.x / WARP) * ROWS;
    if (x >= dst.cols || y >= dst.rows)
        return;
    const int32_t rows = int32_t(job.call.templ.rows), cols = int32_t(job.call.templ.cols);
    const int32_t rows_below = int32_t(min(src.rows - 1 - y, int64_t(INT32_MAX)));
    window_sums sums[ROWS];
    for (int32_t channel = 0; channel < src.channels; channel++) {
        column_reader<Value> column{reinterpret_cast<const char *>(address<Value>(src, y, x, channel)), src.pitch,
                                    rows_below};
        if (is_centred(Method)) {
            column_reader<Value> corners = column;
#pragma unroll
            for (window_sums &window : sums)
                window.anchor = corners.next();
        }
#pragma unroll 1
        for (int32_t col = 0; col < cols; col++, column.at += src.channels * sizeof(Value))
            add_column<Method>(column, job.weights + channel * rows * cols + col, rows, cols, sums);
#pragma unroll
        for (window_sums &window : sums)
            window.end_channel(Method, per_pixel);
    }
    const double templ = job.summary->energy;
#pragma unroll
    for (int32_t j = 0; j < ROWS; j++)
        if (y + j < dst.rows)
            *address<float>(dst, y + j, x) = score(Method, sums[j].terms, sums[j].energy, templ);
}

/* A block per window, so the list's order does not matter. */
__global__ void __launch_bounds__(DOUBTFUL_THREADS) doubtful_scores(const cvp_direct_job job, const int64_t *doubtful) {
    const cvp_mat &src = job.call.src, &dst = job.call.dst;
    const cvp_template_method method = job.call.method;
    const int32_t cols = int32_t(job.call.templ.cols), pixels = int32_t(job.call.templ.rows) * cols;
    for (uint64_t item = blockIdx.x; item < job.summary->doubtful_count; item += gridDim.x) {
        const int64_t y = doubtful[item] / dst.cols, x = doubtful[item] % dst.cols;
        double terms = 0, energy = 0;
        for (int32_t channel = 0; channel < src.channels; channel++) {
            window_sums sums;
            sums.anchor = *address<float>(src, y, x, channel);
#pragma unroll 4
            for (int32_t i = threadIdx.x; i < pixels; i += DOUBTFUL_THREADS)
                sums.add(method, *address<float>(src, y + i / cols, x + i % cols, channel),
                         job.weights[channel * pixels + i]);
            terms += block_sum(sums.terms);
            if (is_normed(method)) {
                sums.energy = block_sum(sums.energy);
                sums.offsets = block_sum(sums.offsets);
                sums.end_channel(method, 1.0 / pixels);
                energy += sums.energy;
            }
        }
        if (threadIdx.x == 0)
            *address<float>(dst, y, x) = score(method, terms, energy, job.summary->energy);
    }
}

template <typename Value>
auto direct_kernel(cvp_template_method method) {
    constexpr decltype(&direct_scores<CVP_TEMPLATE_SQDIFF, Value>) kernels[] = {
        direct_scores<CVP_TEMPLATE_SQDIFF, Value>, direct_scores<CVP_TEMPLATE_SQDIFF_NORMED, Value>,
        direct_scores<CVP_TEMPLATE_CCORR, Value>,  direct_scores<CVP_TEMPLATE_CCORR_NORMED, Value>,
        direct_scores<CVP_TEMPLATE_CCOEFF, Value>, direct_scores<CVP_TEMPLATE_CCOEFF_NORMED, Value>};
    return kernels[method - CVP_TEMPLATE_SQDIFF];
}

} // namespace

void cvp_launch_weigh_template(cudaStream_t stream, const cvp_direct_job *job) {
    const cvp_mat &templ = job->call.templ;
    const auto kernel = templ.type == CVP_U8 ? weigh_template<uint8_t> : weigh_template<float>;
    const uint32_t threads = uint32_t(cvp_min(cvp_round_up(templ.rows * templ.cols, WARP), CVP_WEIGH_THREADS));
    kernel<<<1, threads, 0, stream>>>(*job);
}

void cvp_launch_direct_scores(cudaStream_t stream, const cvp_direct_job *job) {
    const cvp_match_template_args &call = job->call;
    const auto kernel =
        call.src.type == CVP_U8 ? direct_kernel<uint8_t>(call.method) : direct_kernel<float>(call.method);
    const uint32_t across = uint32_t(cvp_ceil_div(call.dst.cols, WARP));
    const uint32_t blocks = uint32_t(across * cvp_ceil_div(call.dst.rows, DIRECT_WARPS * ROWS));
    const double per_pixel = 1.0 / double(call.templ.rows * call.templ.cols);
    kernel<<<blocks, DIRECT_WARPS * WARP, 0, stream>>>(*job, across, per_pixel);
}

void cvp_launch_doubtful_scores(cudaStream_t stream, const cvp_fourier_job *job, int32_t multiprocessors) {
    const uint32_t blocks = uint32_t(multiprocessors * DOUBTFUL_BLOCKS_PER_SM);
    doubtful_scores<<<blocks, DOUBTFUL_THREADS, 0, stream>>>(job->direct, job->doubtful);
}

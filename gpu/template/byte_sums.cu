/* Before and after the u8 correlation: operands in the matrix unit's layout, and scores from exact running sums. */
#include "gpu/template/scores.cuh"

using namespace cvp::scores;

namespace {

constexpr int32_t THREADS = 256, RUN_COLS = 8 * WARP;

/* Four pixels of one channel, with zeros outside the view. */
__device__ uint32_t gather_word(const cvp_mat &mat, int64_t row, int64_t col, int32_t channel) {
    uint32_t word = 0;
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        if (row < mat.rows && col + i >= 0 && col + i < mat.cols)
            word |= uint32_t(__ldg(address<uint8_t>(mat, row, col + i, channel))) << 8 * i;
    return word;
}

__device__ void summarise_template(const cvp_byte_job &job) {
    const cvp_mat &templ = job.call.templ;
    uint64_t squares = 0;
    for (int32_t channel = 0; channel < templ.channels; channel++) {
        uint32_t sum = 0;
        for (int32_t row = threadIdx.x / WARP; row < templ.rows; row += THREADS / WARP)
#pragma unroll 2
            for (int32_t col = threadIdx.x % WARP * 4; col < templ.cols; col += WARP * 4) {
                const uint32_t word = gather_word(templ, row, col, channel);
                sum = __dp4a(word, 0x01010101U, sum);
                squares += __dp4a(word, word, 0U);
            }
        const double total = block_sum(sum);
        if (threadIdx.x == 0)
            job.summary->sum[channel] = int64_t(total);
    }
    const double total = block_sum(double(squares));
    if (threadIdx.x == 0)
        job.summary->squares = int64_t(total);
}

__device__ void spread_template(const cvp_byte_job &job, int32_t index) {
    const int32_t line = index / job.word_pitch, channel = line / job.word_rows;
    if (channel < job.call.templ.channels)
        job.words[index] =
            gather_word(job.call.templ, line % job.word_rows, index % job.word_pitch - CVP_SHIFTS, channel);
}

__device__ void split_channels(const cvp_byte_job &job, int64_t index) {
    const int64_t row = index / (job.plane_pitch / 8), col = index * 8 - row * job.plane_pitch;
    if (row >= job.plane_rows)
        return;
    for (int32_t channel = 0; channel < job.call.src.channels; channel++)
        *reinterpret_cast<uint2 *>(job.planes + (channel * job.plane_rows + row) * job.plane_pitch + col) = {
            gather_word(job.call.src, row, col, channel), gather_word(job.call.src, row, col + 4, channel)};
}

/* A thread slides a window down `run` rows of one value. */
__device__ void sum_columns(const cvp_byte_job &job, int64_t index, int32_t run) {
    constexpr int32_t BATCH = 8;
    const cvp_mat &src = job.call.src;
    const int64_t values = src.cols * src.channels, y = index / values * run, value = index % values;
    if (y >= job.call.dst.rows)
        return;
    const int32_t height = int32_t(job.call.templ.rows), count = int32_t(min(job.call.dst.rows - y, int64_t(run)));
    const uint8_t *top = address<uint8_t>(src, y, 0) + value;
    uint2 sums = {0, 0};
#pragma unroll 16
    for (int32_t row = 0; row < height - 1; row++) {
        const uint32_t pixel = __ldg(top + row * src.pitch);
        sums = {sums.x + pixel, sums.y + pixel * pixel};
    }
    for (int32_t first = 0; first < count; first += BATCH) {
        uint32_t entering[BATCH], leaving[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            const uint8_t *pixel = top + min(first + i, count - 1) * src.pitch;
            leaving[i] = __ldg(pixel);
            entering[i] = __ldg(pixel + (height - 1) * src.pitch);
        }
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            sums = {sums.x + entering[i], sums.y + entering[i] * entering[i]};
            if (first + i < count)
                job.columns[(y + first + i) * values + value] = sums;
            sums = {sums.x - leaving[i], sums.y - leaving[i] * leaving[i]};
        }
    }
}

/* Four independent jobs share a launch. Block 0 summarises, and these are the first blocks of the others. */
struct roles {
    uint32_t columns, words, planes;
    int32_t run;
};

__global__ void __launch_bounds__(THREADS) lay_out_bytes(const cvp_byte_job job, const roles first) {
    const auto index_from = [](uint32_t block) { return int64_t(blockIdx.x - block) * THREADS + threadIdx.x; };
    if (blockIdx.x >= first.planes)
        split_channels(job, index_from(first.planes));
    else if (blockIdx.x >= first.words)
        spread_template(job, int32_t(index_from(first.words)));
    else if (blockIdx.x >= first.columns)
        sum_columns(job, index_from(first.columns), first.run);
    else if (job.columns)
        summarise_template(job);
}

/* The window sums of 32 scores side by side. `carry` is the first one's without its last column. */
template <typename Number>
__device__ Number slide(Number &carry, Number entering, Number leaving) {
    Number change = entering - leaving;
#pragma unroll
    for (uint32_t distance = 1; distance < WARP; distance *= 2) {
        const Number before = __shfl_up_sync(ALL_LANES, change, distance);
        if (threadIdx.x % WARP >= distance)
            change += before;
    }
    const Number window = carry + change + leaving;
    carry += __shfl_sync(ALL_LANES, change, WARP - 1);
    return window;
}

/* A warp slides along RUN_COLS scores of a row. All is exact up to the last step: no product passes 2^62. */
template <bool Centred>
__global__ void __launch_bounds__(THREADS) byte_scores(const cvp_byte_job job, uint32_t runs) {
    const cvp_mat &dst = job.call.dst;
    const cvp_template_method method = job.call.method;
    const uint32_t warp = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
    const int64_t y = warp / runs, x = int64_t(warp % runs) * RUN_COLS;
    if (y >= dst.rows)
        return;
    const int32_t lane = threadIdx.x % WARP, channels = job.call.src.channels, width = int32_t(job.call.templ.cols);
    const int32_t count = int32_t(min(dst.cols - x, int64_t(RUN_COLS)));
    const int64_t pixels = job.call.templ.rows * width;
    float *scores = address<float>(dst, y, x);
    const unsigned long long *products = job.products ? job.products + y * dst.cols + x : nullptr;
    if (!job.columns) {
        for (int32_t col = lane; col < count; col += WARP)
            scores[col] = float(products[col]);
        return;
    }

    const uint2 *columns = job.columns + (y * job.call.src.cols + x) * channels;
    int64_t squares = 0, templ = job.summary->squares * (Centred ? pixels : 1);
    int32_t sums[MOST_CHANNELS] = {}, templ_sums[MOST_CHANNELS] = {};
#pragma unroll
    for (int32_t c = 0; c < MOST_CHANNELS; c++)
        if (c < channels) {
#pragma unroll 2
            for (int32_t col = lane; col < width - 1; col += WARP) {
                const uint2 column = __ldg(columns + col * channels + c);
                sums[c] += int32_t(column.x);
                squares += column.y;
            }
            if (Centred) {
                sums[c] = warp_sum(sums[c]);
                templ_sums[c] = int32_t(job.summary->sum[c]);
                templ -= int64_t(templ_sums[c]) * templ_sums[c];
            }
        }
    squares = warp_sum(squares);

    for (int32_t first = 0; first < count; first += WARP) {
        const bool active = first + lane < count;
        const int32_t col = min(first + lane, count - 1);
        const int64_t product = products ? int64_t(products[col]) : active ? int64_t(__float_as_uint(scores[col])) : 0;
        uint32_t entering_squares = 0, leaving_squares = 0;
        int64_t mean_products = 0, mean_squares = 0;
#pragma unroll
        for (int32_t c = 0; c < MOST_CHANNELS; c++)
            if (c < channels) {
                const uint2 leaving = __ldg(columns + col * channels + c);
                const uint2 entering = __ldg(columns + (col + width - 1) * channels + c);
                entering_squares += entering.y;
                leaving_squares += leaving.y;
                if (Centred) {
                    const int64_t sum = slide<int32_t>(sums[c], entering.x, leaving.x);
                    mean_products += sum * templ_sums[c];
                    mean_squares += sum * sum;
                }
            }
        const int64_t energy = slide<int64_t>(squares, entering_squares, leaving_squares);
        const int64_t window = Centred ? pixels * energy - mean_squares : energy;
        double sum = double(Centred                 ? pixels * product - mean_products
                            : is_difference(method) ? energy + templ - 2 * product
                                                    : product);
        if (Centred && !is_normed(method))
            sum /= double(pixels);
        if (active)
            scores[col] = score(method, sum, double(window), double(templ));
    }
}

} // namespace

void cvp_launch_byte_layout(cudaStream_t stream, const cvp_byte_job *job) {
    const cvp_match_template_args &call = job->call;
    const auto blocks_for = [](int64_t threads) { return uint32_t(cvp_ceil_div(threads, THREADS)); };
    roles first = {1, 1, 0, call.templ.rows > 64 ? 64 : 16};
    if (job->columns)
        first.words += blocks_for(cvp_ceil_div(call.dst.rows, first.run) * call.src.cols * call.src.channels);
    first.planes = first.words + blocks_for(int64_t(call.src.channels) * job->word_rows * job->word_pitch);
    const uint32_t blocks = first.planes + blocks_for(job->plane_rows * job->plane_pitch / 8);
    lay_out_bytes<<<blocks, THREADS, 0, stream>>>(*job, first);
}

void cvp_launch_byte_scores(cudaStream_t stream, const cvp_byte_job *job) {
    const auto kernel = is_centred(job->call.method) ? byte_scores<true> : byte_scores<false>;
    const uint32_t runs = uint32_t(cvp_ceil_div(job->call.dst.cols, RUN_COLS));
    const uint32_t blocks = uint32_t(cvp_ceil_div(job->call.dst.rows * runs, THREADS / WARP));
    kernel<<<blocks, THREADS, 0, stream>>>(*job, runs);
}

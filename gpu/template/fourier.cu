/* The f32 correlation by transforms in f64. A transform's error depends on the whole tile, so each score is kept only
 * if a bound on that error proves it accurate. The others are listed as doubtful, to be summed term by term. */
#include "gpu/runtime/shared_limit.cuh"
#include "gpu/template/butterflies.cuh"
#include "gpu/template/scores.cuh"

using namespace cvp::fourier;
using namespace cvp::scores;

namespace {

constexpr int32_t SHARED_BYTES = POINTS * sizeof(double2);
constexpr double ROUNDOFF = 0x1p-53, PLAIN_TOLERANCE = 0x1p-27, NORMED_TOLERANCE = 0x1p-16;

__global__ void __launch_bounds__(THREADS) make_twiddles(double2 *twiddles) {
    const int32_t k = blockIdx.x * THREADS + threadIdx.x;
    double sine, cosine;
    sincospi(k * (2.0 / POINTS), &sine, &cosine);
    twiddles[k] = {cosine, -sine};
}

/* A block takes one part of a plane: some whole rows, or some whole columns. */
struct plane_part {
    int32_t part_bits, plane_bits, part;
    int64_t plane;

    __device__ explicit plane_part(const cvp_fourier_job &job)
        : part_bits(job.row_bits + job.col_bits - CVP_FOURIER_BITS), plane_bits(job.row_bits + job.col_bits),
          part(blockIdx.x & ((1 << part_bits) - 1)), plane(blockIdx.x >> part_bits) {}
};

/* Point i of a part of columns: where it is in its plane, and in the block. */
struct column_point {
    int32_t in_plane, in_block;

    __device__ column_point(const cvp_fourier_job &job, int32_t part, int32_t i) {
        const int32_t width_bits = CVP_FOURIER_BITS - job.row_bits;
        const int32_t row = i >> width_bits, col = i & ((1 << width_bits) - 1);
        in_plane = (row << job.col_bits) + (part << width_bits) + col;
        in_block = (col << job.row_bits) + row;
    }
};

/* A tile's first pixel. The missing partner of an odd last tile lies below the image. */
struct corner {
    int64_t y, x;

    __device__ corner(const cvp_fourier_job &job, int64_t tile)
        : y(tile < job.tiles ? uint32_t(tile) / uint32_t(job.tiles_across) * int64_t(job.step_rows)
                             : job.direct.call.src.rows),
          x(uint32_t(tile) % uint32_t(job.tiles_across) * int64_t(job.step_cols)) {}
};

/* Pixels less a constant that leaves the score as it is, and makes them small. What is not finite reads as 0. */
struct tile_reader {
    const cvp_mat &src;
    corner first;
    int32_t channel;
    double origin;

    __device__ tile_reader(const cvp_fourier_job &job, int64_t tile, int32_t tile_channel)
        : src(job.direct.call.src), first(job, tile), channel(tile_channel), origin(0) {
        origin = is_centred(job.direct.call.method) ? at(0, 0) : job.direct.summary->origin[channel];
    }

    __device__ double at(int32_t row, int32_t col) const {
        const bool inside = first.y + row < src.rows && first.x + col < src.cols;
        const double pixel = inside ? *address<float>(src, first.y + row, first.x + col, channel) : NAN;
        return finite_or_zero(pixel - origin);
    }
};

__device__ double weight_at(const cvp_direct_job &job, int32_t channel, int32_t row, int32_t col) {
    const cvp_mat &templ = job.call.templ;
    if (row >= templ.rows || col >= templ.cols)
        return 0;
    const double weight = job.weights[(channel * templ.rows + row) * templ.cols + col];
    return is_centred(job.call.method) ? weight : weight - job.summary->origin[channel];
}

/* block_sum would need shared memory beyond the 64 KB of the oldest cards, so this borrows the points'. */
__device__ double sum_through_points(double value) {
    value = warp_sum(value);
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        point(threadIdx.x / WARP).x = value;
    __syncthreads();
    value = warp_sum(threadIdx.x % WARP < THREADS / WARP ? point(threadIdx.x % WARP).x : 0.0);
    __syncthreads();
    return value;
}

__global__ void __launch_bounds__(THREADS, 2) transform_rows(const cvp_fourier_job job) {
    const plane_part at(job);
    const uint32_t channels = job.direct.call.src.channels;
    const int64_t pair = uint32_t(at.plane) / channels;
    const int32_t channel = uint32_t(at.plane) % channels;
    const tile_reader real(job, 2 * pair, channel), imaginary(job, 2 * pair + 1, channel);
    double squares = 0;
#pragma unroll 4
    for (int32_t i = threadIdx.x; i < POINTS; i += THREADS) {
        const int32_t index = at.part * POINTS + i, row = index >> job.col_bits,
                      col = index & ((1 << job.col_bits) - 1);
        const double2 value = pair < job.pairs ? double2{real.at(row, col), imaginary.at(row, col)}
                                               : double2{weight_at(job.direct, channel, row, col), 0};
        squares += value.x * value.x + value.y * value.y;
        point(i) = value;
    }
    forward(job.twiddles, job.col_bits);
    for (int32_t i = threadIdx.x; i < POINTS; i += THREADS)
        job.planes[int64_t(blockIdx.x) * POINTS + i] = point(i);
    squares = sum_through_points(squares);
    if (threadIdx.x == 0)
        job.norms[blockIdx.x] = squares;
}

__device__ void transform_columns(const cvp_fourier_job &job, const double2 *plane, int32_t part) {
#pragma unroll
    for (int32_t i = 0; i < POINTS; i += THREADS) {
        const column_point p(job, part, i + threadIdx.x);
        point(p.in_block) = plane[p.in_plane];
    }
    forward(job.twiddles, job.row_bits);
}

/* Leaves the conjugate, which turns a convolution into a correlation. */
__global__ void __launch_bounds__(THREADS, 2) transform_template_columns(const cvp_fourier_job job) {
    const plane_part at(job);
    double2 *plane = job.planes + ((job.pairs * job.direct.call.src.channels + at.plane) << at.plane_bits);
    transform_columns(job, plane, at.part);
    for (int32_t i = threadIdx.x; i < POINTS; i += THREADS) {
        const column_point p(job, at.part, i);
        plane[p.in_plane] = conjugate(point(p.in_block));
    }
}

/* Multiplies a pair's spectra by the template's, sums the channels, and transforms back into its first plane. */
__global__ void __launch_bounds__(THREADS, 2) correlate_columns(const cvp_fourier_job job) {
    const plane_part at(job);
    const int32_t channels = job.direct.call.src.channels;
    double2 *first = job.planes + ((at.plane * channels) << at.plane_bits);
    for (int32_t channel = 0; channel < channels; channel++) {
        transform_columns(job, first + (int64_t(channel) << at.plane_bits), at.part);
        const double2 *templ = job.planes + ((job.pairs * channels + channel) << at.plane_bits);
        /* A thread meets the same points here as when it loads and stores, so this needs no barrier. */
#pragma unroll 4
        for (int32_t i = 0; i < POINTS; i += THREADS) {
            const column_point p(job, at.part, i + threadIdx.x);
            double2 sum = times(point(p.in_block), templ[p.in_plane]);
            if (channel > 0)
                sum = {sum.x + first[p.in_plane].x, sum.y + first[p.in_plane].y};
            if (channel + 1 < channels)
                first[p.in_plane] = sum;
            else
                point(p.in_block) = sum;
        }
    }
    inverse(job.twiddles, job.row_bits);
    for (int32_t i = threadIdx.x; i < POINTS; i += THREADS) {
        const column_point p(job, at.part, i);
        first[p.in_plane] = point(p.in_block);
    }
}

/* Bounds on the errors of a tile's correlation, and, relative to them, of the two energies. */
struct error_bounds {
    double correlation, energies;
};

__device__ error_bounds bounds_of(const cvp_fourier_job &job, const plane_part &at) {
    const cvp_mat &templ = job.direct.call.templ;
    const int32_t parts = templ.channels << at.part_bits;
    double squares = 0;
    for (int32_t i = threadIdx.x; i < parts; i += THREADS)
        squares += job.norms[at.plane * parts + i];
    const double additions = double(templ.rows * templ.cols * templ.channels / CVP_WEIGH_THREADS + 32);
    return {(19 * at.plane_bits + additions) * ROUNDOFF * sqrt(sum_through_points(squares) * job.direct.summary->reach),
            (double(templ.rows + templ.cols) + additions) * ROUNDOFF};
}

__device__ void finish(const cvp_fourier_job &job, int64_t y, int64_t x, double correlation, error_bounds bounds) {
    const cvp_mat &dst = job.direct.call.dst;
    const cvp_template_method method = job.direct.call.method;
    const int64_t index = y * dst.cols + x;
    const double templ = job.direct.summary->energy;
    double window = 0;
    for (int32_t channel = 0; channel < job.direct.call.src.channels; channel++)
        window += job.energies[channel * dst.rows * dst.cols + index];
    const bool vanishes = window == 0 || templ == 0;
    double sum = vanishes ? 0 : correlation, error = vanishes ? 0 : bounds.correlation;
    if (is_difference(method)) {
        sum = window + templ - 2 * sum;
        error = 2 * error + (is_normed(method) ? 0 : bounds.energies * (window + templ));
    }
    bool proven = is_normed(method) ? error * error <= NORMED_TOLERANCE * NORMED_TOLERANCE * window * templ
                                    : error <= PLAIN_TOLERANCE * fabs(sum);
    if (!isfinite(window + templ)) {
        /* Only the terms tell what an infinity makes of a plain sum. */
        proven = isnan(window + templ) || is_normed(method) || is_centred(method);
        sum = NAN;
    }
    if (proven)
        *address<float>(dst, y, x) = score(method, sum, window, templ);
    else
        job.doubtful[atomicAdd(&job.direct.summary->doubtful_count, 1ULL)] = index;
}

__global__ void __launch_bounds__(THREADS, 2) finish_rows(const cvp_fourier_job job) {
    const plane_part at(job);
    const cvp_mat &dst = job.direct.call.dst;
    if (at.part * POINTS >> job.col_bits >= job.step_rows)
        return;
    const error_bounds bounds = bounds_of(job, at);
    const double2 *rows = job.planes + ((at.plane * job.direct.call.src.channels) << at.plane_bits) + at.part * POINTS;
#pragma unroll
    for (int32_t i = 0; i < POINTS; i += THREADS)
        point(i + threadIdx.x) = rows[i + threadIdx.x];
    inverse(job.twiddles, job.col_bits);
    const double scale = 1.0 / (1 << at.plane_bits);
    for (int32_t half = 0; half < 2; half++) {
        const corner first(job, 2 * at.plane + half);
        for (int32_t i = threadIdx.x; i < POINTS; i += THREADS) {
            const int32_t index = at.part * POINTS + i, row = index >> job.col_bits,
                          col = index & ((1 << job.col_bits) - 1);
            if (row < job.step_rows && col < job.step_cols && first.y + row < dst.rows && first.x + col < dst.cols)
                finish(job, first.y + row, first.x + col, (half ? point(i).y : point(i).x) * scale, bounds);
        }
    }
}

} // namespace

cvp_status cvp_prepare_fourier_scores(void) {
    using kernel = void (*)(cvp_fourier_job);
    constexpr kernel kernels[] = {transform_rows, transform_template_columns, correlate_columns, finish_rows};
    for (const kernel each : kernels)
        CVP_TRY(allow_shared_bytes(each, SHARED_BYTES));
    return cvp_ok();
}

void cvp_launch_fourier_scores(cudaStream_t stream, const cvp_fourier_job *job) {
    const uint32_t parts = 1U << (job->row_bits + job->col_bits - CVP_FOURIER_BITS);
    const uint32_t channels = job->direct.call.src.channels, pairs = uint32_t(job->pairs);
    make_twiddles<<<POINTS / 2 / THREADS, THREADS, 0, stream>>>(job->twiddles);
    transform_rows<<<(pairs + 1) * channels * parts, THREADS, SHARED_BYTES, stream>>>(*job);
    transform_template_columns<<<channels * parts, THREADS, SHARED_BYTES, stream>>>(*job);
    correlate_columns<<<pairs * parts, THREADS, SHARED_BYTES, stream>>>(*job);
    finish_rows<<<pairs * parts, THREADS, SHARED_BYTES, stream>>>(*job);
}

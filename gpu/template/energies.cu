/* The energy or variance of every f32 window, at a cost that does not grow with the template.
 *
 * A running sum would carry rounding errors and NaN from one window into the next. So windows are taken in groups, as
 * many as a window is long. All of a group hold one item, its pivot; each is a sum from the pivot backwards plus one
 * from the pivot forwards, of its own items alone. Variances are taken about the pivot, so they barely cancel, and are
 * exactly 0 for a flat window. This is done down the columns, and then along the rows. */
#include "gpu/template/scores.cuh"

using namespace cvp::scores;

namespace {

constexpr int32_t THREADS = 64, BATCH = 8;

__device__ double2 plus(double2 a, double2 b) {
    return {a.x + b.x, a.y + b.y};
}

/* Calls emit(i, sum of term(i) to term(i + length - 1)) for i below `count`, which is at most `length`. Loads come in
 * batches, to overlap their latency. */
template <typename Term, typename Emit>
__device__ void sum_group(int32_t length, int32_t count, double2 *partial, int64_t stride, Term term, Emit emit) {
    double2 sum = {0, 0}, terms[BATCH], earlier[BATCH];
    for (int32_t last = length - 1; last >= 0; last -= BATCH) {
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            terms[i] = term(max(last - i, 0));
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            sum = plus(sum, terms[i]);
            if (last - i >= 0 && last - i < count)
                partial[(last - i) * stride] = sum;
        }
    }
    sum = {0, 0};
    for (int32_t first = 0; first < count; first += BATCH) {
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            const int32_t window = min(first + i, count - 1);
            terms[i] = term(window + length - 1);
            earlier[i] = partial[window * stride];
        }
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            if (first + i > 0)
                sum = plus(sum, terms[i]);
            if (first + i < count)
                emit(first + i, plus(earlier[i], sum));
        }
    }
}

__global__ void __launch_bounds__(THREADS) sum_down(const cvp_fourier_job job, int32_t channel) {
    const cvp_match_template_args &call = job.direct.call;
    const int32_t length = int32_t(call.templ.rows);
    const int64_t thread = int64_t(blockIdx.x) * THREADS + threadIdx.x, cols = call.src.cols;
    const int64_t x = thread % cols, y = thread / cols * length;
    if (y >= call.dst.rows)
        return;
    const bool centred = is_centred(call.method);
    const auto pixel = [&](int32_t i) { return double(*address<float>(call.src, y + i, x, channel)); };
    const double pivot = centred ? pixel(length - 1) : job.direct.summary->origin[channel], share = 1.0 / length;
    sum_group(
        length, int32_t(min(call.dst.rows - y, int64_t(length))), job.partial + y * cols + x, cols,
        [&](int32_t i) {
            const double offset = pixel(i) - pivot;
            return double2{offset, offset * offset};
        },
        [&](int32_t i, double2 sum) {
            job.columns[(y + i) * cols + x] =
                centred ? double2{pivot + sum.x * share, sum.y - sum.x * sum.x * share} : double2{0, sum.y};
        });
}

__global__ void __launch_bounds__(THREADS) sum_across(const cvp_fourier_job job, int32_t channel) {
    const cvp_match_template_args &call = job.direct.call;
    const int32_t length = int32_t(call.templ.cols);
    const int64_t thread = int64_t(blockIdx.x) * THREADS + threadIdx.x, rows = call.dst.rows;
    const int64_t y = thread % rows, x = thread / rows * length;
    if (x >= call.dst.cols)
        return;
    const double2 *columns = job.columns + y * call.src.cols + x;
    double *energies = job.energies + (channel * rows + y) * call.dst.cols + x;
    const double pivot = columns[length - 1].x, height = double(call.templ.rows), share = height / length;
    sum_group(
        length, int32_t(min(call.dst.cols - x, int64_t(length))), job.partial + x * rows + y, rows,
        [&](int32_t i) {
            const double2 column = columns[i];
            const double offset = column.x - pivot;
            return double2{offset, column.y + height * offset * offset};
        },
        [&](int32_t i, double2 sum) { energies[i] = sum.y - sum.x * sum.x * share; });
}

} // namespace

void cvp_launch_window_energies(cudaStream_t stream, const cvp_fourier_job *job) {
    const cvp_match_template_args &call = job->direct.call;
    const uint32_t down = uint32_t(cvp_ceil_div(cvp_ceil_div(call.dst.rows, call.templ.rows) * call.src.cols, THREADS));
    const uint32_t across =
        uint32_t(cvp_ceil_div(cvp_ceil_div(call.dst.cols, call.templ.cols) * call.dst.rows, THREADS));
    for (int32_t channel = 0; channel < call.src.channels; channel++) {
        sum_down<<<down, THREADS, 0, stream>>>(*job, channel);
        sum_across<<<across, THREADS, 0, stream>>>(*job, channel);
    }
}

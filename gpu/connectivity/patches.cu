/* connectivity_mask's kernel. A thread loads a small patch and its rim into registers, all before the first use, and
 * stores each row of bits as one vector. Beyond the image the edge is repeated, and its bits are cleared afterwards. */
#include "gpu/common/numbers.cuh"
#include "gpu/common/span.cuh"
#include "gpu/connectivity/launch.h"

namespace {

using namespace cvp;

constexpr int PATCH_ROWS = 4, TALLEST_GRID = 65535;

template <typename T, int CN>
constexpr int PATCH_COLS = CN * sizeof(T) <= 2 ? 8 : 4;

/* Holds the difference of two values of T. */
template <typename T>
using difference_of =
    std::conditional_t<sizeof(T) < 4, int32_t, std::conditional_t<std::is_integral_v<T>, int64_t, float>>;

template <typename Number>
struct interval {
    Number least, most;

    __device__ bool holds(Number difference) const {
        if constexpr (std::is_same_v<Number, float>) {
            return (difference >= least) & (difference <= most);
        } else {
            using distance = std::make_unsigned_t<Number>;
            return distance(difference - least) <= distance(most - least);
        }
    }
};

template <typename T>
struct connectivity_job {
    cvp_mat src, dst;
    interval<difference_of<T>> limits[4];
};

/* Pixels from column `first`, which is -1 or more. `last` is the place among them of the row's last, or beyond them. */
template <typename T, int CN, int PIXELS>
__device__ pack<T, PIXELS * CN> load_clamped(const uint8_t *row, int64_t first, int32_t last) {
    const T *values = reinterpret_cast<const T *>(row) + first * CN;
    pack<T, PIXELS * CN> line;
#pragma unroll
    for (int x = 0; x < PIXELS; x++)
#pragma unroll
        for (int c = 0; c < CN; c++)
            line.set(x * CN + c, values[(x == 0 ? int32_t(first < 0) : min(x, last)) * CN + c]);
    return line;
}

template <typename T, int CN, int N>
__device__ bool connects(const connectivity_job<T> &job, const pack<T, N> &own, int x, const pack<T, N> &other,
                         int other_x) {
    using number = difference_of<T>;
    bool close = true;
#pragma unroll
    for (int c = 0; c < CN; c++)
        close &= job.limits[c].holds(number(number_at(own, x * CN + c, false)) -
                                     number(number_at(other, other_x * CN + c, false)));
    return close;
}

/* The first `count` bytes, and no more than there are. */
template <int COLS>
__device__ void store_bits(uint8_t *to, const pack<uint8_t, COLS> &bits, int32_t count) {
    if (count >= COLS && reinterpret_cast<uintptr_t>(to) % COLS == 0)
        return bits.store(to);
#pragma unroll
    for (int x = 0; x < COLS; x++)
        if (x < count)
            to[x] = bits.get(x);
}

template <typename T, int CN>
__global__ void __launch_bounds__(CVP_CONNECTIVITY_MOST_THREADS) connect_patches(const connectivity_job<T> job) {
    constexpr int COLS = PATCH_COLS<T, CN>, PIXEL_BYTES = CN * sizeof(T);
    using line = span<T, (COLS + 2) * CN>;
    constexpr int MARGIN = 1 + (line::OVERHANG + CN - 1) / CN;
    const int64_t row = (int64_t(blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y) * PATCH_ROWS;
    const int64_t col = (int64_t(blockIdx.x) * blockDim.x + threadIdx.x) * COLS;
    if (row >= job.src.rows || col >= job.src.cols)
        return;
    const int32_t rows_left = int32_t(min(job.src.rows - row, int64_t(PATCH_ROWS + 1)));
    const int32_t cols_left = int32_t(min(job.src.cols - col, int64_t(COLS + MARGIN)));

    const uint8_t *starts[PATCH_ROWS + 2];
    starts[1] = static_cast<const uint8_t *>(job.src.data) + row * job.src.pitch;
    starts[0] = starts[1] - (row > 0 ? job.src.pitch : 0);
#pragma unroll
    for (int y = 1; y <= PATCH_ROWS; y++)
        starts[y + 1] = starts[y] + (y < rows_left ? job.src.pitch : 0);
    pack<T, (COLS + 2) * CN> lines[PATCH_ROWS + 2];
    if (col >= MARGIN && cols_left == COLS + MARGIN) {
        line loaded[PATCH_ROWS + 2];
#pragma unroll
        for (int y = 0; y < PATCH_ROWS + 2; y++)
            loaded[y].load(starts[y] + (col - 1) * PIXEL_BYTES);
#pragma unroll
        for (int y = 0; y < PATCH_ROWS + 2; y++)
            lines[y] = loaded[y].values();
    } else {
#pragma unroll
        for (int y = 0; y < PATCH_ROWS + 2; y++)
            lines[y] = load_clamped<T, CN, COLS + 2>(starts[y], col - 1, cols_left);
    }

    constexpr uint64_t EACH_BYTE = 0x0101010101010101;
    const uint64_t off_sides = (col == 0 ? CVP_CONNECTED_LEFT : 0) |
                               (cols_left <= COLS ? uint64_t(CVP_CONNECTED_RIGHT) << 8 * (cols_left - 1) : 0);
    uint8_t *to = static_cast<uint8_t *>(job.dst.data) + row * job.dst.pitch + col;
#pragma unroll
    for (int y = 1; y <= PATCH_ROWS; y++) {
        pack<uint8_t, COLS> bits = {};
#pragma unroll
        for (int x = 1; x <= COLS; x++) {
            uint32_t &word = bits.words[(x - 1) / 4];
            const uint32_t unit = 1u << (x - 1) % 4 * 8;
            if (connects<T, CN>(job, lines[y], x, lines[y - 1], x))
                word += unit * CVP_CONNECTED_UP;
            if (connects<T, CN>(job, lines[y], x, lines[y + 1], x))
                word += unit * CVP_CONNECTED_DOWN;
            if (connects<T, CN>(job, lines[y], x, lines[y], x - 1))
                word += unit * CVP_CONNECTED_LEFT;
            if (connects<T, CN>(job, lines[y], x, lines[y], x + 1))
                word += unit * CVP_CONNECTED_RIGHT;
        }
        const uint64_t off_edges = off_sides | (y == 1 && row == 0 ? EACH_BYTE * CVP_CONNECTED_UP : 0) |
                                   (y == rows_left ? EACH_BYTE * CVP_CONNECTED_DOWN : 0);
#pragma unroll
        for (int i = 0; i < bits.WORDS; i++)
            bits.words[i] &= ~uint32_t(off_edges >> 32 * i);
        if (y <= rows_left)
            store_bits(to + (y - 1) * job.dst.pitch, bits, cols_left);
    }
}

template <typename T, int CN>
void launch(cudaStream_t stream, const cvp_connectivity_mask_args &call, const cvp_connectivity_limits &limits,
            dim3 block) {
    connectivity_job<T> job = {call.src, call.dst, {}};
    for (int c = 0; c < CN; c++)
        job.limits[c] = {difference_of<T>(limits.least[c]), difference_of<T>(limits.most[c])};
    const int64_t across = cvp_ceil_div(call.dst.cols, block.x * PATCH_COLS<T, CN>);
    const int64_t down = cvp_ceil_div(call.dst.rows, block.y * PATCH_ROWS), layers = cvp_ceil_div(down, TALLEST_GRID);
    const dim3 grid(uint32_t(across), uint32_t(cvp_ceil_div(down, layers)), uint32_t(layers));
    connect_patches<T, CN><<<grid, block, 0, stream>>>(job);
}

template <typename T>
auto launcher_for(int32_t channels) {
    return channels == 1 ? launch<T, 1> : channels == 3 ? launch<T, 3> : launch<T, 4>;
}

} // namespace

void cvp_launch_connectivity(cudaStream_t stream, const cvp_connectivity_mask_args *call,
                             const cvp_connectivity_limits *limits, const cvp_connectivity_shape *shape) {
    const auto chosen = call->src.type == CVP_U8    ? launcher_for<uint8_t>(call->src.channels)
                        : call->src.type == CVP_U16 ? launcher_for<uint16_t>(call->src.channels)
                        : call->src.type == CVP_S32 ? launch<int32_t, 1>
                                                    : launch<float, 1>;
    chosen(stream, *call, *limits, dim3(shape->across, shape->down));
}

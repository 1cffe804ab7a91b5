// The matchers for f32 L2, by |q|^2 + |t|^2 - 2 q.t with the products from SGEMM, a batch of queries at a time.
#include <algorithm>
#include <cmath>

#include <cublas_v2.h>

#include "cvparity/match.h"
#include "methods.hpp"
#include "selection.hpp"

namespace {

constexpr int64_t MOST_PRODUCTS = int64_t{1} << 26;
// What cuBLAS asks for on Hopper. With a workspace of ours it allocates nothing, so the call can be captured.
constexpr size_t WORKSPACE_BYTES = 32 << 20;

cvp_status cublas_status(cublasStatus_t status, const char *doing) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return OK;
    return fail(status == CUBLAS_STATUS_ALLOC_FAILED ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR, doing,
                cublasGetStatusString(status));
}

// The default math mode keeps SGEMM in f32: TF32 has to be asked for.
cvp_status ready_cublas(const job &j, void *workspace) {
    if (!j.state.cublas) {
        cublasHandle_t handle = nullptr;
        TRY(cublas_status(cublasCreate(&handle), "cublasCreate"));
        j.state.cublas.reset(handle, cublasDestroy);
    }
    TRY(cublas_status(cublasSetStream(j.state.cublas.get(), j.stream), "cublasSetStream"));
    return cublas_status(cublasSetWorkspace(j.state.cublas.get(), workspace, WORKSPACE_BYTES), "cublasSetWorkspace");
}

int32_t step_of(const cvp_mat &mat) {
    return int32_t(mat.pitch / int64_t{sizeof(float)});
}

float *row_at(const cvp_mat &mat, int64_t row) {
    return static_cast<float *>(mat.data) + row * step_of(mat);
}

// To cuBLAS, which counts in columns, each descriptor and each query's products are a column.
cvp_status multiply(const job &j, const matching &m, int64_t first, int32_t batch) {
    const float minus_two = -2, zero = 0;
    return cublas_status(cublasSgemm(j.state.cublas.get(), CUBLAS_OP_T, CUBLAS_OP_N, int32_t(m.train.rows), batch,
                                     int32_t(m.query.cols), &minus_two, row_at(m.train, 0), step_of(m.train),
                                     row_at(m.query, first), step_of(m.query), &zero, m.products,
                                     int32_t(m.product_step)),
                         "cublasSgemm");
}

// Points `m` at its scratch, which follows the workspace.
cvp_status lay_out(const job &j, matching &m, int64_t batch, bool selects) {
    size_t bytes = WORKSPACE_BYTES;
    const auto place = [&bytes](int64_t count, size_t size) {
        const size_t offset = bytes;
        bytes += size_t(ceil_div(count * int64_t(size), SCRATCH_ALIGNMENT)) * SCRATCH_ALIGNMENT;
        return offset;
    };
    const int64_t held = selects ? batch : 0;
    const size_t query_norms = place(m.query.rows, sizeof(float)), train_norms = place(m.train.rows, sizeof(float)),
                 products = place(held * m.product_step, sizeof(float)),
                 lists = place(held * m.slices * m.slots, sizeof(uint64_t)),
                 counts = place(held * m.slices, sizeof(int32_t));
    uint8_t *scratch = nullptr;
    TRY(reserve(j, bytes, scratch));
    m.query_norms = reinterpret_cast<float *>(scratch + query_norms);
    m.train_norms = reinterpret_cast<float *>(scratch + train_norms);
    m.products = reinterpret_cast<float *>(scratch + products);
    m.lists = reinterpret_cast<uint64_t *>(scratch + lists);
    m.counts = reinterpret_cast<int32_t *>(scratch + counts);
    return ready_cublas(j, scratch);
}

template <typename Args>
cvp_status take_inputs(const Args &a, matching &m) {
    if (a.norm != CVP_NORM_L2 || a.query.type != CVP_F32)
        return fail(CVP_UNSUPPORTED, "SGEMM", "gives only l2 on f32");
    if (a.collection.trains || !is_empty(a.mask))
        return fail(CVP_UNSUPPORTED, "SGEMM", "takes one train matrix and no mask");
    if (is_empty(a.query) || is_empty(a.train) || a.train.rows > MOST_PRODUCTS)
        return fail(CVP_UNSUPPORTED, "SGEMM", "is given at least one query, and 1 to 2^26 train rows");
    if (std::max({a.query.pitch, a.train.pitch, is_empty(a.distance) ? 0 : a.distance.pitch}) > INT32_MAX)
        return fail(CVP_UNSUPPORTED, "SGEMM", "is given no pitch of 2^31 bytes or more");
    m.query = a.query, m.train = a.train, m.distance = a.distance;
    return OK;
}

// Without selection, the products go straight to the output and become distances there.
cvp_status run_batches(const job &j, matching &m, bool selects) {
    m.product_step = selects ? 4 * ceil_div(m.train.rows, 4) : step_of(m.distance);
    m.slices = int32_t(ceil_div(m.train.rows, SLICE_ROWS));
    const int64_t most = std::min({MOST_PRODUCTS / m.train.rows, m.query.rows, int64_t{MOST_BATCH}});
    TRY(lay_out(j, m, most, selects));
    if (j.preparing)
        return OK;
    TRY(launch_norms(j.stream, m));
    for (int64_t first = 0; first < m.query.rows; first += most) {
        const auto batch = int32_t(std::min(most, m.query.rows - first));
        if (!selects)
            m.products = row_at(m.distance, first);
        TRY(multiply(j, m, first, batch));
        TRY((selects ? launch_selection : launch_roots)(j.stream, m, first, batch));
    }
    return OK;
}

template <typename Args>
cvp_status select(const job &j, const Args &a, float largest_square, const cvp_mat &count) {
    matching m = {};
    TRY(take_inputs(a, m));
    if (a.index.cols > MOST_SLOTS)
        return fail(CVP_UNSUPPORTED, "the selection", "keeps at most 32 rows for a query");
    m.index = a.index, m.image = a.image, m.count = count;
    m.slots = int32_t(a.index.cols);
    m.largest_square = largest_square;
    return run_batches(j, m, true);
}

// The largest f32 whose f32 root is below the limit; negative if there is none.
float largest_square_below(double limit) {
    auto square = float(limit * limit);
    while (square < INFINITY && double{std::sqrt(square)} < limit)
        square = std::nextafter(square, INFINITY);
    while (square >= 0 && double{std::sqrt(square)} >= limit)
        square = std::nextafter(square, -INFINITY);
    return square;
}

} // namespace

cvp_status cublas_match(const job &j, const void *args) {
    return select(j, *static_cast<const cvp_match_args *>(args), INFINITY, {});
}

cvp_status cublas_knn(const job &j, const void *args) {
    return select(j, *static_cast<const cvp_knn_args *>(args), INFINITY, {});
}

cvp_status cublas_radius(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_radius_args *>(args);
    return select(j, a, largest_square_below(a.limit), a.count);
}

cvp_status cublas_distances(const job &j, const void *args) {
    matching m = {};
    TRY(take_inputs(*static_cast<const cvp_distances_args *>(args), m));
    return run_batches(j, m, false);
}

// The k nearest f32 rows by l2, a warp for each query, with WARPS queries a block and UNROLL elements a step.
//     cvparity check knn --backend examples/knn.cu --define WARPS=4,8 --define UNROLL=1,4
#include <cvparity/kernel.h>

#ifndef WARPS
#define WARPS 4
#endif
#ifndef UNROLL
#define UNROLL 4
#endif
constexpr int MOST_K = 8, LANES = 32, STEP = UNROLL;

// A distance above a row. Distances are not negative, so these integers order by distance and then by row.
using Key = unsigned long long;
constexpr Key NONE = ~Key{0};

__global__ void nearest(cvp_mat query, cvp_mat train, int k, cvp_mat index, cvp_mat distance) {
    const int64_t q = int64_t{blockIdx.x} * WARPS + threadIdx.y;
    if (q >= query.rows)
        return;
    Key best[MOST_K]; // of this lane's rows, in order
    for (Key &key : best)
        key = NONE;
    for (int64_t t = threadIdx.x; t < train.rows; t += LANES) {
        const float *a = CVP_ROW(float, query, q), *b = CVP_ROW(float, train, t);
        float sum = 0;
#pragma unroll STEP
        for (int i = 0; i < int(query.cols); i++)
            sum += (a[i] - b[i]) * (a[i] - b[i]);
        Key key = isnan(sum) ? NONE : Key{__float_as_uint(sqrtf(sum))} << 32 | Key(t);
        for (Key &kept : best) {
            const Key larger = max(kept, key);
            kept = min(kept, key);
            key = larger;
        }
    }
    for (int slot = 0; slot < k; slot++) { // the least of the lanes' first keys wins, and its lane moves on
        Key least = best[0];
        for (int apart = LANES / 2; apart > 0; apart /= 2)
            least = min(least, __shfl_xor_sync(~0u, least, apart));
        if (best[0] == least)
            for (int i = 0; i < MOST_K; i++)
                best[i] = i + 1 < MOST_K ? best[i + 1] : NONE;
        if (threadIdx.x == 0) {
            CVP_ROW(int32_t, index, q)[slot] = int32_t(least);
            CVP_ROW(float, distance, q)[slot] = least == NONE ? INFINITY : __uint_as_float(unsigned(least >> 32));
        }
    }
}

cvp_status cvp_kernel_knn(const cvp_call *call, const cvp_knn_args *a) {
    if (a->query.type != CVP_F32 || a->norm != CVP_NORM_L2 || a->k > MOST_K || a->mask.data || a->image.data)
        return cvp_decline("only f32 and l2, up to k=8, without masks or images");
    if (a->query.rows > 0)
        nearest<<<(a->query.rows + WARPS - 1) / WARPS, dim3(LANES, WARPS), 0, cudaStream_t(call->stream)>>>(
            a->query, a->train, int(a->k), a->index, a->distance);
    return cvp_done();
}

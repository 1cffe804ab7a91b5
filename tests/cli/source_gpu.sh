#!/usr/bin/env bash
# The CUDA example on a card, scratch memory there, and a time that the card cannot reach.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
need_backend gpu
command -v nvcc >/dev/null || exit 77
one=knn/type=f32/norm=l2/len=33/nq=70/nt=300/k=5

exits 0 check $one/fill=uniform,ties,nonfinite $one/drill=sequence,refusals,threads,late,refill \
    --backend "$examples/knn.cu" --define WARPS=1,8
has output '^24 passed'

cat >staged.cu <<'END'
int64_t cvp_scratch_copy_to(const cvp_copy_to_args *a) { return a->src.rows * a->src.cols; }
cvp_status cvp_kernel_copy_to(const cvp_call *call, const cvp_copy_to_args *a) {
    if (a->src.type != CVP_U8 || a->src.channels != 1 || a->mask.data || !a->src.rows || !a->src.cols)
        return cvp_decline("only bytes");
    const cudaStream_t stream = cudaStream_t(call->stream);
    const int64_t width = a->src.cols;
    cudaMemcpy2DAsync(call->state, width, a->src.data, a->src.pitch, width, a->src.rows, cudaMemcpyDefault, stream);
    cudaMemcpy2DAsync(a->dst.data, a->dst.pitch, call->state, width, width, a->src.rows, cudaMemcpyDefault, stream);
    return cvp_done();
}
END
copy=copy_to/type=u8/cn=1/rows=40/cols=90
exits 0 check $copy $copy/drill=sequence,threads --backend staged.cu --modes default,graph
has output '^6 passed'

sed 's/a->src.rows \* a->src.cols;/a->src.rows * a->src.cols - 1;/' staged.cu >short.cu
exits 1 check $copy --backend short.cu --shrink 0
has output 'scratch memory: byte 3599 was written'

# One pixel gives the count of a flat image, and of its other data. The pause keeps launching from deciding the time.
cat >hasty.cu <<'END'
__device__ uint64_t nanoseconds() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}
__global__ void guess(const uint8_t *src, int64_t pixels, int64_t *count) {
    for (const uint64_t start = nanoseconds(); nanoseconds() - start < 30000;)
        continue;
    *count = *src ? pixels : 0;
}
cvp_status cvp_kernel_count_non_zero(const cvp_call *call, const cvp_count_non_zero_args *a) {
    guess<<<1, 1, 0, cudaStream_t(call->stream)>>>(static_cast<const uint8_t *>(a->src.data), a->src.rows * a->src.cols,
                                                   static_cast<int64_t *>(a->count.data));
    return cvp_done();
}
END
exits 1 bench count_non_zero/type=u8/cn=1/rows=32768/cols=32768/fill=highest --backend hasty.cu
has output "the time, .* is under half the card's floor"

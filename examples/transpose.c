/* Transposes one-channel f32 matrices on the host, in tiles of HEIGHT x WIDTH.
 *     cvparity check transpose --backend examples/transpose.c --define HEIGHT=8,64 --define WIDTH=8,64 */
#include <cvparity/kernel.h>

#ifndef HEIGHT
#define HEIGHT 32
#endif
#ifndef WIDTH
#define WIDTH 32
#endif

cvp_status cvp_kernel_transpose(const cvp_call *call, const cvp_transpose_args *a) {
    (void)call;
    if (a->src.type != CVP_F32 || a->src.channels != 1)
        return cvp_decline("only f32 with one channel");
    for (int64_t top = 0; top < a->src.rows; top += HEIGHT)
        for (int64_t left = 0; left < a->src.cols; left += WIDTH)
            for (int64_t y = top; y < top + HEIGHT && y < a->src.rows; y++)
                for (int64_t x = left; x < left + WIDTH && x < a->src.cols; x++)
                    CVP_ROW(float, a->dst, x)[y] = CVP_ROW(float, a->src, y)[x];
    return cvp_done();
}

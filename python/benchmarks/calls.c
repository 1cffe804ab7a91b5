/* The C side of call_cost.py: the same calls, on the same memory. */
#include <cvparity/cvparity.h>
#include <stddef.h>

static cvp_mat square(void *data, int64_t side, cvp_type type, const cvp_gpu_context *context) {
    return cvp_mat_view(data, side, side, 1, type, context ? CVP_DEVICE : CVP_HOST);
}

cvp_gpu_context *open_context(void) {
    cvp_gpu_context *context = NULL;
    cvp_gpu_create_on_stream(0, NULL, &context);
    return context;
}

/* These return the code of their last call. A NULL context asks for the reference. */
int32_t repeat_flip(cvp_gpu_context *context, int64_t side, int64_t calls, void *src, void *dst) {
    cvp_flip_args args = CVP_FLIP_DEFAULTS;
    args.src = square(src, side, CVP_F32, context);
    args.dst = square(dst, side, CVP_F32, context);
    cvp_code code = CVP_OK;
    for (int64_t i = 0; i < calls && code == CVP_OK; i++)
        code = (context ? cvp_gpu_flip(context, &args) : cvp_ref_flip(&args)).code;
    return (int32_t)code;
}

int32_t repeat_knn(cvp_gpu_context *context, int64_t side, int64_t calls, void *query, void *train, void *index,
                   void *distance) {
    cvp_knn_args args = CVP_KNN_DEFAULTS;
    args.k = side;
    args.query = square(query, side, CVP_F32, context);
    args.train = square(train, side, CVP_F32, context);
    args.index = square(index, side, CVP_S32, context);
    args.distance = square(distance, side, CVP_F32, context);
    cvp_code code = CVP_OK;
    for (int64_t i = 0; i < calls && code == CVP_OK; i++)
        code = (context ? cvp_gpu_knn(context, &args) : cvp_ref_knn(&args)).code;
    return (int32_t)code;
}

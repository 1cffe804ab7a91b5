/* A plug-in whose knn gives right answers but first reads one element past the end of `train`. No judge can see that,
 * and memcheck must. */
#include "tests/gpu/overread.h"

#include "core/base/view.h"
#include "cvparity/cvparity.h"

static bool has_f32_train(const cvp_call *call, const void *args) {
    (void)call;
    const cvp_knn_args *knn = args;
    return knn->train.type == CVP_F32 && !cvp_is_empty(&knn->train);
}

static cvp_status overread_then_knn(const cvp_call *call, const void *args) {
    const cvp_knn_args *knn = args;
    const float *last_row = cvp_row(&knn->train, knn->train.rows - 1);
    launch_read_one_element(call->stream, last_row + knn->train.cols);
    return cvp_gpu_knn(call->state, knn);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {
        .name = "knn", .args_size = sizeof(cvp_knn_args), .supports = has_f32_train, .run = overread_then_knn};
    static cvp_backend backend;
    backend = *cvp_gpu_backend();
    backend.name = "overread";
    backend.routines = &knn;
    backend.routine_count = 1;
    return &backend;
}

/* Stands in for the user's plug-in in the manual's examples: the reference's knn. */
#include "cvparity/cvparity.h"

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "mine", "1", CVP_HOST, 1, .routines = &knn};
    return &backend;
}

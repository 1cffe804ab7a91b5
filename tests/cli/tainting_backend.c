/* A host plug-in whose knn writes nothing at length 3, and from then on in that process. */
#include "cvparity/cvparity.h"

enum { TAINTING_LENGTH = 3 };

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    static bool is_tainted;
    is_tainted |= ((const cvp_knn_args *)args)->query.cols == TAINTING_LENGTH;
    return is_tainted ? (cvp_status){CVP_OK, ""} : cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "tainting", "1", CVP_HOST, 1, .routines = &knn};
    return &backend;
}

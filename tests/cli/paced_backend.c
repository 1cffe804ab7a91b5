/* A host plug-in for sweeps: the reference's knn under several names, one of them wrong and one very slow. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

static const char *variant(int32_t index) {
    static const char *const names[] = {"plain-1", "plain-2", "wrong", "legacy", "asleep", NULL};
    return names[index];
}

static bool is(const cvp_call *call, const char *name) {
    return call->variant && strcmp(call->variant, name) == 0;
}

static cvp_status run(const cvp_call *call, const void *args) {
    /* At len=11, these switches make the default decline, or hang. */
    const bool is_marked = !call->variant && ((const cvp_knn_args *)args)->query.cols == 11;
    if (is_marked && getenv("PACED_DECLINES"))
        return (cvp_status){CVP_UNSUPPORTED, "declined"};
    if (is_marked && getenv("PACED_HANGS"))
        pause();
    if (is(call, "asleep"))
        usleep(20000);
    return is(call, "wrong") && !getenv("PACED_MENDED") ? (cvp_status){CVP_OK, ""} : cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .variant = variant, .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "paced", "1", CVP_HOST, 1, .routines = &knn};
    return &backend;
}

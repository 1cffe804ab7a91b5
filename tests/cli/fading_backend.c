/* A host plug-in whose variants give the reference's knn for thousands of calls, and then go wrong once. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/cvparity.h"

enum { FAULTY_CALL = 2001 };

static const char *variant(int32_t index) {
    static const char *const names[] = {"flips", "drifts", "idles", "overruns", "scribbles", "dies", "declines", NULL};
    return names[index];
}

static cvp_status open_counter(const cvp_call *call, void **state) {
    (void)call;
    *state = calloc(1, sizeof(int64_t));
    return (cvp_status){*state ? CVP_OK : CVP_OUT_OF_MEMORY, ""};
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    const cvp_knn_args *args = untyped;
    const char *fault = ++*(int64_t *)call->state == FAULTY_CALL && call->variant ? call->variant : "";
    if (strcmp(fault, "idles") == 0)
        return (cvp_status){CVP_OK, ""};
    if (strcmp(fault, "declines") == 0)
        return (cvp_status){CVP_UNSUPPORTED, "no more"};
    if (strcmp(fault, "dies") == 0)
        raise(SIGKILL);

    const cvp_status status = cvp_ref_knn(args);
    if (strcmp(fault, "flips") == 0)
        ((uint8_t *)args->index.data)[args->index.pitch + sizeof(int32_t)] ^= 0x10;
    if (strcmp(fault, "drifts") == 0) /* by the last bit, which is within the bound */
        *(uint32_t *)args->distance.data ^= 1;
    if (strcmp(fault, "overruns") == 0)
        ((uint8_t *)args->index.data)[-1] ^= 1;
    if (strcmp(fault, "scribbles") == 0) /* where no result depends on it */
        ((uint8_t *)args->query.data)[-1] ^= 1;
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .variant = variant, .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn,   "fading", "1", CVP_HOST, 1,
                                        &knn,           open_counter, free};
    return &backend;
}

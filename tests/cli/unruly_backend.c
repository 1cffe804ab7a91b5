/* A host plug-in whose variants each spoil the reference's knn in one way. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

static const char *variant(int32_t index) {
    static const char *const names[] = {"segv",  "exit",  "hang",  "idle",    "overrun",  "overread",   "scribble",
                                        "wrong", "tires", "flaky", "refuses", "declines", "good `<&>`", NULL};
    return names[index];
}

static bool is(const cvp_call *call, const char *name) {
    return call->variant && strcmp(call->variant, name) == 0;
}

static cvp_status open_counter(const cvp_call *call, void **state) {
    (void)call;
    *state = calloc(1, sizeof(int));
    return (cvp_status){*state ? CVP_OK : CVP_OUT_OF_MEMORY, ""};
}

static bool supports(const cvp_call *call, const void *args) {
    (void)args;
    return !is(call, "declines");
}

static char *end_of(const cvp_mat *mat) {
    return (char *)mat->data + (mat->rows - 1) * mat->pitch + mat->cols * cvp_type_size(mat->type);
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    const cvp_knn_args *args = untyped;
    int *calls = call->state;
    if (is(call, "segv"))
        raise(SIGSEGV);
    if (is(call, "exit"))
        _exit(0);
    if (is(call, "hang"))
        sleep(60);
    if (is(call, "refuses"))
        return (cvp_status){CVP_BAD_ARGUMENT, "not today"};
    if (is(call, "idle") || (is(call, "tires") && ++*calls > 3))
        return (cvp_status){CVP_OK, ""};

    const cvp_status status = cvp_ref_knn(args);
    if (is(call, "overrun"))
        *end_of(&args->index) ^= 1;
    if (is(call, "overread"))
        *calls = *(volatile unsigned char *)end_of(&args->train);
    if (is(call, "scribble"))
        *(char *)args->query.data ^= 1;
    if (is(call, "wrong"))
        *(float *)args->distance.data *= 1.001F;
    if (is(call, "flaky") && ++*calls % 2 == 0)
        *(int32_t *)args->distance.data ^= 1;
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .variant = variant, .supports = supports,
                                            .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn,   "unruly", "1", CVP_HOST, 1,
                                        &knn,           open_counter, free};
    return &backend;
}

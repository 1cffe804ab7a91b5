/* A host plug-in whose knn misbehaves at length 10, in the way that $MISHAP names: crash, hang or wrong. With $ONCE it
 * does so only if it can make that folder. At every length `lengths` is wrong, and `turns` checks that all calls come
 * from one thread. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

enum { ODD_LENGTH = 10 };

static bool is_asked_for(const char *mishap) {
    const char *asked = getenv("MISHAP");
    return asked && strcmp(asked, mishap) == 0;
}

static cvp_status run(const cvp_call *call, const void *args) {
    const char *once = getenv("ONCE");
    const bool is_now =
        ((const cvp_knn_args *)args)->query.cols == ODD_LENGTH && call->variant && (!once || mkdir(once, S_IRWXU) == 0);
    if (is_now && is_asked_for("crash"))
        raise(SIGKILL);
    while (is_now && is_asked_for("hang"))
        pause();
    const bool is_on_other_thread = is_asked_for("turns") && gettid() != getpid();
    if ((is_now && is_asked_for("wrong")) || (call->variant && is_asked_for("lengths")) || is_on_other_thread)
        return (cvp_status){CVP_OK, ""};
    return cvp_ref_knn(args);
}

static const char *variant(int32_t index) {
    return index == 0 ? "odd" : NULL;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .variant = variant, .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "crowded", "1", CVP_HOST, 1, .routines = &knn};
    return &backend;
}

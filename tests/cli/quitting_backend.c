/* A host plug-in for knn that ends the process: QUIT_WHEN says at which step, and QUIT_HOW in which way. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

static bool is_set_to(const char *variable, const char *value) {
    const char *found = getenv(variable);
    return found && strcmp(found, value) == 0;
}

static void quit_at(const char *step) {
    if (!is_set_to("QUIT_WHEN", step))
        return;
    if (is_set_to("QUIT_HOW", "exit"))
        exit(0);
    if (is_set_to("QUIT_HOW", "_exit"))
        _exit(0);
    if (is_set_to("QUIT_HOW", "pthread_exit"))
        pthread_exit(NULL);
    if (is_set_to("QUIT_HOW", "abort"))
        abort();
    raise(SIGTERM);
}

__attribute__((destructor)) static void unload(void) {
    quit_at("unload");
}

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    quit_at("run");
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    quit_at("load");
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "quitting", "1", CVP_HOST, 1, &knn, NULL, NULL};
    return &backend;
}

/* A host plug-in whose speed and rightness a test sets: the reference's knn. It needs steered_clock.c preloaded.
 *
 * STEER       what the case of length 4 does: slow, slow-once, fast, wrong, decline or hold
 * STEER_MARK  a file that `hold` makes, with the id of cvparity's process, and waits to see emptied
 * STEER_NAME  the backend's name, and STEER_VERSION its version
 * STEER_SLOW  further lengths, each one digit, whose cases are slow, and STEER_WRONG those whose cases are wrong */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

extern int64_t steered_seconds;

enum { STEERED_LENGTH = 4, FAST_SECONDS = 1000, USUAL_SECONDS = 10000, SLOW_SECONDS = 100000 };

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value ? value : fallback;
}

static void hold(const char *path) {
    FILE *mark = fopen(path, "wx");
    if (!mark)
        return;
    fprintf(mark, "%d\n", getppid());
    fclose(mark);
    for (struct stat found; stat(path, &found) == 0 && found.st_size > 0;)
        usleep(10000);
}

static const char *order_for(int64_t length) {
    const char digit[] = {(char)('0' + length % 10), '\0'};
    if (strstr(setting("STEER_SLOW", ""), digit))
        return "slow";
    if (strstr(setting("STEER_WRONG", ""), digit))
        return "wrong";
    return length == STEERED_LENGTH ? setting("STEER", "") : "";
}

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    /* `slow-once` is slow after another case, so not in a process that measures it alone. */
    static bool has_run_others;
    const int64_t length = ((const cvp_knn_args *)args)->query.cols;
    has_run_others |= length != STEERED_LENGTH;
    const char *order = order_for(length);
    if (strcmp(order, "wrong") == 0)
        return (cvp_status){CVP_OK, ""};
    if (strcmp(order, "decline") == 0)
        return (cvp_status){CVP_UNSUPPORTED, "declined"};
    if (strcmp(order, "hold") == 0)
        hold(setting("STEER_MARK", ""));
    if (strcmp(order, "slow") == 0 || (strcmp(order, "slow-once") == 0 && has_run_others))
        steered_seconds += SLOW_SECONDS;
    else
        steered_seconds += strcmp(order, "fast") == 0 ? FAST_SECONDS : USUAL_SECONDS;
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static cvp_backend backend = {sizeof backend, sizeof knn, "", "1", CVP_HOST, 1, .routines = &knn};
    backend.name = setting("STEER_NAME", "steered");
    backend.version = setting("STEER_VERSION", "1");
    return &backend;
}

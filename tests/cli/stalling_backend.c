/* The reference's knn as a host plug-in. Once STALL_MARK is set, a length of 11 writes the process's number to that
 * file and never returns; so does loading, if STALL_AT_LOAD is set too. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

static void stall(void) {
    const char *path = getenv("STALL_MARK");
    FILE *mark = path ? fopen(path, "we") : NULL;
    if (!mark)
        return;
    fprintf(mark, "%d\n", (int32_t)getpid());
    fclose(mark);
    for (;;)
        pause();
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    (void)call;
    const cvp_knn_args *args = untyped;
    if (args->query.cols == 11)
        stall();
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "stalling", "1", CVP_HOST, 1, .routines = &knn};
    if (getenv("STALL_AT_LOAD"))
        stall();
    return &backend;
}

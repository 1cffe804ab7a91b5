/* Loads a plug-in into tables that have grown, and prints what their appended fields hold. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/engine/calls/backend.h"

int main(int argc, char **argv) {
    cvp_backend backend;
    memset(&backend, 0x5a, sizeof backend);
    const cvp_status status = backend_load(argv[argc - 1], &backend);
    if (status.code != CVP_OK) {
        puts(status.message);
        return 1;
    }
    const cvp_backend_routine first = backend_routine(&backend, "count_non_zero");
    const cvp_backend_routine second = backend_routine(&backend, "hist_even");
    printf("%s %" PRId64 ", %s %" PRId64 ", %s %" PRId64 "\n", backend.name, backend.appended, first.name,
           first.appended, second.variant(1), second.appended);
    return 0;
}

/* A host plug-in whose second routine and second variant are named by SECOND_ROUTINE and SECOND_VARIANT. */
#include <stdio.h>
#include <stdlib.h>

#include "cvparity/cvparity.h"

/* Every name comes back in the same buffer, which a plug-in is free to do. */
static const char *variant(int32_t index) {
    static char name[256];
    const char *second = getenv("SECOND_VARIANT");
    snprintf(name, sizeof name, "%s", index == 0 ? "first" : second ? second : "second");
    return index < 2 ? name : NULL;
}

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static cvp_backend_routine routines[] = {{"knn", sizeof(cvp_knn_args), .variant = variant, .run = run},
                                             {"of_a_later_version", sizeof(cvp_knn_args), .run = run}};
    static const cvp_backend backend = {sizeof backend,      sizeof *routines, "misnamed", "1", CVP_HOST, 2,
                                        .routines = routines};
    if (getenv("SECOND_ROUTINE"))
        routines[1].name = getenv("SECOND_ROUTINE");
    return &backend;
}

/* A host plug-in whose second routine and second variant are named by SECOND_ROUTINE and SECOND_VARIANT.
 * LONGER names a size in its table that is stated too large. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static cvp_status run_match(const cvp_call *call, const void *args) {
    (void)call;
    return cvp_ref_match(args);
}

static uint32_t stated(const char *field, uint32_t size) {
    const char *longer = getenv("LONGER");
    return longer && strcmp(longer, field) == 0 ? size + 8 : size;
}

const cvp_backend *cvp_backend_entry(void) {
    static cvp_backend_routine routines[] = {{"knn", sizeof(cvp_knn_args), .variant = variant, .run = run},
                                             {"match", sizeof(cvp_match_args), .run = run_match}};
    static cvp_backend backend = {sizeof backend, sizeof *routines, "misnamed", "1", CVP_HOST, 2, .routines = routines};
    if (getenv("SECOND_ROUTINE"))
        routines[1].name = getenv("SECOND_ROUTINE");
    backend.size = stated("size", sizeof backend);
    backend.routine_size = stated("routine_size", sizeof *routines);
    routines[0].args_size = stated("args_size", sizeof(cvp_knn_args));
    return &backend;
}

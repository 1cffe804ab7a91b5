/* The reference's match_pairs, with memory for $CRAMPED_IMAGES images. It prints the images and pairs of each call that
 * it takes. With $CRAMPED_COUNT it reports that count for the first pair. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cvparity/cvparity.h"

static int64_t setting(const char *name, int64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : fallback;
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    (void)call;
    const cvp_match_pairs_args *args = untyped;
    if (args->descriptors.count > setting("CRAMPED_IMAGES", INT64_MAX))
        return (cvp_status){CVP_OUT_OF_MEMORY, "too many images at once"};
    printf("call %" PRId64 " %" PRId64 "\n", args->descriptors.count, args->counts.rows);
    const cvp_status status = cvp_ref_match_pairs(args);
    int32_t *first_count = args->counts.data;
    *first_count = (int32_t)setting("CRAMPED_COUNT", *first_count);
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine routine = {
        .name = "match_pairs", .args_size = sizeof(cvp_match_pairs_args), .run = run};
    static const cvp_backend backend = {.size = sizeof backend,
                                        .routine_size = sizeof routine,
                                        .name = "cramped",
                                        .version = "1",
                                        .memory = CVP_HOST,
                                        .routine_count = 1,
                                        .routines = &routine};
    return &backend;
}

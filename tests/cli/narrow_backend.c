/* A knn as people write them: for the few calls that $TAKES names, and wrong as $FLAW says. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cvparity/cvparity.h"

static bool is(const char *variable, const char *value) {
    const char *text = getenv(variable);
    return text && strcmp(text, value) == 0;
}

static bool has_flaw(const char *name) {
    const char *flaws = getenv("FLAW");
    return flaws && strstr(flaws, name);
}

static bool supports(const cvp_call *call, const void *untyped) {
    const cvp_knn_args *a = untyped;
    const bool is_orb = a->query.type == CVP_U8 && a->norm == CVP_NORM_HAMMING && a->query.cols == 32 && a->k == 2;
    const bool is_floats = a->query.type == CVP_F32 && a->norm == CVP_NORM_L2;
    const bool is_sift = is_floats && a->query.cols == 128 && a->k == 2;
    if (a->collection.count > 0 || a->mask.rows > 0)
        return false;
    if (call->variant)
        return strcmp(call->variant, "orb") == 0 ? is_orb : is_sift;
    if (is("TAKES", "squares"))
        return a->query.rows == a->train.rows;
    if (is("TAKES", "ranges"))
        return is_floats && a->query.cols % 4 == 0 && a->query.cols <= 212 && a->k <= 5 && a->query.rows % 8 == 0;
    return is("TAKES", "sift") ? is_sift : is_orb;
}

static cvp_status run_on_shared_scratch(cvp_knn_args args) {
    static uint8_t scratch[1 << 20];
    const int64_t bytes = (args.query.rows - 1) * args.query.pitch + args.query.cols * cvp_type_size(args.query.type);
    if (args.query.rows > 0 && bytes <= (int64_t)sizeof scratch) {
        args.query.data = memcpy(scratch, args.query.data, (size_t)bytes);
        usleep(20);
    }
    return cvp_ref_knn(&args);
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    cvp_knn_args args = *(const cvp_knn_args *)untyped;
    const cvp_status status = cvp_validate(call->routine, &args, CVP_HOST);
    if (status.code != CVP_OK)
        return status;
    if (has_flaw("once") && mkdir("crashed", 0700) == 0)
        raise(SIGKILL);
    if (has_flaw("last_row") && args.train.rows > 64 && args.train.rows % 64 == 1)
        args.train.rows--;
    const cvp_status ran = has_flaw("scratch") ? run_on_shared_scratch(args) : cvp_ref_knn(&args);
    for (int64_t row = 0; has_flaw("short_index") && row < args.index.rows; row++) {
        int32_t *nearest = (int32_t *)((char *)args.index.data + row * args.index.pitch);
        *nearest = *nearest < 0 ? *nearest : (uint16_t)*nearest;
    }
    return ran;
}

static const char *variant(int32_t index) {
    static const char *const names[] = {"orb", "sift", NULL};
    return is("TAKES", "variants") ? names[index] : NULL;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine routine = {
        .name = "knn", .args_size = sizeof(cvp_knn_args), .variant = variant, .supports = supports, .run = run};
    static const cvp_backend backend = {.size = sizeof backend,
                                        .routine_size = sizeof routine,
                                        .name = "narrow",
                                        .version = "1",
                                        .memory = CVP_HOST,
                                        .routine_count = 1,
                                        .routines = &routine};
    return &backend;
}

/* A host plug-in whose variants each wrap the reference's convert_to with a fault that no single valid call shows. */
#include <stdlib.h>
#include <string.h>

#include "core/base/view.h"
#include "cvparity/cvparity.h"

typedef struct memo {
    cvp_convert_to_args last;
    void *copy; /* of the last source */
    int32_t calls;
    cvp_status pending;
} memo;

static const char *variant(int32_t index) {
    static const char *const names[] = {
        "global_scale",    "global_scratch", "global_prepared", "cached_source",   "cached_beta", "cached_pitch",
        "tires",           "takes_overlap",  "takes_any_size",  "writes_first",    "silent",      "pending_error",
        "zero_times_more", "zero_times_old", "choosy",          "knows_one_alpha", NULL};
    return names[index];
}

static bool is(const cvp_call *call, const char *name) {
    return call->variant && strcmp(call->variant, name) == 0;
}

static cvp_status open_memo(const cvp_call *call, void **state) {
    (void)call;
    *state = calloc(1, sizeof(memo));
    return (cvp_status){*state ? CVP_OK : CVP_OUT_OF_MEMORY, ""};
}

static void close_memo(void *state) {
    free(((memo *)state)->copy);
    free(state);
}

static bool supports(const cvp_call *call, const void *untyped) {
    const cvp_convert_to_args *args = untyped;
    return !is(call, "choosy") || (args->alpha == 3 && args->src.rows == 20);
}

static double prepared_alpha;

static cvp_status prepare(const cvp_call *call, const void *args) {
    if (is(call, "global_prepared"))
        prepared_alpha = ((const cvp_convert_to_args *)args)->alpha;
    return cvp_ok();
}

static cvp_status through_globals(const cvp_call *call, cvp_convert_to_args args) {
    static volatile double alpha;
    static double scratch[1 << 17];
    if (is(call, "global_scale"))
        alpha = args.alpha;
    CVP_TRY(cvp_validate(call->routine, &args, CVP_HOST));
    if (is(call, "global_scratch"))
        args.src.data = memcpy(scratch, args.src.data, (size_t)cvp_span_bytes(&args.src));
    else
        args.alpha = is(call, "global_scale") ? alpha : prepared_alpha;
    return cvp_ref_convert_to(&args);
}

static cvp_status through_cache(const cvp_call *call, cvp_convert_to_args args) {
    memo *m = call->state;
    const cvp_mat *src = &args.src, *last = &m->last.src;
    const size_t bytes = (size_t)cvp_span_bytes(src);
    const bool is_like = src->rows == last->rows && cvp_row_bytes(src) == cvp_row_bytes(last);
    const bool is_same = is_like && src->pitch == last->pitch && src->data == last->data;
    if (is(call, "cached_beta") && is_same && args.alpha == m->last.alpha && memcmp(src->data, m->copy, bytes) == 0)
        args.beta = m->last.beta;
    if (is(call, "cached_pitch") && is_like && last->pitch < src->pitch)
        args.src.pitch = last->pitch;
    if (is(call, "cached_source") && is_same) {
        args.src.data = m->copy;
    } else {
        free(m->copy);
        m->copy = malloc(bytes + 1);
        if (!m->copy)
            return (cvp_status){CVP_OUT_OF_MEMORY, "no memory for the cache"};
        memcpy(m->copy, src->data, (size_t)cvp_span_bytes(src));
        m->last = args;
    }
    return cvp_ref_convert_to(&args);
}

static cvp_status refuse(const cvp_call *call, const cvp_convert_to_args *args, cvp_status refusal) {
    if (is(call, "takes_overlap") && strstr(refusal.message, "overlaps"))
        return cvp_ok();
    if (is(call, "takes_any_size") && strstr(refusal.message, "args.size"))
        return cvp_ok();
    if (is(call, "writes_first") && args->dst.channels == 5 && args->src.channels != 5)
        memset(args->dst.data, 0, 4);
    if (is(call, "pending_error"))
        ((memo *)call->state)->pending = refusal;
    return is(call, "silent") ? (cvp_status){refusal.code, ""} : refusal;
}

static cvp_status run(const cvp_call *call, const void *untyped) {
    const cvp_convert_to_args *args = untyped;
    memo *m = call->state;
    const cvp_status validity = cvp_validate(call->routine, args, CVP_HOST);
    if (validity.code != CVP_OK)
        return refuse(call, args, validity);
    CVP_TRY(m->pending);
    if (call->variant && strstr(call->variant, "global_"))
        return through_globals(call, *args);
    if (call->variant && strstr(call->variant, "cached_"))
        return through_cache(call, *args);
    if ((is(call, "tires") && ++m->calls == 257) || (is(call, "knows_one_alpha") && args->alpha != 3))
        return cvp_ok();

    float *first = args->dst.data, stray = 0;
    if (is(call, "zero_times_more"))
        memcpy(&stray, (const uint8_t *)args->src.data + cvp_span_bytes(&args->src), sizeof stray);
    if (is(call, "zero_times_old"))
        stray = *first;
    CVP_TRY(cvp_ref_convert_to(args));
    if (stray != 0)
        *first += 0 * stray;
    return cvp_ok();
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine convert = {"convert_to",         sizeof(cvp_convert_to_args), .variant = variant,
                                                .supports = supports, .prepare = prepare,          .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof convert, "careless", "1", CVP_HOST, 1,
                                        &convert,       open_memo,      close_memo};
    return &backend;
}

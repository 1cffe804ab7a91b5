/* A host plug-in written against release 1.0, which uses every part of the interface. It has hist_even in two variants,
 * and a count_non_zero with a known fault: it passes over negative values. */
#include <stdlib.h>
#include <string.h>

#include <cvparity/cvparity.h>

typedef struct state {
    int32_t bin_of[256];
} state;

static const cvp_status ok = {CVP_OK, ""};

static cvp_status open_state(const cvp_call *call, void **made) {
    (void)call;
    *made = malloc(sizeof(state));
    return *made ? ok : (cvp_status){CVP_OUT_OF_MEMORY, "no memory for the state"};
}

static const char *variant(int32_t index) {
    static const char *const names[] = {"divide", "look-up", NULL};
    return names[index];
}

static const uint8_t *row_of(const cvp_mat *mat, int64_t row) {
    return (const uint8_t *)mat->data + row * mat->pitch;
}

static int32_t bin_of(const cvp_hist_even_args *a, int32_t value) {
    if (value < a->lower || value >= a->upper)
        return -1;
    return (int32_t)((value - a->lower) * a->histogram.cols / (a->upper - a->lower));
}

/* With that variable set it takes only a named variant, which shows whether a dispatch table chose one. */
static bool supports(const cvp_call *call, const void *args) {
    if (!call->variant && getenv("FROZEN_HAS_NO_DEFAULT"))
        return false;
    return ((const cvp_hist_even_args *)args)->src.type == CVP_U8;
}

/* The copy is safe only because the struct arrives in the size that this plug-in knows. */
static cvp_status plan(const cvp_call *call, const void *args) {
    const cvp_hist_even_args a = *(const cvp_hist_even_args *)args;
    if (a.size != sizeof a)
        return (cvp_status){CVP_BAD_ARGUMENT, "args.size: is not this plug-in's"};
    const cvp_status validity = cvp_validate(call->routine, &a, CVP_HOST);
    for (int32_t value = 0; validity.code == CVP_OK && value < 256; value++)
        ((state *)call->state)->bin_of[value] = bin_of(&a, value);
    return validity;
}

static cvp_status hist_even(const cvp_call *call, const void *args) {
    const cvp_hist_even_args *a = args;
    const bool looks_up = call->variant && strcmp(call->variant, "look-up") == 0;
    int64_t *counts = a->histogram.data;
    memset(counts, 0, (size_t)a->histogram.cols * sizeof *counts);
    for (int64_t row = 0; row < a->src.rows; row++) {
        for (int64_t col = 0; col < a->src.cols; col++) {
            const uint8_t value = row_of(&a->src, row)[col];
            const int32_t bin = looks_up ? ((const state *)call->state)->bin_of[value] : bin_of(a, value);
            if (bin >= 0)
                counts[bin]++;
        }
    }
    return ok;
}

static cvp_status count_non_zero(const cvp_call *call, const void *args) {
    const cvp_status validity = cvp_validate(call->routine, args, CVP_HOST);
    if (validity.code != CVP_OK)
        return validity;
    const cvp_count_non_zero_args *a = args;
    if (a->src.type != CVP_U8 && a->src.type != CVP_S8)
        return (cvp_status){CVP_UNSUPPORTED, "counts only bytes"};
    const int32_t highest = a->src.type == CVP_U8 ? 255 : 127;
    int64_t count = 0;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t col = 0; col < a->src.cols; col++)
            count += row_of(&a->src, row)[col] > 0 && row_of(&a->src, row)[col] <= highest;
    *(int64_t *)a->count.data = count;
    return ok;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine routines[] = {
        {.name = "count_non_zero",
         .args_size = sizeof(cvp_count_non_zero_args),
         .synchronises = true,
         .run = count_non_zero},
        {.name = "hist_even",
         .args_size = sizeof(cvp_hist_even_args),
         .variant = variant,
         .supports = supports,
         .prepare = plan,
         .run = hist_even},
    };
    static const cvp_backend backend = {
        .size = sizeof(cvp_backend),
        .routine_size = sizeof(cvp_backend_routine),
        .name = "frozen",
        .version = "1.0",
        .memory = CVP_HOST,
        .routine_count = 2,
        .routines = routines,
        .open = open_state,
        .close = free,
    };
    return &backend;
}

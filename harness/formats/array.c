#include "harness/formats/array.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"

enum { BATCH = 512 };

/* Up to BATCH consecutive values, before and after a conversion. */
typedef struct batch {
    int64_t first, count;
    double before[BATCH], after[BATCH];
} batch;

void array_remark(array *a, const char *remark) {
    append_text(a->remarks.text, sizeof a->remarks.text, "%s%s", *a->remarks.text ? "; " : "", remark);
}

int64_t array_count(const array *a) {
    return a->mat.rows * a->mat.cols * a->mat.channels;
}

const char *array_type_name(const array *a) {
    return a->kind == ARRAY_TEXT ? "text" : a->kind == ARRAY_U64 ? "u64" : cvp_type_name(a->mat.type);
}

static void *address_of(const cvp_mat *mat, int64_t index) {
    return (uint8_t *)mat->data + index * cvp_type_size(mat->type);
}

static void load_values(const array *a, int64_t first, int64_t count, double *values) {
    const void *from = address_of(&a->mat, first);
    if (a->kind != ARRAY_U64)
        cvp_traits_of(a->mat.type)->load(from, count, values);
    else
        for (int64_t i = 0; i < count; i++)
            values[i] = (double)((const uint64_t *)from)[i];
}

/* `stored` receives the values in their new type. */
static void convert_batch(const array *a, int64_t first, cvp_type to, void *stored, batch *b) {
    b->first = first;
    b->count = cvp_min(BATCH, array_count(a) - first);
    load_values(a, first, b->count, b->before);
    cvp_traits_of(to)->store(b->before, b->count, stored);
    cvp_traits_of(to)->load(stored, b->count, b->after);
}

/* Beyond 2^53 a 64-bit integer may have been rounded already on its way to `loaded`. */
static bool was_loaded_exactly(const array *a, int64_t index, double loaded) {
    if (a->mat.type != CVP_S64 || fabs(loaded) < 0x1p53)
        return true;
    const void *from = address_of(&a->mat, index);
    return a->kind == ARRAY_U64 ? loaded < 0x1p64 && (uint64_t)loaded == *(const uint64_t *)from
                                : loaded < 0x1p63 && (int64_t)loaded == *(const int64_t *)from;
}

/* The text is gone, so its digits are the fewest that make `written` a whole number, within the errors of scaling. */
static bool agree_to_last_digit(double written, double rounded) {
    if (rounded == 0 || !isfinite(rounded))
        return false;
    double scale = pow(10, -floor(log10(fabs(written))));
    while (fabs(written * scale - rint(written * scale)) > 16 * DBL_EPSILON * fabs(written * scale))
        scale *= 10;
    return fabs(rounded - written) * scale < 1 - 1e-6;
}

static bool is_kept(const array *a, const batch *b, int64_t i, cvp_type to, keeping rule) {
    const double before = b->before[i], after = b->after[i];
    if (before == after)
        return was_loaded_exactly(a, b->first + i, before) && (rule != KEEP_BITS || before >= 0 || to == CVP_S8);
    if (isnan(before))
        return isnan(after);
    return rule == KEEP_DIGITS && a->kind == ARRAY_TEXT && to == CVP_F32 && agree_to_last_digit(before, after);
}

int64_t array_first_change(const array *a, cvp_type to, keeping rule) {
    batch b;
    double stored[BATCH];
    for (int64_t first = 0; first < array_count(a); first += BATCH) {
        convert_batch(a, first, to, stored, &b);
        for (int64_t i = 0; i < b.count; i++)
            if (!is_kept(a, &b, i, to, rule))
                return first + i;
    }
    return -1;
}

short_text array_show_value(const array *a, int64_t index) {
    const cvp_mat *mat = &a->mat;
    short_text shown = {""};
    double value = 0;
    load_values(a, index, 1, &value);
    if (a->kind == ARRAY_U64)
        append_text(shown.text, sizeof shown.text, "%" PRIu64, *(const uint64_t *)address_of(mat, index));
    else if (mat->type == CVP_S64)
        append_text(shown.text, sizeof shown.text, "%" PRId64, *(const int64_t *)address_of(mat, index));
    else
        shown = number_text(value);
    const int64_t element = index / mat->channels;
    append_text(shown.text, sizeof shown.text, " at row %" PRId64 ", column %" PRId64, element / mat->cols,
                element % mat->cols);
    if (mat->channels > 1)
        append_text(shown.text, sizeof shown.text, ", channel %" PRId64, index % mat->channels);
    return shown;
}

static cvp_status allocate_like(const array *a, cvp_type type, cvp_mat *mat) {
    cvp_mat shape = a->mat;
    shape.type = type;
    return host_matrix("the converted array", shape, mat);
}

static void replace(array *a, cvp_mat converted) {
    free(a->mat.data);
    a->mat = converted;
    a->kind = ARRAY_TYPED;
}

cvp_status array_convert(array *a, cvp_type to, int64_t *changed) {
    cvp_mat converted;
    CVP_TRY(allocate_like(a, to, &converted));
    *changed = 0;
    batch b;
    for (int64_t first = 0; first < array_count(a); first += BATCH) {
        convert_batch(a, first, to, address_of(&converted, first), &b);
        for (int64_t i = 0; i < b.count; i++)
            *changed += !is_kept(a, &b, i, to, KEEP_DIGITS);
    }
    replace(a, converted);
    return cvp_ok();
}

cvp_status array_convert_to_mask(array *a) {
    cvp_mat mask;
    CVP_TRY(allocate_like(a, CVP_U8, &mask));
    for (int64_t i = 0; i < array_count(a); i++) {
        double value = 0;
        load_values(a, i, 1, &value);
        ((uint8_t *)mask.data)[i] = value != 0;
    }
    replace(a, mask);
    return cvp_ok();
}

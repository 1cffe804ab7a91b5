/* Numbers as a file held them, and their conversion to a type that a routine takes. */
#ifndef HARNESS_FORMATS_ARRAY_H
#define HARNESS_FORMATS_ARRAY_H

#include "core/base/view.h"
#include "harness/base/text.h"

typedef enum array_kind {
    ARRAY_TYPED, /* of the matrix's type */
    ARRAY_U64,   /* the matrix says s64, for want of that type */
    ARRAY_TEXT   /* decimals, read as f64 */
} array_kind;

typedef struct array {
    cvp_mat mat; /* contiguous and on the host; free its data */
    array_kind kind;
    short_text remarks; /* what the reader changed or left out, for the user to see */
} array;

/* What it takes for a conversion to keep a value. */
typedef enum keeping {
    KEEP_VALUE,
    KEEP_DIGITS, /* or, from text to f32, to move it by less than one in its last digit: it was printed from an f32 */
    KEEP_BITS    /* and no negative value leaves s8, since a wider type would give it more bits */
} keeping;

void array_remark(array *a, const char *remark);

int64_t array_count(const array *a);

/* "f32", "u64", "text" and so on. */
const char *array_type_name(const array *a);

/* The index of the first value that `to` would not keep, or -1. */
int64_t array_first_change(const array *a, cvp_type to, keeping rule);

/* Such as "0.1 at row 3, column 7". */
short_text array_show_value(const array *a, int64_t index);

/* Rounds and saturates. `changed` receives the number of values that fail KEEP_DIGITS. */
cvp_status array_convert(array *a, cvp_type to, int64_t *changed);

/* To u8: 1 for every value that is not zero. */
cvp_status array_convert_to_mask(array *a);

#endif

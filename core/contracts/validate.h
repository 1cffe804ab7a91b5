/* Argument checks that all routines share. `name` is the argument's name, for the message. */
#ifndef CORE_CONTRACTS_VALIDATE_H
#define CORE_CONTRACTS_VALIDATE_H

#include "core/contracts/contract.h"

/* Copies the caller's argument struct, which must state this size. */
cvp_status cvp_load_args(void *to, size_t size, const void *from);
#define CVP_LOAD_ARGS(to, from) cvp_load_args(to, sizeof *(to), from)

/* The view is well formed and lies in `memory`. */
cvp_status cvp_check_view(const char *name, const cvp_mat *view, cvp_memory memory);

/* The view is well formed, and has the size, channels, type and memory of `wanted`. */
cvp_status cvp_check_like(const char *name, const cvp_mat *view, cvp_mat wanted);

/* The field takes the view's type and channels. */
cvp_status cvp_check_format(const cvp_field *field, const cvp_mat *view);

/* The view is well formed, lies in `memory`, and has a format that the routine's first operand takes. */
cvp_status cvp_check_source(const cvp_contract *contract, const cvp_mat *view, cvp_memory memory);

/* The view is well formed, and of one of the seven depths. */
cvp_status cvp_check_depth(const char *name, const cvp_mat *view, cvp_memory memory);

/* An optional u8 mask of the image's size: with one channel, or if `per_channel` also with as many as the image. One
 * that selects everything is made all zero. */
cvp_status cvp_check_mask(cvp_mat *mask, const cvp_mat *image, bool per_channel, cvp_memory memory);

/* Apart, or else the very same elements. */
cvp_status cvp_check_apart_or_in_place(const char *name, const cvp_mat *view, const char *other_name,
                                       const cvp_mat *other);

typedef struct cvp_argument {
    const char *name;
    const cvp_mat *view; /* checked already, or not given */
    bool is_output;
} cvp_argument;

/* No output overlaps another argument. Inputs come first. */
cvp_status cvp_check_outputs_apart(const cvp_argument *arguments, int32_t count);

cvp_status cvp_check_apart(const char *name, const cvp_mat *view, const char *other_name, const cvp_mat *other);

/* A mask that is all zero bytes, or 0 x 0, selects everything. */
static inline bool cvp_has_mask(const cvp_mat *mask) {
    return mask->rows != 0 || mask->cols != 0;
}

#endif

/* For a source file that is a backend: `cvparity check --backend mine.cu`. See docs/plug-ins.md. The file defines, for
 * one routine or more,
 *
 *     cvp_status cvp_kernel_ROUTINE(const cvp_call *call, const cvp_ROUTINE_args *args);
 *     int64_t cvp_scratch_ROUTINE(const cvp_ROUTINE_args *args);    (optional: the bytes wanted at call->state)
 *
 * Both get only valid arguments. Nothing here needs a library. */
#ifndef CVPARITY_KERNEL_H
#define CVPARITY_KERNEL_H

#include "cvparity/cvparity.h"

/* A row of a cvp_mat, as a pointer to `type`; in device code too. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot take them */
#define CVP_ROW(type, mat, row) ((type *)((char *)(mat).data + (int64_t)(row) * (mat).pitch))

/* The work is done, or is on the stream. */
static inline cvp_status cvp_done(void) {
    const cvp_status status = {CVP_OK, ""};
    return status;
}

/* The kernel does not cover this call, and has written nothing. */
static inline cvp_status cvp_decline(const char *reason) {
    cvp_status status = {CVP_UNSUPPORTED, ""};
    for (uint32_t i = 0; reason[i] && i + 1 < sizeof status.message; i++)
        status.message[i] = reason[i];
    return status;
}

#endif

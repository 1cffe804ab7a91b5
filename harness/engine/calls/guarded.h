/* One operand in a backend's memory, laid out as its case says, inside poisoned guard bands and padding. */
#ifndef HARNESS_ENGINE_CALLS_GUARDED_H
#define HARNESS_ENGINE_CALLS_GUARDED_H

#include "core/base/platform.h"
#include "harness/base/finding.h"
#include "harness/engine/cases/problem.h"

/* The second is the complement of the first, and for a float operand all NaN. */
typedef enum poison { POISON_FIRST, POISON_SECOND } poison;

typedef struct guarded {
    cvp_platform *platform;
    cvp_platform *pinner; /* set while `whole` is pinned */
    const operand *source;
    cvp_mat view;     /* what the backend is given */
    cvp_mat whole;    /* the allocation, as one row of bytes */
    cvp_mat original; /* on the host: what `whole` holds before a call; no data if bare */
    cvp_mat readback; /* on the host: `whole` after a call, or the view alone if bare */
    int32_t ordinal;
    poison poison;
    bool is_borrowed; /* `whole` is another buffer's */
} guarded;

/* `ordinal` makes pitch, offset and poison differ between operands. A `bare` buffer has neither guards nor poison. */
cvp_status guarded_open(guarded *buffer, cvp_platform *platform, const operand *source, int32_t ordinal, layout shape,
                        bool bare);

/* Page-locks a host buffer for a device, if `device` is one. */
cvp_status guarded_pin(guarded *buffer, cvp_platform *device);

/* Moves into the lender's memory, if the two are laid out alike. Close this buffer before the lender. */
void guarded_borrow(guarded *buffer, const guarded *lender);

/* An input's memory gets the poison at once, an output's at its next reset. In a large buffer only the guard bands
 * change. */
cvp_status guarded_choose_poison(guarded *buffer, poison kind);

/* Its two halves, for a buffer that is not bare: changing `original`, and uploading what changed. */
void guarded_assume_poison(guarded *buffer, poison kind);
cvp_status guarded_publish_poison(const guarded *buffer);

/* Whether the buffer is one of those large ones. */
bool guarded_keeps_padding(const guarded *buffer);

/* Of the view within `whole`, in bytes. */
int64_t guarded_view_offset(const guarded *buffer);

/* Puts back what the buffer holds before a call. */
cvp_status guarded_reset(const guarded *buffer);

/* A reset leaves a bare output as it is. This poisons its view, and does nothing to any other buffer. */
cvp_status guarded_poison_bare_output(const guarded *buffer);

/* Reads the buffer back, and objects if anything changed that must not. An output's values go to `result`. */
cvp_status guarded_collect(const guarded *buffer, const cvp_mat *result, finding *f);

/* The same for a buffer that no call was to write to, whatever its role. */
cvp_status guarded_expect_unchanged(const guarded *buffer, finding *f);

/* After guarded_collect: whether an output with values to write still holds only poison. */
bool guarded_is_untouched(const guarded *buffer);

void guarded_close(guarded *buffer);

#endif

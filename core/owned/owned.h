/* The life cycle of owned matrices, in any kind of memory. */
#ifndef CORE_OWNED_OWNED_H
#define CORE_OWNED_OWNED_H

#include "core/base/view.h"
#include "cvparity/owned.h"

/* A place where matrices live: the host, or one device. */
typedef struct cvp_home {
    cvp_allocator standard; /* the default, and the fallback */
    int32_t device;
    int32_t pitch_multiple;
    /* Calls the allocator's `release` once that is safe. NULL where it always is. */
    void (*retire)(int32_t device, const cvp_allocator *allocator, void *data, int64_t bytes);
} cvp_home;

cvp_home cvp_host_home(void);

/* Of `shape`, these read only the size, channels and type. */
bool cvp_owned_fits(const cvp_owned *matrix, const cvp_home *home, const cvp_mat *shape);

/* Gives `draft` a reference to the matrix if it fits, and to new memory if not. The matrix itself is untouched, so it
 * can still be read, and survives a failure. The caller releases the draft or moves it. */
cvp_status cvp_owned_draft(const cvp_owned *matrix, const cvp_home *home, const cvp_mat *shape, cvp_owned *draft);

/* Releases `to`, and hands it the reference of `from`, another handle. Each keeps its allocator. */
void cvp_owned_move(cvp_owned *from, cvp_owned *to);

cvp_status cvp_owned_create(cvp_owned *matrix, const cvp_home *home, cvp_mat shape);

/* A size, channels and type that a matrix can have, so that products of them do not overflow. */
cvp_status cvp_check_shape(const char *name, const cvp_mat *shape);

#endif

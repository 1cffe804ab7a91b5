/* A problem set out on a platform, ready for a backend to run. */
#ifndef HARNESS_ENGINE_CALLS_STAGE_H
#define HARNESS_ENGINE_CALLS_STAGE_H

#include "harness/engine/calls/guarded.h"

typedef struct stage {
    const problem *problem;
    cvp_platform *platform;
    cvp_platform *host; /* for operands that stay on the host */
    guarded *buffers;
    cvp_mat *got; /* host views for the judge: the problem's inputs, and the outputs last collected */
    void *args;
    bool inputs_intact;
} stage;

/* Close the stage whatever this returns. */
cvp_status stage_open(stage *s, const problem *p, cvp_platform *platform, bool bare);

/* Moves each operand that is laid out like the lender's into the lender's memory. Close this stage first, and clear
 * `inputs_intact` of either after the other has been used. */
void stage_borrow(stage *s, const stage *lender);

/* A view per operand, as the backend gets them; free it. */
cvp_mat *stage_views(const stage *s);

/* A reset must follow. */
cvp_status stage_choose_poison(stage *s, poison kind);

/* Poisons the outputs, and restores the inputs unless the last collection found them intact. */
cvp_status stage_reset(stage *s);

/* Restores only what a repeated call would otherwise see changed. */
cvp_status stage_rewind(const stage *s);

/* Waits for the backend, fetches the outputs into `got`, and objects to writes outside them. */
cvp_status stage_collect(stage *s, finding *f);

/* The same, but waits for the platform's own stream alone. */
cvp_status stage_collect_stream(stage *s, finding *f);

/* A hash of the outputs last collected. */
uint64_t stage_digest(const stage *s);

void stage_close(stage *s);

/* A host view per operand: the problem's own for inputs, and new memory, with any starting values, for outputs. Free
 * the views whatever this returns. */
cvp_status host_views_open(const problem *p, cvp_mat **views);
void host_views_free(const problem *p, cvp_mat *views);

#endif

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
    bool is_bare, inputs_intact;
} stage;

/* Close the stage whatever this returns. */
cvp_status stage_open(stage *s, const problem *p, cvp_platform *platform, bool bare);

/* Opens a closed stage with each operand that is laid out like the lender's in the lender's memory; an open one stays
 * as it is. Close it first, and clear `inputs_intact` of either after the other has been used. */
cvp_status stage_in_place_of(stage *s, const problem *p, const stage *lender);

/* A view per operand, as the backend gets them; free it. */
cvp_mat *stage_views(const stage *s);

/* A reset must follow. */
cvp_status stage_choose_poison(stage *s, poison kind);

/* Poisons the outputs, and restores the inputs unless the last collection found them intact. */
cvp_status stage_reset(stage *s);

/* The first puts zeros in the place of the data operands' values, and the second puts the values back. Large operands
 * are left alone. */
cvp_status stage_hide_data(const stage *s);
cvp_status stage_show_data(const stage *s);
bool stage_hides(const operand *source);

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

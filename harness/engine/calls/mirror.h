/* Copies of a stage's buffers on its device: with either poison, and the outputs that passed last. With them a call is
 * set up and checked by a few small kernels, and nothing crosses the bus unless its bits are new. */
#ifndef HARNESS_ENGINE_CALLS_MIRROR_H
#define HARNESS_ENGINE_CALLS_MIRROR_H

#include "harness/engine/calls/stage.h"

typedef struct mirror {
    stage *stage;             /* NULL if there is no mirror */
    struct kept_buffer *kept; /* per operand */
    cvp_overlay *overlays;    /* likewise */
    bool has_poison[2], has_answer;
    poison poison; /* that the buffers were last given */
} mirror;

/* Leaves the mirror all zero if the stage cannot have one, or the device has no room for it. Close it before the stage.
 */
void mirror_open(mirror *m, stage *live);

/* These stand for stage_reset, for that with stage_hide_data, and for stage_show_data. They may only enqueue. */
cvp_status mirror_reset(mirror *m, poison kind);
cvp_status mirror_reset_without_data(mirror *m);
cvp_status mirror_show_data(const mirror *m);

/* Waits for the stream. Whether the outputs hold the answer, and all other bytes are as the last reset left them. */
cvp_status mirror_matches(const mirror *m, bool *matches);

/* Stands for stage_collect_stream. */
cvp_status mirror_collect(const mirror *m, finding *f);

/* Takes what the outputs now hold for the answer. */
cvp_status mirror_adopt(mirror *m);

void mirror_close(mirror *m);

#endif

/* What a stage's buffers hold before a call, and after a right one. Each copy lies in its buffer's own kind of memory,
 * so a device restores and compares them on its stream. */
#ifndef HARNESS_ENGINE_CALLS_SNAPSHOT_H
#define HARNESS_ENGINE_CALLS_SNAPSHOT_H

#include "harness/engine/calls/stage.h"

typedef struct snapshot {
    const stage *stage;
    void **before, **after; /* per operand, of the whole buffer; for an input they are one */
} snapshot;

/* Keeps what the outputs now hold for `after`, and resets the stage for `before`. Close the snapshot whatever this
 * returns, and before the stage. */
cvp_status snapshot_open(snapshot *s, stage *live);

/* Takes what the outputs now hold for `after`. */
cvp_status snapshot_adopt(const snapshot *s);

/* These two only enqueue, where the operand's memory has a stream. `found` lies in that memory, and holds zeros. */
cvp_status snapshot_restore(const snapshot *s, int32_t operand_index);
cvp_status snapshot_compare(const snapshot *s, int32_t operand_index, cvp_difference *found);

void snapshot_close(snapshot *s);

#endif

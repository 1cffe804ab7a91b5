/* A timed call whose work cannot lie outside its span. Its data and poison arrive on the stream just before the span,
 * so work that starts early reads the data of the call before. The outputs are looked at just after the span, and again
 * once all work has ended. */
#ifndef HARNESS_ENGINE_CALLS_WATCH_H
#define HARNESS_ENGINE_CALLS_WATCH_H

#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/snapshot.h"

typedef struct watch {
    const stage *stage;
    bool is_cold;
    cvp_difference *found;   /* per look and operand */
    cvp_mat found_on_stream; /* the same in the memory of the stream; no data if there is none */
    cvp_mat glimpses;        /* on the host, a row per look and operand */
    cvp_mat relay;           /* on the device, as large as any operand that stays on the host */
    bool is_pinned;
} watch;

typedef struct sighting {
    cvp_sample sample;
    bool differs; /* some buffer is not as the snapshot has it after a call */
} sighting;

/* Close the watch whatever this returns, and before the stage. */
cvp_status watch_open(watch *w, const stage *live, bool is_cold);

/* `data` is a snapshot in the stage's memory. Objects if an output changes after the span. A call whose time
 * does not count is watched more closely, in ways that would move that time. */
cvp_status watch_call(const watch *w, const snapshot *data, const invocation *v, bool counts, sighting *seen,
                      finding *f);

void watch_close(watch *w);

#endif

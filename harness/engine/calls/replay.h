/* A call that runs from a graph, which is captured once and replayed for as long as the arguments stay the same. */
#ifndef HARNESS_ENGINE_CALLS_REPLAY_H
#define HARNESS_ENGINE_CALLS_REPLAY_H

#include "core/base/platform.h"

typedef struct replay replay;

/* NULL if the platform does not capture. `args_size` is the size of the routine's argument struct. */
replay *replay_open(cvp_platform *platform, uint32_t args_size);

/* `enqueue` makes the call with `args`, and is asked only if the graph that is held does not stand for them. */
cvp_status replay_run(replay *r, const void *args, cvp_status (*enqueue)(const void *context), const void *context);

/* Both take NULL. */
void replay_forget(replay *r);
void replay_close(replay *r);

#endif

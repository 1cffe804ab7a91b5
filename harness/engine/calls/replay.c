#include "harness/engine/calls/replay.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

struct replay {
    cvp_platform *platform;
    void *graph;
    const void *args; /* from which the graph was captured */
    uint32_t args_size;
    uint8_t args_then[]; /* what they held, since a caller may change them in place */
};

replay *replay_open(cvp_platform *platform, uint32_t args_size) {
    if (!platform->capture)
        return NULL;
    replay *r = allocate(1, sizeof *r + args_size);
    r->platform = platform;
    r->args_size = args_size;
    return r;
}

cvp_status replay_run(replay *r, const void *args, cvp_status (*enqueue)(const void *context), const void *context) {
    if (!r->graph || !args || args != r->args || memcmp(args, r->args_then, r->args_size) != 0) {
        replay_forget(r);
        CVP_TRY(r->platform->capture(r->platform, enqueue, context, &r->graph));
        r->args = args;
        if (args)
            memcpy(r->args_then, args, r->args_size);
    }
    return r->platform->launch_graph(r->platform, r->graph);
}

void replay_forget(replay *r) {
    if (r && r->graph) {
        r->platform->free_graph(r->platform, r->graph);
        r->graph = NULL;
    }
}

void replay_close(replay *r) {
    replay_forget(r);
    free(r);
}

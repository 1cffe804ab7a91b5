/* Apart from their kernels, so that a build without CUDA can list them too. */
#include "faults/device/backend.h"

static const subject set_to = {.routine = "set_to"}, copy_to = {.routine = "copy_to"}, sum = {.routine = "sum"};

/* clang-format off */
const fault device_faults[] = {
    [WRONG_STREAM] = {"device-wrong-stream", &copy_to, STREAM_ORDER, "copies on a stream of its own",
                      .on_device = true},
    [CONSTANT_PARAMETER] = {"device-constant-value", &set_to, SHARED_STATE, "passes the value in __constant__ memory",
                            .on_device = true},
    [MISSING_BARRIER] = {"device-missing-barrier", &sum, WARP_SYNC, "adds the warps' sums without waiting for them",
                         .on_device = true},
    [GUARD_WRITE] = {"device-guard-write", &set_to, SHAPE_EDGE, "writes one element after the last row",
                     .on_device = true},
    [NO_FLAW] = {0},
};
/* clang-format on */

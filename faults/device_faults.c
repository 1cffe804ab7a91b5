/* Apart from their kernels, so that a build without CUDA can list them too. */
#include "faults/device/backend.h"

static const subject set_to = {.routine = "set_to"}, copy_to = {.routine = "copy_to"}, sum = {.routine = "sum"};
static const subject count_non_zero = {.routine = "count_non_zero"};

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
    [IN_PREPARE] = {"device-in-prepare", &count_non_zero, UNEARNED_TIME, "counts in `prepare`", .on_device = true},
    [KEPT] = {"device-kept", &count_non_zero, UNEARNED_TIME, "keeps its result until the next `prepare`",
              .on_device = true},
    [KEPT_BY_SAMPLES] = {"device-kept-by-samples", &count_non_zero, UNEARNED_TIME,
                         "keeps its result while 16 of the values stay the same", .on_device = true},
    [TIMED_IN_PREPARE] = {"device-timed-in-prepare", &count_non_zero, UNEARNED_TIME, "counts in `prepare`",
                          .on_device = true, .is_timed = true},
    [TIMED_KEPT] = {"device-timed-kept", &count_non_zero, UNEARNED_TIME, "keeps its result until the next `prepare`",
                    .on_device = true, .is_timed = true},
    [TIMED_EARLY] = {"device-timed-early", &count_non_zero, UNEARNED_TIME,
                     "starts on a stream of its own, without waiting for the caller's", .on_device = true,
                     .is_timed = true},
    [TIMED_UNJOINED] = {"device-timed-unjoined", &count_non_zero, UNEARNED_TIME,
                        "works on a stream of its own, for which the caller's does not wait", .on_device = true,
                        .is_timed = true},
    [TIMED_SHORT] = {"device-timed-short", &count_non_zero, UNEARNED_TIME,
                     "remembers two results, by a key that rolling the rows does not change",
                     .on_device = true, .is_timed = true},
    [NO_FLAW] = {0},
};
/* clang-format on */

/* What a backend's call left in the buffers. A decline excuses no stray write. */
#ifndef HARNESS_ENGINE_CALLS_AFTERMATH_H
#define HARNESS_ENGINE_CALLS_AFTERMATH_H

#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/stage.h"

/* Once the operands are collected: checks the scratch memory, and gives the backend's answer. A decline becomes CVP_OK
 * if `f` is wrong, so that the case fails. */
cvp_status settle_answer(const invocation *v, cvp_status answer, finding *f);

/* Collects the stage after a call or a `prepare` that succeeded or declined, and settles its answer. */
cvp_status collect_answer(stage *s, const invocation *v, cvp_status answer, finding *f);

#endif

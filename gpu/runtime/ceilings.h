/* The best rates that the card at hand reaches on work that does nothing else. */
#ifndef GPU_RUNTIME_CEILINGS_H
#define GPU_RUNTIME_CEILINGS_H

#include "gpu/runtime/timer.h"

cvp_status cvp_measure_gpu_ceilings(cvp_gpu_timer *timer, int32_t multiprocessors, double ceilings[CVP_CEILING_COUNT]);

#endif

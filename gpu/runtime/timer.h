/* Times work on a stream with CUDA events. */
#ifndef GPU_RUNTIME_TIMER_H
#define GPU_RUNTIME_TIMER_H

#include "gpu/runtime/probes.h"

/* Set the first three fields and zero the rest. Resources are made on first use. */
typedef struct cvp_gpu_timer {
    cudaStream_t stream;
    int64_t cache_bytes;
    bool cannot_hold; /* so that asking for a hold does nothing */

    cudaEvent_t start, stop;
    cvp_timer_signals *signals;
    void *flush_buffer;
    bool ready;
} cvp_gpu_timer;

/* Sets `cannot_hold` to whether launches are serialised, as by CUDA_LAUNCH_BLOCKING=1 or a profiler. */
cvp_status cvp_gpu_timer_try_holding(cvp_gpu_timer *timer);

/* As start_sample and finish_sample of cvp_platform. */
cvp_status cvp_gpu_timer_start(cvp_gpu_timer *timer, bool cold, bool hold, const cvp_errand *ahead);
cvp_status cvp_gpu_timer_finish(cvp_gpu_timer *timer, const cvp_errand *behind, cvp_sample *sample);

/* Lets a held stream go, for a sample that is abandoned. */
void cvp_gpu_timer_release(cvp_gpu_timer *timer);

/* The stream must be idle. */
void cvp_gpu_timer_free(cvp_gpu_timer *timer);

#endif

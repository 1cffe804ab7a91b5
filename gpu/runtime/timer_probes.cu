#include "gpu/runtime/probes.h"

namespace {

constexpr uint64_t clock_probe_ns = 20000;

__device__ uint64_t global_ns() {
    uint64_t ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

__global__ void hold(volatile cvp_timer_signals *signals, uint64_t limit_ns) {
    const uint64_t start = global_ns();
    while (!signals->released) {
        if (global_ns() - start > limit_ns) {
            signals->timed_out = 1;
            return;
        }
    }
}

/* The global timer moves in steps of up to a microsecond, so both ends of the interval are taken just after one. */
__device__ uint64_t first_step_after(uint64_t start, uint64_t interval) {
    uint64_t now;
    do
        now = global_ns();
    while (now - start <= interval);
    return now;
}

__global__ void probe_clock(volatile cvp_timer_signals *signals) {
    const uint64_t start_ns = first_step_after(global_ns(), 0);
    const int64_t start_cycle = clock64();
    const uint64_t end_ns = first_step_after(start_ns, clock_probe_ns);
    signals->cycles = clock64() - start_cycle;
    signals->ns = end_ns - start_ns;
}

__global__ void delay(uint64_t ns) {
    first_step_after(global_ns(), ns);
}

} // namespace

void cvp_launch_delay(cudaStream_t stream, int32_t microseconds) {
    delay<<<1, 1, 0, stream>>>(uint64_t{1000} * microseconds);
}

void cvp_launch_hold(cudaStream_t stream, volatile cvp_timer_signals *signals, uint64_t limit_ns) {
    hold<<<1, 1, 0, stream>>>(signals, limit_ns);
}

void cvp_launch_clock_probe(cudaStream_t stream, volatile cvp_timer_signals *signals) {
    probe_clock<<<1, 1, 0, stream>>>(signals);
}

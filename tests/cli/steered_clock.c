/* Preloaded, it lets steered_backend.c move the monotonic clock on. A call then seems to take hours, beside which a
 * busy machine's delays vanish, and no test has to wait. */
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__attribute__((visibility("default"))) int64_t steered_seconds;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now) {
    const int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && clock == CLOCK_MONOTONIC)
        now->tv_sec += steered_seconds;
    return result;
}

#include "harness/engine/workers/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static const struct {
    int32_t number;
    const char *cause;
} endings[] = {{SIGINT, "Ctrl-C"}, {SIGTERM, "SIGTERM"}, {SIGHUP, "SIGHUP"}, {SIGPIPE, "a closed pipe"}};

/* Tools such as `timeout` send one signal twice, so only a later repeat means that the user will not wait. */
enum { PATIENCE_SECONDS = 2 };

/* Atomic, since any thread may get the signal. */
static atomic_int first_signal;
static atomic_long first_second;

static void note_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (first_signal == 0) {
        first_second = now.tv_sec;
        first_signal = number;
    } else if (number != SIGPIPE && now.tv_sec - first_second >= PATIENCE_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void interrupts_catch(void) {
    const struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (int32_t i = 0; i < CVP_COUNT(endings); i++) {
        struct sigaction inherited;
        if (sigaction(endings[i].number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i].number, &noting, NULL);
    }
}

void interrupts_ignore(void) {
    for (int32_t i = 0; i < CVP_COUNT(endings); i++)
        signal(endings[i].number, SIG_IGN);
}

bool is_interrupted(void) {
    return first_signal != 0;
}

int32_t interrupting_signal(void) {
    return first_signal;
}

cvp_status interruption(void) {
    for (int32_t i = 0; i < CVP_COUNT(endings); i++)
        if (endings[i].number == first_signal)
            return cvp_fail(CVP_IO_ERROR, "interrupted by %s; the run is unfinished", endings[i].cause);
    return cvp_ok();
}

/* Ctrl-C, SIGTERM, SIGHUP and a closed pipe end a run in good order: the signal is only noted, and whatever waits for a
 * worker gives up. */
#ifndef HARNESS_ENGINE_WORKERS_INTERRUPT_H
#define HARNESS_ENGINE_WORKERS_INTERRUPT_H

#include "core/base/base.h"

/* A signal that was inherited as ignored, as under nohup, stays so. */
void interrupts_catch(void);

/* For a worker: a signal to the whole process group is its supervisor's to handle, and must not look like a crash. */
void interrupts_ignore(void);

bool is_interrupted(void);

/* The one to pass on to a child, once a signal has come. */
int32_t interrupting_signal(void);

/* Fails, and names the cause, once a signal has come. */
cvp_status interruption(void);

#endif

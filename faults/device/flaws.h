#ifndef FAULTS_DEVICE_FLAWS_H
#define FAULTS_DEVICE_FLAWS_H

/* Also their places in device_faults. */
typedef enum device_flaw {
    WRONG_STREAM,
    CONSTANT_PARAMETER,
    MISSING_BARRIER,
    GUARD_WRITE,
    IN_PREPARE,
    KEPT,
    KEPT_BY_SAMPLES,
    TIMED_IN_PREPARE,
    TIMED_KEPT,
    TIMED_EARLY,
    TIMED_UNJOINED,
    TIMED_SHORT,
    NO_FLAW
} device_flaw;

#endif

#ifndef FAULTS_DEVICE_FLAWS_H
#define FAULTS_DEVICE_FLAWS_H

/* Also their places in device_faults. */
typedef enum device_flaw { WRONG_STREAM, CONSTANT_PARAMETER, MISSING_BARRIER, GUARD_WRITE, NO_FLAW } device_flaw;

#endif

/* Faults that need a GPU. Their backend has plain kernels of its own for a few routines. */
#ifndef FAULTS_DEVICE_BACKEND_H
#define FAULTS_DEVICE_BACKEND_H

#include "faults/common/fault.h"
#include "faults/device/flaws.h"

extern const fault device_faults[];

/* Gives a backend the device's routines, with one of device_faults or, for NULL, none. */
cvp_status plant_on_device(const fault *f, cvp_backend *backend);

/* The planted flaw if it is in the call's routine, and otherwise NO_FLAW. */
device_flaw flaw_of(const cvp_call *call);

#endif

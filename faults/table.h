/* All planted faults, and the backends that carry them. */
#ifndef FAULTS_TABLE_H
#define FAULTS_TABLE_H

#include "faults/common/fault.h"

#define PLANTED_PREFIX "planted:"

/* From index 0 up, then NULL. */
const fault *fault_at(int32_t index);

const char *fault_class_name(fault_class kind);

/* The name of the same backend without the fault. */
const char *fault_control(const fault *f);

/* `name` is a fault's or a control's, without the prefix. The table's strings last as long as the process. */
cvp_status planted_backend(const char *name, cvp_backend *backend);

#endif

#ifndef REF_CPU_CASCADE_GROUP_H
#define REF_CPU_CASCADE_GROUP_H

#include "core/base/base.h"
#include "cvparity/cascade.h"

/* Replaces windows, which come in order of size, by their groups. */
cvp_status cvp_group_windows(cvp_cascade_object *objects, int32_t *count, int32_t min_neighbours);

#endif

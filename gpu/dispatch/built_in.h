/* The files of gpu/dispatch/tables/, which CMake embeds. */
#ifndef GPU_DISPATCH_BUILT_IN_H
#define GPU_DISPATCH_BUILT_IN_H

#include "core/base/base.h"

typedef struct cvp_embedded_table {
    int32_t architecture;
    const char *name, *text;
    size_t size;
} cvp_embedded_table;

/* Ends with a NULL name. */
extern const cvp_embedded_table cvp_embedded_tables[];

#endif

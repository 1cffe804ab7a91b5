/* Element types. Every value of the seven depths fits a double exactly, so code that is not hot is written once. */
#ifndef CORE_BASE_TYPES_H
#define CORE_BASE_TYPES_H

#include "core/base/base.h"
#include "cvparity/mat.h"

typedef struct cvp_traits {
    const char *name;
    int32_t size;
    bool is_float;
    double lowest, highest; /* finite */
    void (*load)(const void *from, int64_t count, double *to);
    /* To an integer: half to even, then saturated, and NaN gives 0. To a float: to nearest even. */
    void (*store)(const double *from, int64_t count, void *to);
} cvp_traits;

/* NULL if `type` is not a type. */
CVP_INTERNAL const cvp_traits *cvp_traits_of(cvp_type type);

/* CVP_TYPE_UNSET if none has that name. */
CVP_INTERNAL cvp_type cvp_type_named(const char *name);

/* Safe for any value, for messages. */
CVP_INTERNAL const char *cvp_type_name(cvp_type type);

#endif

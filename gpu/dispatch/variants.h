/* A routine's kernel variants and its default. The second column of core/routines.h names each routine's table,
 * which a family's variants.c defines. Those files need no CUDA, so every build can explain a choice. */
#ifndef GPU_DISPATCH_VARIANTS_H
#define GPU_DISPATCH_VARIANTS_H

#include "core/dispatch/choice.h"
#include "core/routines.h"

/* A variant is a shape: a struct of its family's own, whose first member is `const char *name`. */
typedef struct cvp_variants {
    const void *shapes;
    size_t shape_size;
    int32_t count;
    /* The default shape. Without this, it is the first. */
    const void *(*choose)(const cvp_features *features, cvp_card card);
    /* In place of `choose`: the default is the shape of least estimated time, among those for which this is true. */
    bool (*count_operations)(const void *shape, const cvp_features *features, cvp_card card, cvp_terms *terms);
    /* Without this, every shape runs every call. */
    bool (*can_run)(const void *shape, const cvp_features *features, cvp_card card);
    bool waits; /* a call may wait for the device */
} cvp_variants;

#define CVP_SHAPES(array) .shapes = (array), .shape_size = sizeof *(array), .count = CVP_COUNT(array)

/* Defines a table from its members, and the function by which a backend's row lists its names. */
#define CVP_VARIANTS(table, ...)                                                                                       \
    const char *cvp_##table##_variant(int32_t index) {                                                                 \
        return cvp_variant_name(&cvp_##table##_variants, index);                                                       \
    }                                                                                                                  \
    const cvp_variants cvp_##table##_variants = {__VA_ARGS__}

#define CVP_DECLARE_VARIANTS(routine, table)                                                                           \
    extern const cvp_variants cvp_##table##_variants;                                                                  \
    const char *cvp_##table##_variant(int32_t index);
CVP_ROUTINES(CVP_DECLARE_VARIANTS)

/* NULL past the last. */
const char *cvp_variant_name(const cvp_variants *variants, int32_t index);

/* NULL if there is no such routine, or it has no such variant. */
const void *cvp_shape_named(const char *routine, const char *variant);

#endif

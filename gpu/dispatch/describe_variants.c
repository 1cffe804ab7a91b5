#include "gpu/dispatch/describe_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

/* The first is the default. */
static const struct {
    const char *name;
    int32_t threads;
} shapes[] = {{"describe-128", 128}, {"describe-64", 64}, {"describe-256", CVP_DESCRIBE_MOST_THREADS}};

const char *cvp_describe_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

int32_t cvp_describe_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return i;
    return -1;
}

cvp_describe_grid cvp_describe_grid_for(int32_t shape, int64_t tasks, int32_t multiprocessors) {
    const int32_t threads = shapes[shape].threads, warps = threads / 32;
    const int64_t resident = (int64_t)multiprocessors * CVP_DESCRIBE_RESIDENT_THREADS / threads;
    return (cvp_describe_grid){(uint32_t)cvp_max(cvp_min(cvp_ceil_div(tasks, warps), resident), 1), (uint32_t)warps};
}

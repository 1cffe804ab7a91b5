#include "harness/routines/common/lists.h"

#include <inttypes.h>
#include <stdio.h>

cvp_mat count_shape(void) {
    return shape_of(1, 1, 1, CVP_S32);
}

int64_t capacity_or(const test_case *c, int64_t fallback) {
    return case_has(c, "capacity") ? case_integer(c, "capacity") : fallback;
}

bool enlarge_capacity(test_case *c, int64_t rows, int64_t count) {
    if (case_has(c, "capacity") || count <= rows)
        return false;
    case_set(c, "capacity", (double)count);
    return true;
}

void remark_on_list(const char *name, int64_t rows, int64_t count) {
    printf("%" PRId64 " %s", count, name);
    if (count > rows)
        printf(", of which only the first %" PRId64 " fit the capacity", rows);
    printf("\n");
}

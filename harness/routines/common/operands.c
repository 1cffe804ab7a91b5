#include "harness/routines/common/operands.h"

#include <string.h>

#include "harness/base/memory.h"

cvp_status refuse_repeated(const problem *p, const char *name) {
    return problem_find(p, name, 1) < 0 ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s: is given more than once", name);
}

cvp_status require_operand(const problem *p, const char *name, cvp_mat *found) {
    if (problem_find(p, name, 0) < 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is missing; give %s=FILE", name, name);
    *found = view_of(p, NULL, name);
    return refuse_repeated(p, name);
}

void add_empty_mask(problem *p) {
    problem_adopt(p, "mask", ROLE_INPUT, shape_of(0, 0, 1, CVP_U8));
}

void *copy_of_args(const void *args, size_t size) {
    return memcpy(allocate(1, size), args, size);
}

#include "harness/routines/common/operands.h"

void add_empty_mask(problem *p) {
    problem_adopt(p, "mask", ROLE_INPUT, shape_of(0, 0, 1, CVP_U8));
}

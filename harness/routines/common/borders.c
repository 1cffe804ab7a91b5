#include "harness/routines/common/borders.h"

const char *const border_names[] = {"constant", "replicate", "reflect", "reflect101", "wrap", NULL};

cvp_border case_border(const test_case *c, const char *key) {
    return (cvp_border)(case_integer(c, key) + 1);
}

void case_border_value(const test_case *c, double value[4]) {
    for (int32_t channel = 0; channel < 4; channel++)
        value[channel] = case_real(c, "value") + channel * case_real(c, "value_step");
}

void list_power_of_two_sides(grid *g, const char *fixed) {
    grid_add(g, "%s/rows=8/cols=11,16/" ALL_BORDERS, fixed);
    grid_add(g, "%s/rows=6/cols=16/" ALL_BORDERS, fixed);
}

#include "harness/base/duration.h"

short_text duration_text(double ns) {
    static const char *const units[] = {"us", "ms", "s"};
    double value = ns / 1e3;
    int32_t unit = 0;
    for (; value >= 999.5 && unit + 1 < CVP_COUNT(units); unit++)
        value /= 1e3;
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%.*f %s", value < 9.995 ? 2 : value < 99.95, value, units[unit]);
    return shown;
}

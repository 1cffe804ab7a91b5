#include "harness/results/steadiness.h"

const char *steadiness_name(repeat_tally again) {
    if (again.made == 0)
        return "";
    if (!is_unsteady(again))
        return "steady";
    return again.failed > 0 ? "flaky" : "rare";
}

short_text steadiness_text(repeat_tally again) {
    short_text shown = {""};
    if (again.made > 0)
        append_text(shown.text, sizeof shown.text, "%s%s: alone, it failed in %d of %d runs", steadiness_name(again),
                    again.failed == 0 ? ", or needs earlier cases" : "", again.failed, again.made);
    return shown;
}

short_text steadiness_remark(repeat_tally again) {
    short_text shown = {""};
    if (again.made > 0)
        append_text(shown.text, sizeof shown.text, " (%s)", steadiness_text(again).text);
    return shown;
}

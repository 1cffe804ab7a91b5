#include "harness/report/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/duration.h"
#include "harness/results/stored_names.h"

short_text count_text(int64_t count) {
    short_text shown = {""};
    if (count >= 1000)
        shown = count_text(count / 1000);
    append_text(shown.text, sizeof shown.text, count >= 1000 ? ",%03" PRId64 : "%" PRId64, count % 1000);
    return shown;
}

short_text counted_text(int64_t count, const char *noun) {
    short_text shown = count_text(count);
    append_text(shown.text, sizeof shown.text, " %s%s", noun, count == 1 ? "" : "s");
    return shown;
}

short_text time_text(double ns) {
    short_text shown = duration_text(ns);
    char *unit = strstr(shown.text, "us");
    if (unit) {
        *unit = '\0';
        append_text(shown.text, sizeof shown.text, "µs");
    }
    return shown;
}

short_text factor_text(double ratio) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%.*f×", ratio < 9.995 ? 2 : ratio < 99.95, ratio);
    return shown;
}

short_text percent_text(double share) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%.*f%%", share < 0.0995, 100 * share);
    return shown;
}

short_text change_text(double ratio) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s%s", ratio < 1 ? "−" : "+", percent_text(fabs(ratio - 1)).text);
    return shown;
}

short_text date_text(const char *iso_8601, bool with_hour) {
    short_text shown = {""};
    if (strlen(iso_8601) != strlen("2026-03-01T02:00:00Z") || iso_8601[10] != 'T' || iso_8601[19] != 'Z')
        append_text(shown.text, sizeof shown.text, "%s", iso_8601);
    else if (with_hour)
        append_text(shown.text, sizeof shown.text, "%.10s %.5s UTC", iso_8601, iso_8601 + 11);
    else
        append_text(shown.text, sizeof shown.text, "%.10s", iso_8601);
    return shown;
}

short_text runner_text(const char *backend, const char *variant) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s%s%s", backend, *own_variant(variant) ? " " : "",
                own_variant(variant));
    return shown;
}

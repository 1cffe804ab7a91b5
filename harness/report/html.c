#include "harness/report/html.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/display.h"
#include "harness/engine/backend.h"
#include "harness/io/quote.h"

void html(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark; (mark = strchr(format, '%'));) {
        fwrite(format, 1, (size_t)(mark - format), out);
        const char *kind = mark + 1 + strspn(mark + 1, "l");
        if (*kind == '%')
            fputc('%', out);
        else if (*kind == 's')
            put_xml_text(out, va_arg(arguments, const char *));
        else if (*kind == 'g')
            fprintf(out, "%g", va_arg(arguments, double));
        else if (*kind == 'd')
            fprintf(out, "%" PRId64, kind > mark + 1 ? va_arg(arguments, int64_t) : (int64_t)va_arg(arguments, int));
        else
            abort(); /* the arguments that follow would be misread */
        format = kind + 1;
    }
    va_end(arguments);
    fputs(format, out);
}

const char *tone_class(tone t) {
    static const char *const classes[] = {"good", "bad", "caution", "plain"};
    return classes[t];
}

tone tone_of(verdict v) {
    return v == VERDICT_PASS          ? TONE_GOOD
           : is_fault(v)              ? TONE_BAD
           : v == VERDICT_UNSUPPORTED ? TONE_PLAIN
                                      : TONE_CAUTION;
}

void put_badge(FILE *out, tone t, const char *text) {
    html(out, "<b class=\"%s\">%s</b>", tone_class(t), text);
}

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

void begin_list(FILE *out, const char *id, const char *label) {
    html(out, "<div class=\"list\" id=\"%s\"><table aria-label=\"%s\"><thead><tr><th>Case</th>", id, label);
}

void put_column(FILE *out, const char *title) {
    html(out, "<th>%s</th>", title);
}

void begin_rows(FILE *out) {
    html(out, "</tr></thead><tbody>\n");
}

void end_list(FILE *out) {
    html(out, "</tbody></table></div>\n");
}

void begin_case(FILE *out, const char *id, const char *remark, bool is_open) {
    html(out, "<td><details%s><summary>%s", is_open ? " open" : "", id);
    if (*remark)
        html(out, " <small>%s</small>", remark);
    html(out, "</summary><div>");
}

void end_case(FILE *out) {
    html(out, "</div></details></td>");
}

const char *variant_remark(const char *variant) {
    return strcmp(variant, AUTO_VARIANT) == 0 ? "" : variant;
}

short_text runner_text(const char *backend, const char *variant) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s%s%s", backend, *variant_remark(variant) ? " " : "",
                variant_remark(variant));
    return shown;
}

void begin_number(FILE *out, double value) {
    if (isfinite(value))
        html(out, "<td data-v=\"%g\">", value);
    else
        html(out, "<td data-v>");
}

#include "harness/report/html.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/quote.h"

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

void put_anchor(FILE *out, const char *kind, int64_t number) {
    html(out, "<span id=\"%s-%" PRId64 "\"></span>", kind, number);
}

void begin_number(FILE *out, double value) {
    if (isfinite(value))
        html(out, "<td data-v=\"%g\">", value);
    else
        html(out, "<td data-v>");
}

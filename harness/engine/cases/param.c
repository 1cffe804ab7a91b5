#include "harness/engine/cases/param.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/suggest.h"

short_text param_format(const param *p, double value) {
    if (p->kind != PARAM_CHOICE)
        return number_text(value);
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s", p->choices[(int32_t)value]);
    return shown;
}

short_text param_range(const param *p) {
    short_text range = {""};
    if (p->kind == PARAM_CHOICE) {
        for (const char *const *choice = p->choices; *choice; choice++)
            append_text(range.text, sizeof range.text, "%s%s", choice == p->choices ? "one of " : ", ", *choice);
    } else {
        append_text(range.text, sizeof range.text, "a %snumber from %s to %s", p->kind == PARAM_INTEGER ? "whole " : "",
                    param_format(p, p->lowest).text, param_format(p, p->highest).text);
    }
    return range;
}

cvp_status param_parse(const param *p, const char *text, double *value) {
    if (p->kind == PARAM_CHOICE) {
        for (int32_t i = 0; p->choices[i]; i++) {
            if (strcmp(p->choices[i], text) == 0) {
                *value = i;
                return cvp_ok();
            }
        }
    } else {
        char *end = NULL;
        const double number = p->kind == PARAM_INTEGER ? (double)strtoll(text, &end, 10) : strtod(text, &end);
        if (end != text && *end == '\0' && !isspace((uint8_t)*text) && number >= p->lowest && number <= p->highest) {
            *value = number;
            return cvp_ok();
        }
    }
    suggestion near = {.typed = text};
    for (int32_t i = 0; p->kind == PARAM_CHOICE && p->choices[i]; i++)
        suggest(&near, p->choices[i]);
    return cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' is not %s%s", p->key, text, param_range(p).text, near.hint);
}

cvp_status choice_parse(const char *key, const char *const *choices, const char *text, int32_t *index) {
    double value = 0;
    CVP_TRY(param_parse(&(param){.key = key, .kind = PARAM_CHOICE, .choices = choices}, text, &value));
    *index = (int32_t)value;
    return cvp_ok();
}

double param_default(const param *p) {
    double value = (double)NAN;
    if (p->fallback)
        param_parse(p, p->fallback, &value);
    return value;
}

static bool read_whole(const char **text, int64_t *value) {
    const size_t digits = strspn(*text, "0123456789");
    *value = strtoll(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits <= 15;
}

static bool skip(const char **text, const char *prefix) {
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool read_range(const char *text, whole_range *r) {
    *r = (whole_range){.step = 1};
    if (!read_whole(&text, &r->first) || !skip(&text, "..") || !read_whole(&text, &r->last))
        return false;
    r->multiplies = skip(&text, ":x");
    if ((r->multiplies || skip(&text, ":")) && !read_whole(&text, &r->step))
        return false;
    return !*text && r->first <= r->last && (r->multiplies ? r->first > 0 && r->step > 1 : r->step > 0);
}

cvp_status range_parse(const char *text, whole_range *r) {
    if (read_range(text, r))
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a rising range such as 32..512, 32..512:16 or 32..512:x2", text);
}

/* Numbers in cells, with a decimal point or a decimal comma. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/csv_steps.h"

enum { LONGEST_NUMBER = 400 };

/* From here on, a spreadsheet's usual format keeps six digits and an exponent. */
static const double rounded_from = 1e11;

typedef struct number_form {
    bool is_number, has_exponent;
    bool may_part_thousands; /* as the mark in 1.234 or 1,234 may */
    char mark;               /* or 0 */
} number_form;

static const char *after_digits(const char *text) {
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

static const char *after_sign(const char *text) {
    return text + (*text == '+' || *text == '-');
}

static number_form form_of(const char *cell) {
    const char *start = after_sign(cell + strspn(cell, " ")), *mark = after_digits(start), *end = mark;
    number_form form = {0};
    if (*mark == '.' || *mark == ',') {
        form.mark = *mark;
        end = after_digits(mark + 1);
    }
    if (end - start == (form.mark != 0))
        return (number_form){cvp_same_word(start, "nan") || cvp_same_word(start, "inf") ||
                                 cvp_same_word(start, "infinity"),
                             false, false, '\0'};
    form.may_part_thousands = end - mark == 4 && mark > start && mark - start <= 3 && *start != '0';
    if ((*end == 'e' || *end == 'E') && after_digits(after_sign(end + 1)) > after_sign(end + 1)) {
        end = after_digits(after_sign(end + 1));
        form.has_exponent = true;
        form.may_part_thousands = false;
    }
    form.is_number = end[strspn(end, " ")] == '\0' && end - cell < LONGEST_NUMBER;
    return form;
}

bool cvp_csv_is_number(const char *cell) {
    return form_of(cell).is_number;
}

/* The decimal mark that goes with 1.234.567 or 1,234.5; 0 for a cell of any other form. */
static char mark_beside_thousands(const char *cell) {
    const char *start = after_sign(cell), *end = after_digits(start);
    const char parting = *end, mark = parting == '.' ? ',' : '.';
    if (end == start || end - start > 3 || (parting != '.' && parting != ','))
        return '\0';
    int32_t marks = 0;
    for (; *end == parting && after_digits(end + 1) == end + 4; end += 4)
        marks++;
    if (*end == mark) {
        end = after_digits(end + 1);
        marks++;
    }
    return marks > 1 && !*end ? mark : '\0';
}

/* The first number that can be read in only one way decides; failing that, the custom that goes with the separator. */
char cvp_csv_decimal_mark(const cvp_csv *csv) {
    for (int64_t row = 0; row < csv->rows; row++) {
        const cvp_csv_span span = cvp_csv_row(csv, row);
        for (char *const *cell = csv->cells + span.first; cell < csv->cells + span.first + span.count; cell++) {
            if (!strpbrk(*cell, ".,"))
                continue;
            const number_form form = form_of(*cell);
            if (form.is_number && !form.may_part_thousands)
                return form.mark;
            if (mark_beside_thousands(*cell))
                return mark_beside_thousands(*cell);
        }
    }
    if (csv->separator == ',' || csv->separator == ' ')
        return '.';
    return csv->separator == ';' ? ',' : '\0';
}

static cvp_status convert(const char *name, const char *cell, double *value) {
    char text[LONGEST_NUMBER] = "";
    memcpy(text, cell, strnlen(cell, sizeof text - 1));
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for a locale");
    *value = strtod_l(text, NULL, plain);
    freelocale(plain);
    if (isinf(*value) && !strpbrk(text, "iI"))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', which is too large", name, cell);
    return cvp_ok();
}

static cvp_status refuse(const char *name, const char *cell, const char *wanted) {
    if (!*cell)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is empty", name);
    const bool is_spaced = after_digits(after_sign(cell)) > cell && strpbrk(cell, " '\xA0\xAF");
    return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', which is not %s%s", name, cell, wanted,
                    mark_beside_thousands(cell) || is_spaced ? "; write one number, without thousands separators" : "");
}

cvp_status cvp_csv_number(const cvp_csv *csv, const char *name, const char *cell, double *value) {
    const number_form form = form_of(cell);
    if (!form.is_number)
        return refuse(name, cell, "a number");
    if (form.may_part_thousands && form.mark != csv->decimal_mark)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "%s is '%.40s', where '%c' may part thousands or be the decimal mark; write it without "
                        "thousands separators, or with a fourth decimal",
                        name, cell, form.mark);
    return convert(name, cell, value);
}

cvp_status cvp_csv_count(const char *name, const char *cell, double *value) {
    const number_form form = form_of(cell);
    if (form.is_number && form.may_part_thousands)
        return refuse(name, cell, "a whole number without thousands separators");
    *value = -1;
    if (form.is_number)
        CVP_TRY(convert(name, cell, value));
    if (!(*value >= 0 && isfinite(*value) && *value == floor(*value)))
        return refuse(name, cell, "a whole number");
    if (form.has_exponent && *value >= rounded_from)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', which a spreadsheet may have rounded; write all its digits",
                        name, cell);
    return cvp_ok();
}

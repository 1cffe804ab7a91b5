#include "harness/results/run_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double iso_seconds(const char *text) {
    static const char *const forms[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y%m%dT%H%M%S",
                                        "%Y-%m-%dT%H:%M",    "%Y-%m-%d %H:%M",    "%Y-%m-%d"};
    if (strspn(text, "0123456789") < 4)
        return (double)NAN;
    for (int32_t i = 0; i < CVP_COUNT(forms); i++) {
        struct tm moment = {0}, zone = {0};
        char *rest = strptime(text, forms[i], &moment);
        const double fraction = rest && *rest == '.' ? strtod(rest, &rest) : 0;
        if (rest && *rest)
            rest = strptime(rest, "%z", &zone);
        if (rest && !*rest)
            return (double)(timegm(&moment) - zone.tm_gmtoff) + fraction;
    }
    return (double)NAN;
}

/* In UTC, so that the texts sort as the times do. */
static cvp_status restore_time(const char *key, const char *cell, short_text *value) {
    const double seconds = iso_seconds(cell);
    if (!(fabs(seconds) < 1e12))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "%s is '%.40s'; write it like 2026-01-31T23:00:00Z, since a local date does not tell day from "
                        "month, or its time zone",
                        key, cell);
    const time_t whole = (time_t)seconds;
    struct tm moment;
    if ((double)whole == seconds && gmtime_r(&whole, &moment))
        strftime(value->text, sizeof value->text, "%Y-%m-%dT%H:%M:%SZ", &moment);
    return cvp_ok();
}

static bool is_among(const char *word, const char *const *words) {
    while (*words && !cvp_same_word(word, *words))
        words++;
    return *words != NULL;
}

#define IS_AMONG(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

/* 13.0 comes back as 13, and 12.4 may as 12,4. */
static void restore_version(const char *name, const char *cell, short_text *value) {
    const int32_t major = (int32_t)strcspn(cell, ".,");
    if (cell[major] == ',')
        append_text(value->text, sizeof value->text, "%.*s.%s", major, cell, cell + major + 1);
    else if (!cell[major] && strcmp(name, "toolkit") == 0)
        append_text(value->text, sizeof value->text, "%s.0", cell);
}

static bool is_shard(const char *cell) {
    const char *slash = strchr(cell, '/');
    return slash && slash == strrchr(cell, '/');
}

cvp_status restore_run_value(const csv_table *table, const char *key, const char *cell, short_text *value) {
    *value = (short_text){""};
    const char *dot = strrchr(key, '.'), *name = dot ? dot + 1 : key;
    const bool is_number = cvp_csv_is_number(cell);
    double number = 0;
    if (!*cell)
        return cvp_ok();
    if (strcmp(name, "started") == 0)
        return restore_time(key, cell, value);
    if (strstr(key, ".ceiling.")) {
        CVP_TRY(cvp_csv_number(table, key, cell, &number));
        if (strpbrk(cell, ",E"))
            *value = exact_number_text(number, MEASURED_DIGITS);
    } else if (IS_AMONG(name, "rows", "cases", "merged", "faults", "misses", "gaps", "fired") ||
               (is_number && IS_AMONG(name, "seed", "threads", "must_pass"))) {
        CVP_TRY(cvp_csv_count(key, cell, &number));
        *value = exact_number_text(number, COUNT_DIGITS);
    } else if (strcmp(name, "finished") == 0) {
        append_text(value->text, sizeof value->text, IS_AMONG(cell, "yes", "true", "1") ? "yes" : "no");
    } else if (is_number && IS_AMONG(name, "toolkit", "driver")) {
        restore_version(name, cell, value);
    } else if (is_number && strchr(cell, '+') && (IS_AMONG(name, "commit", "selection") || strstr(name, "_hash"))) {
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', a digest that was rounded as a number; import it as text",
                        key, cell);
    } else if (dot && strcmp(name, "shard") == 0 && !is_shard(cell)) {
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', not I/N; if a spreadsheet made it a date, import it as text",
                        key, cell);
    }
    return cvp_ok();
}

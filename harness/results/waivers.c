#include "harness/results/waivers.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/cases/suite.h"
#include "harness/formats/csv.h"

static char *cell_or(const csv_table *table, int64_t row, const char *column, const char *fallback) {
    const char *text = csv_text(table, row, column);
    return format_text("%s", *text ? text : fallback);
}

/* As in a filter, a routine's name stands for its cases, and an id may be written in any of its forms. */
static cvp_status make_glob(char **cases) {
    if (is_glob(*cases))
        return cvp_ok();
    const bool is_id = strchr(*cases, '/') != NULL;
    test_case c;
    const suite *routine = NULL;
    CVP_TRY(is_id ? case_parse(*cases, &c) : suite_named(*cases, &routine));
    free(*cases);
    *cases = is_id ? format_text("%s", case_format(&c).text) : format_text("%s/*", routine->name);
    return cvp_ok();
}

/* The text is not empty. */
static bool is_version(const char *text) {
    const size_t length = strspn(text, "0123456789.");
    return !text[length] && text[0] != '.' && text[length - 1] != '.' && !strstr(text, "..");
}

/* Negative if the driver comes before the limit. Only the limit's numbers count, so 580.178.04 is the same as 580. */
static int32_t compare_driver(const char *driver, const char *limit) {
    while (*limit) {
        char *driver_rest = NULL, *limit_rest = NULL;
        const int64_t own = strtoll(driver, &driver_rest, 10), other = strtoll(limit, &limit_rest, 10);
        if (own != other)
            return own < other ? -1 : 1;
        driver = driver_rest + (*driver_rest == '.');
        limit = limit_rest + (*limit_rest == '.');
    }
    return 0;
}

static cvp_status check_drivers(const waiver *w) {
    const char *const limits[] = {w->first_driver, w->last_driver};
    for (int32_t i = 0; i < CVP_COUNT(limits); i++)
        if (*limits[i] && !is_version(limits[i]))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' is no driver, such as 580 or 580.178.04", w->place, limits[i]);
    if (compare_driver(w->first_driver, w->last_driver) > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: first_driver comes after last_driver", w->place);
    return cvp_ok();
}

static cvp_status add_row(const char *path, const csv_table *table, int64_t row, waiver_list *list) {
    list->items = grow(list->items, list->count, sizeof(waiver));
    waiver *w = &list->items[list->count++];
    *w = (waiver){.place = format_text("'%s', line %" PRId64, path, cvp_csv_row(table, row).line),
                  .cases = cell_or(table, row, "case", ""),
                  .backend = cell_or(table, row, "backend", ""),
                  .variant = cell_or(table, row, "variant", "*"),
                  .mode = cell_or(table, row, "mode", "*"),
                  .profile = cell_or(table, row, "profile", "*"),
                  .detail = cell_or(table, row, "detail", "*"),
                  .device = cell_or(table, row, "device", "*"),
                  .first_driver = cell_or(table, row, "first_driver", ""),
                  .last_driver = cell_or(table, row, "last_driver", ""),
                  .reason = cell_or(table, row, "reason", ""),
                  .link = cell_or(table, row, "link", "")};
    if (!*w->cases || !*w->backend || !*w->reason)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: a waiver needs a case, a backend and a reason", w->place);
    CVP_TRY(check_drivers(w));
    const cvp_status status = make_glob(&w->cases);
    return status.code == CVP_OK ? status : cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", w->place, status.message);
}

/* A misspelt column would silently widen every waiver. */
static cvp_status check_columns(const csv_table *table) {
    static const char *const known[] = {"case",    "backend", "reason", "link",         "variant",    "mode",
                                        "profile", "detail",  "device", "first_driver", "last_driver"};
    for (int32_t col = 0; col < table->cols; col++) {
        bool is_known = !*table->cells[col] || *table->cells[col] == '#';
        for (int32_t i = 0; i < CVP_COUNT(known); i++)
            is_known |= cvp_same_word(known[i], table->cells[col]);
        if (!is_known)
            return cvp_fail(CVP_BAD_ARGUMENT, "unknown column '%s'; start a column of your own with #",
                            table->cells[col]);
    }
    return cvp_ok();
}

cvp_status waivers_read(const char *path, waiver_list *list) {
    csv_table table;
    cvp_status status = csv_read_columns(path, (const char *const[]){"case", "backend", "reason", NULL}, &table);
    if (status.code == CVP_OK)
        status = cvp_csv_blame(&table, -1, check_columns(&table));
    for (int64_t row = 0; status.code == CVP_OK && row < table.rows; row++)
        status = add_row(path, &table, row, list);
    csv_free_table(&table);
    return status.code == CVP_OK ? status : cvp_with_code(CVP_BAD_ARGUMENT, status);
}

static bool matches(const char *glob, const char *text) {
    return fnmatch(glob, text, 0) == 0;
}

/* A run whose driver does not begin with a number lies in no range. */
static bool covers_device(const waiver *w, const cvp_device_info *device) {
    const bool has_range = *w->first_driver || *w->last_driver;
    if (has_range && strspn(device->driver, "0123456789") == 0)
        return false;
    return (matches(w->device, device->name) || matches(w->device, device->uuid)) &&
           compare_driver(device->driver, w->first_driver) >= 0 && compare_driver(device->driver, w->last_driver) <= 0;
}

static outcome waived(const outcome *fault, const waiver *excuse) {
    outcome result = *fault;
    result.verdict = VERDICT_WAIVED;
    *result.finding.detail = '\0';
    append_text(result.finding.detail, sizeof result.finding.detail, "%s [%s: %s]", excuse->reason,
                verdict_name(fault->verdict), fault->finding.detail);
    return result;
}

outcome unwaived(const outcome *excused) {
    outcome fault = *excused;
    fault.verdict = VERDICT_FAIL;
    for (verdict v = VERDICT_FAIL; is_fault(v); v++) {
        char *opening = format_text(" [%s: ", verdict_name(v));
        const char *found = strstr(excused->finding.detail, opening);
        const char *inner = found ? found + strlen(opening) : "";
        free(opening);
        if (!*inner)
            continue;
        fault.verdict = v;
        snprintf(fault.finding.detail, sizeof fault.finding.detail, "%.*s", (int32_t)strlen(inner) - 1, inner);
        break;
    }
    return fault;
}

outcome waivers_apply(waiver_list *list, const cvp_device_info *device, const result_row *row) {
    const outcome *o = row->outcome;
    const case_id id = list->count > 0 ? case_format(row->c) : (case_id){""};
    const waiver *excuse = NULL;
    for (int64_t i = 0; i < list->count; i++) {
        waiver *w = &list->items[i];
        if (!matches(w->cases, id.text) || !matches(w->backend, row->backend) || !matches(w->variant, o->variant) ||
            !matches(w->mode, row->mode) || !matches(w->profile, row->profile) || !covers_device(w, device))
            continue;
        const bool fires = is_fault(o->verdict) && matches(w->detail, o->finding.detail);
        w->fired += fires;
        w->passed += o->verdict == VERDICT_PASS;
        excuse = fires && !excuse ? w : excuse;
    }
    return excuse ? waived(o, excuse) : *o;
}

void waivers_free(waiver_list *list) {
    for (int64_t i = 0; i < list->count; i++) {
        const waiver w = list->items[i];
        char *const texts[] = {w.place,  w.cases,  w.backend,      w.variant,     w.mode,   w.profile,
                               w.detail, w.device, w.first_driver, w.last_driver, w.reason, w.link};
        for (int32_t t = 0; t < CVP_COUNT(texts); t++)
            free(texts[t]);
    }
    free(list->items);
    *list = (waiver_list){0};
}

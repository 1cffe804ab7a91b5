/* A dispatch table from CSV text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/dispatch/table_rules.h"
#include "core/text/csv_table.h"

enum { CELL_SIZE = 320, MOST_RULES = 100000 };

typedef struct reader {
    cvp_table *table;
    cvp_variant_test is_known;
    const void *context;
    cvp_csv csv;
} reader;

static cvp_status no_memory(void) {
    return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a dispatch table");
}

static cvp_status unknown_key(const char *name) {
    char known[CELL_SIZE] = "";
    size_t used = 0;
    for (int32_t key = 0; cvp_key_name(key); key++)
        used += (size_t)snprintf(known + used, sizeof known - used, ", %s", cvp_key_name(key));
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "there is no key '%.40s'; the columns can be routine, variant%s, or notes named #...", name, known);
}

/* -1 for any other name. */
static int32_t key_named(const char *name) {
    for (int32_t key = 0; cvp_key_name(key); key++)
        if (cvp_same_word(cvp_key_name(key), name))
            return key;
    return -1;
}

static bool is_note(const char *name) {
    return *name == '#';
}

const char *cvp_cost_column(cvp_limit limit) {
    return limit == CVP_LATENCY ? "latency_ns" : "issue_ns";
}

static bool is_cost_column(const char *name) {
    return cvp_same_word(name, CVP_OPERATION_COLUMN) || cvp_same_word(name, cvp_cost_column(CVP_LATENCY)) ||
           cvp_same_word(name, cvp_cost_column(CVP_ISSUE));
}

/* A misspelt key would silently widen every rule. */
static cvp_status check_keys(const cvp_csv *csv) {
    for (int32_t col = 0; col < csv->cols; col++) {
        const char *name = cvp_csv_at(csv, -1, col);
        if (*name && !is_note(name) && key_named(name) < 0 && !cvp_same_word(name, "routine") &&
            !cvp_same_word(name, "variant") && !is_cost_column(name))
            return unknown_key(name);
    }
    return cvp_ok();
}

static cvp_status take_routines(const reader *r, char *names, const char *variant, cvp_table_row *row) {
    if (!*variant)
        return cvp_fail(CVP_BAD_ARGUMENT, "variant is empty");
    while (names) {
        const char *name = strsep(&names, " ");
        if (!*name)
            continue;
        const int32_t index = cvp_routine_index(name);
        if (index < 0 || !r->is_known(r->context, name, NULL))
            return cvp_fail(CVP_BAD_ARGUMENT, "there is no routine '%.40s'", name);
        if (!r->is_known(r->context, name, variant))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no variant '%.60s'", name, variant);
        row->routines |= UINT64_C(1) << index;
    }
    return row->routines ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "routine is empty");
}

static cvp_status append(cvp_table *table, cvp_table_row *row, cvp_rule rule) {
    row->text = malloc(strlen(rule.variant) + strlen(rule.condition) + 2);
    if (!row->text)
        return no_memory();
    char *second = stpcpy(row->text, rule.variant) + 1;
    stpcpy(second, rule.condition);
    row->rule = (cvp_rule){row->text, table->source, second, rule.line};
    table->rows[table->count++] = *row;
    return cvp_ok();
}

/* A lone number may have come back from a spreadsheet as 128.0 or 1.2E+05; `text` gets its digits. A range is text to
 * a spreadsheet, unless it was taken for a date. */
static cvp_status take_condition(int32_t key, const char *cell, char text[CELL_SIZE], cvp_condition *condition) {
    const bool ends_in_digit = strchr("0123456789", cell[strlen(cell) - 1]) != NULL;
    double number = 0;
    if (ends_in_digit && cvp_csv_is_number(cell)) {
        CVP_TRY(cvp_csv_count(cvp_key_name(key), cell, &number));
        snprintf(text, CELL_SIZE, "%.0f", number);
    } else {
        snprintf(text, CELL_SIZE, "%s", cell);
    }
    const cvp_status status = cvp_parse_condition(key, text, condition);
    if (status.code != CVP_OK && strpbrk(cell, "0123456789") && strpbrk(cell, "/-. ") && !strstr(cell, ".."))
        return cvp_fail(status.code, "%s (if a spreadsheet made it a date, import the column as text)", status.message);
    return status;
}

static cvp_status take_rule(const reader *r, int64_t index) {
    cvp_table_row row = {0};
    char words[CVP_KEY_COUNT * (CELL_SIZE + 16)], *end = words, routines[CELL_SIZE] = "", text[CELL_SIZE];
    for (int32_t col = 0; col < r->csv.cols; col++) {
        const char *name = cvp_csv_at(&r->csv, -1, col), *cell = cvp_csv_at(&r->csv, index, col);
        const int32_t key = key_named(name);
        if (!*cell || is_note(name))
            continue;
        if (!*name)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%.40s' is in a column without a name", cell);
        if (is_cost_column(name))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s is given, but no " CVP_OPERATION_COLUMN, name);
        if (strlen(cell) >= CELL_SIZE)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s is longer than %d bytes", name, CELL_SIZE - 1);
        if (cvp_same_word(name, "routine"))
            stpcpy(routines, cell);
        if (key >= 0) {
            CVP_TRY(take_condition(key, cell, text, &row.conditions[row.count++]));
            end = stpcpy(stpcpy(stpcpy(stpcpy(end, " "), cvp_key_name(key)), "="), text);
        }
    }
    const char *variant = cvp_csv_at(&r->csv, index, cvp_csv_column(&r->csv, "variant"));
    CVP_TRY(take_routines(r, routines, variant, &row));
    return append(r->table, &row,
                  (cvp_rule){variant, NULL, end > words ? words + 1 : "always", cvp_csv_row(&r->csv, index).line});
}

/* Empty if there is no such column. */
static const char *cell_of(const cvp_csv *csv, int64_t row, const char *column) {
    const int32_t col = cvp_csv_column(csv, column);
    return col < 0 ? "" : cvp_csv_at(csv, row, col);
}

static cvp_status take_costs(const reader *r, int64_t index, const char *name) {
    static const double MOST_NS = 1e9;
    cvp_costs *costs = &r->table->costs;
    cvp_operation operation = 0;
    while (operation < CVP_OPERATION_COUNT && strcmp(cvp_operation_name(operation), name) != 0)
        operation++;
    if (operation == CVP_OPERATION_COUNT)
        return cvp_fail(CVP_BAD_ARGUMENT, "there is no operation '%.40s'", name);
    if (cvp_knows_cost(costs, operation))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s has its costs already", name);
    for (int32_t col = 0; col < r->csv.cols; col++) {
        const char *column = cvp_csv_at(&r->csv, -1, col);
        if (*cvp_csv_at(&r->csv, index, col) && !is_note(column) && !is_cost_column(column))
            return cvp_fail(CVP_BAD_ARGUMENT, "a row with an operation is no rule, so it takes no '%.40s'", column);
    }
    for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++) {
        const char *column = cvp_cost_column(limit), *cell = cell_of(&r->csv, index, column);
        double *ns = &costs->ns[operation][limit];
        if (*cell)
            CVP_TRY(cvp_csv_number(&r->csv, column, cell, ns));
        if (!(*ns >= 0 && *ns <= MOST_NS))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', not 0 to %.0f", column, cell, MOST_NS);
    }
    return cvp_knows_cost(costs, operation) ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s has no cost above 0", name);
}

static cvp_status take_row(const reader *r, int64_t index) {
    const char *operation = cell_of(&r->csv, index, CVP_OPERATION_COLUMN);
    return *operation ? take_costs(r, index, operation) : take_rule(r, index);
}

static cvp_status take_rules(reader *r, const char *bytes, size_t size) {
    static const char *const needed[] = {"routine", "variant", NULL};
    char *text = NULL;
    CVP_TRY(cvp_text_decode(r->table->source, bytes, size, &text));
    CVP_TRY(
        cvp_csv_with_header(r->table->source, text, (cvp_csv_form){.needed = needed, .has_comments = true}, &r->csv));
    CVP_TRY(cvp_csv_blame(&r->csv, -1, check_keys(&r->csv)));
    if (r->csv.rows > MOST_RULES)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has more than %d rules", r->table->source, MOST_RULES);
    r->table->rows = calloc((size_t)r->csv.rows + 1, sizeof *r->table->rows);
    if (!r->table->rows)
        return no_memory();
    for (int64_t row = 0; row < r->csv.rows; row++)
        CVP_TRY(cvp_csv_blame(&r->csv, row, take_row(r, row)));
    return cvp_ok();
}

cvp_status cvp_table_parse(const char *text, size_t size, const char *source, cvp_variant_test is_known,
                           const void *context, cvp_table **table) {
    *table = NULL;
    reader r = {.table = calloc(1, sizeof *r.table), .is_known = is_known, .context = context};
    if (!r.table)
        return no_memory();
    r.table->source = strdup(source);
    const cvp_status status = r.table->source ? take_rules(&r, text, size) : no_memory();
    cvp_csv_free(&r.csv);
    if (status.code == CVP_OK)
        *table = r.table;
    else
        cvp_table_free(r.table);
    return status;
}

cvp_status cvp_table_text(const char *path, char **text, size_t *size) {
    const cvp_status status = cvp_text_read(path, CVP_MOST_LIST_MIB, text);
    *size = *text ? strlen(*text) : 0;
    return status;
}

cvp_status cvp_table_read(const char *path, cvp_variant_test is_known, const void *context, cvp_table **table) {
    *table = NULL;
    char *text = NULL;
    size_t size = 0;
    cvp_status status = cvp_table_text(path, &text, &size);
    if (status.code == CVP_OK)
        status = cvp_table_parse(text, size, path, is_known, context, table);
    free(text);
    return status;
}

void cvp_table_free(cvp_table *table) {
    if (!table)
        return;
    for (int64_t i = 0; i < table->count; i++)
        free(table->rows[i].text);
    free(table->rows);
    free(table->source);
    free(table);
}

#include "harness/results/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/cases/given.h"
#include "harness/formats/csv.h"

static csv_row begin_row(const result_table *table, const result_row *result) {
    csv_row row = {.stream = table->stream};
    csv_put_text(&row, case_format(result->c).text);
    csv_put_text(&row, result->backend);
    csv_put_text(&row, result->outcome->variant);
    return row;
}

static void put_detail(csv_row *row, const result_row *result, const char *detail) {
    const bool shows_error = result->has_tolerance && result->outcome->verdict == VERDICT_PASS;
    const short_text error = shows_error ? inexactness_text(result->outcome->finding.inexact) : (short_text){""};
    char *text = format_text("%s%s%s", error.text, shows_error && *detail ? "; " : "", detail);
    csv_put_text(row, text);
    free(text);
}

enum { REPEAT_COLUMNS = 3 };

static void put_repeats(csv_row *row, repeat_tally again) {
    csv_put_text(row, steadiness_name(again));
    csv_put_number(row, again.made > 0 ? again.made : (double)NAN, COUNT_DIGITS);
    csv_put_number(row, again.made > 0 ? again.failed : (double)NAN, COUNT_DIGITS);
}

static void write_verdict(const result_table *table, const result_row *result) {
    const outcome *o = result->outcome;
    const bool was_judged = o->verdict == VERDICT_PASS || o->verdict == VERDICT_FAIL;
    csv_row row = begin_row(table, result);
    csv_put_text(&row, result->profile);
    csv_put_text(&row, result->mode);
    csv_put_text(&row, verdict_name(o->verdict));
    csv_put_number(&row, was_judged ? o->finding.error : (double)NAN, MEASURED_DIGITS);
    csv_put_number(&row, was_judged ? o->finding.bound : (double)NAN, MEASURED_DIGITS);
    put_detail(&row, result, o->finding.detail);
    if (table->id == TABLE_CHECK)
        put_repeats(&row, (repeat_tally){0});
    csv_end_row(&row);
}

static short_text cut_note(void) {
    short_text note = {""};
    append_text(note.text, sizeof note.text, "cut short: over %d times the best so far", HOPELESS_FACTOR);
    return note;
}

static void write_time(const result_table *table, const result_row *result) {
    const outcome *o = result->outcome;
    const timing *t = &o->timing;
    const work needed = case_estimate(result->c);
    const double figures[] = {t->ns.value,
                              t->ns.low,
                              t->ns.high,
                              t->count,
                              needed.bytes_read + needed.bytes_written,
                              needed.operations,
                              result->floor.ns,
                              t->mhz > 0 ? t->mhz : (double)NAN,
                              t->throttled};
    const bool was_timed = t->count > 0;
    csv_row row = begin_row(table, result);
    csv_put_text(&row, verdict_name(o->verdict));
    for (int32_t i = 0; i < CVP_COUNT(figures); i++)
        csv_put_number(&row, was_timed ? round(figures[i]) : (double)NAN, COUNT_DIGITS);
    csv_put_number(&row, was_timed ? result->floor.ns / t->ns.value : (double)NAN, MEASURED_DIGITS);
    csv_put_text(&row, was_timed ? result->floor.limit : "");
    const char *detail = t->kept_throttled ? "throttled throughout, so those samples were kept" : o->finding.detail;
    put_detail(&row, result, t->cut_short ? cut_note().text : detail);
    csv_end_row(&row);
}

static void write_samples(const result_table *table, const result_row *result) {
    for (int32_t i = 0; i < result->outcome->timing.count; i++) {
        csv_row row = begin_row(table, result);
        csv_put_number(&row, round(result->outcome->timing.samples[i]), COUNT_DIGITS);
        csv_end_row(&row);
    }
}

static cvp_status flush(const result_table *table) {
    return fflush(table->stream) == 0 && !ferror(table->stream) ? cvp_ok() : io_failure("write", table->path);
}

static cvp_status write_header(const result_table *table) {
    fputs(table_header(table->id), table->stream);
    return flush(table);
}

cvp_status result_table_open(result_table *table, const char *folder, table_id id) {
    *table = (result_table){.id = id, .path = format_text("%s/%s.csv", folder, table_specs[id].name)};
    table->stream = fopen(table->path, "wbe");
    if (!table->stream)
        return io_failure("write", table->path);
    return write_header(table);
}

/* Whether a line ends within a quoted cell, given whether it starts in one. */
static bool ends_quoted(const char *line, bool quoted) {
    for (const char *c = line; *c; c++)
        quoted ^= *c == '"';
    return quoted;
}

static bool tells_of_fault(const char *line) {
    return strstr(line, ",fail,") || strstr(line, ",crash,") || strstr(line, ",timeout,");
}

/* Where the rows of the last case begin, or 0 if the header is not whole. If that case has a fault, which might not
 * show a second time, where they end. A row without its line end does not count. */
static int64_t kept_length(FILE *stream) {
    int64_t offset = 0, found = 0;
    char *line = NULL;
    size_t room = 0;
    case_id latest = {""};
    bool quoted = false, has_fault = false;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0 && line[length - 1] == '\n'; offset += length) {
        case_id id = {""};
        append_text(id.text, sizeof id.text, "%.*s", (int32_t)strcspn(line, ","), line);
        if (!quoted && strcmp(id.text, latest.text) != 0) {
            found = offset > 0 ? offset : length;
            latest = id;
            has_fault = false;
        }
        has_fault |= !quoted && tells_of_fault(line);
        quoted = ends_quoted(line, quoted);
        if (has_fault && !quoted)
            found = offset + length;
    }
    free(line);
    return found;
}

/* Where the whole rows end. A power cut can leave zeros in place of what had not reached the disk. */
static int64_t whole_length(FILE *stream, int64_t *rows) {
    int64_t offset = 0, found = 0;
    char *line = NULL;
    size_t room = 0;
    bool quoted = false;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0;) {
        if (line[length - 1] != '\n' || strlen(line) != (size_t)length)
            break;
        offset += length;
        quoted = ends_quoted(line, quoted);
        *rows += !quoted && found > 0;
        found = quoted ? found : offset;
    }
    free(line);
    return found;
}

/* Rows can be added only to a file of the same separators, columns and encoding. The header may be cut short. */
static bool has_own_header(const result_table *table) {
    const char *header = table_header(table->id);
    short_text found;
    const size_t length = fread(found.text, 1, strlen(header), table->stream);
    return fseeko(table->stream, 0, SEEK_SET) == 0 && memcmp(found.text, header, length) == 0;
}

bool result_table_can_resume(const char *folder, table_id id) {
    char *path = table_path(folder, id);
    const result_table table = {.id = id, .stream = fopen(path, "rbe")};
    free(path);
    if (!table.stream)
        return true;
    const bool is_own = has_own_header(&table);
    fclose(table.stream);
    return is_own;
}

cvp_status result_table_resume(result_table *table, const char *folder, table_id id) {
    *table = (result_table){.id = id, .path = format_text("%s/%s.csv", folder, table_specs[id].name)};
    table->stream = fopen(table->path, "a+be");
    if (!table->stream)
        return io_failure("write", table->path);
    if (!has_own_header(table))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s', line 1: another program saved this file, so it cannot be resumed; delete it, or choose "
                        "another --out",
                        table->path);
    const int64_t kept = id == TABLE_CHECK ? whole_length(table->stream, &table->rows) : kept_length(table->stream);
    if (ferror(table->stream))
        return io_failure("read", table->path);
    if (ftruncate(fileno(table->stream), kept) != 0 || fseeko(table->stream, 0, SEEK_END) != 0)
        return io_failure("write", table->path);
    return kept > 0 ? cvp_ok() : write_header(table);
}

cvp_status result_table_add(result_table *table, const result_row *row) {
    static void (*const writers[])(const result_table *, const result_row *) = {
        [OF_VERDICTS] = write_verdict, [OF_TIMES] = write_time, [OF_SAMPLES] = write_samples};
    const int64_t whole = ftello(table->stream);
    writers[table_specs[table->id].kind](table, row);
    const cvp_status status = flush(table);
    table->rows += status.code == CVP_OK;
    /* Half a row could read as a shorter time. */
    if (status.code != CVP_OK && ftruncate(fileno(table->stream), whole) != 0)
        return cvp_fail(status.code, "%s; its last row may be cut short", status.message);
    return status;
}

cvp_status result_table_close(result_table *table) {
    cvp_status status = table->stream ? sync_stream(table->stream, table->path) : cvp_ok();
    if (table->stream && fclose(table->stream) != 0)
        status = io_failure("write", table->path);
    free(table->path);
    *table = (result_table){0};
    return status;
}

/* For the last line of a row. No comma is quoted in the columns that it replaces. */
static void put_line_with_repeats(FILE *to, char *line, repeat_tally again) {
    for (int32_t i = 0; i < REPEAT_COLUMNS && strchr(line, ','); i++)
        *strrchr(line, ',') = '\0';
    fputs(line, to);
    csv_row row = {.stream = to, .begun = true};
    put_repeats(&row, again);
    csv_end_row(&row);
}

static void copy_with_repeats(FILE *from, FILE *to, const repeated_row *rows, int64_t count) {
    const repeated_row *next = rows;
    char *line = NULL;
    size_t room = 0;
    bool quoted = false;
    for (int64_t number = -1; getline(&line, &room, from) > 0; number += !quoted) {
        quoted = ends_quoted(line, quoted);
        if (!quoted && next < rows + count && next->number == number)
            put_line_with_repeats(to, line, next++->again);
        else
            fputs(line, to);
    }
    free(line);
}

static cvp_status rewrite_with_repeats(FILE *from, const char *path, const repeated_row *rows, int64_t count) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    copy_with_repeats(from, file.stream, rows, count);
    if (feof(from))
        return commit_synced(&file);
    const cvp_status status = io_failure("read", path);
    new_file_discard(&file);
    return status;
}

cvp_status result_table_close_with_repeats(result_table *table, const repeated_row *rows, int64_t count) {
    FILE *from = fopen(table->path, "rbe");
    if (!from)
        return io_failure("read", table->path);
    const cvp_status status = rewrite_with_repeats(from, table->path, rows, count);
    fclose(from);
    CVP_TRY(status);
    return result_table_close(table);
}

int64_t count_results(const int64_t verdicts[VERDICT_COUNT]) {
    int64_t total = 0;
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        total += verdicts[v];
    return total;
}

short_text tally_text(const int64_t verdicts[VERDICT_COUNT]) {
    short_text tally = {""};
    append_text(tally.text, sizeof tally.text, "%" PRId64 " passed, %" PRId64 " failed", verdicts[VERDICT_PASS],
                count_faults(verdicts));
    for (verdict v = VERDICT_UNSUPPORTED; v < VERDICT_COUNT; v++)
        if (verdicts[v] > 0)
            append_text(tally.text, sizeof tally.text, ", %" PRId64 " %s", verdicts[v], verdict_name(v));
    return tally;
}

/* The recall is rounded down, so that 1 means all. */
short_text inexactness_text(inexactness seen) {
    static const double PLACES = 1e4;
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "worst error %.2g beyond the usual bound", seen.worst);
    if (seen.wanted > 0)
        append_text(shown.text, sizeof shown.text, ", recall %.4f",
                    floor(PLACES * (double)seen.found / (double)seen.wanted) / PLACES);
    return shown;
}

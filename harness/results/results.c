#include "harness/results/results.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/cases/given.h"
#include "harness/formats/csv.h"
#include "harness/results/tally.h"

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

void put_repeats(csv_row *row, repeat_tally again) {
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

cvp_status result_table_write_header(const result_table *table) {
    fputs(table_header(table->id), table->stream);
    return flush(table);
}

cvp_status result_table_open(result_table *table, const char *folder, table_id id) {
    *table = (result_table){.id = id, .path = format_text("%s/%s.csv", folder, table_specs[id].name)};
    table->stream = fopen(table->path, "wbe");
    if (!table->stream)
        return io_failure("write", table->path);
    return result_table_write_header(table);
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

#include "harness/io/results.h"

#include <math.h>
#include <stdlib.h>

#include "harness/engine/memory.h"
#include "harness/io/csv.h"
#include "harness/io/paths.h"

enum { COUNT_DIGITS = 17, MEASURED_DIGITS = 4 };

static csv_row begin_row(const result_table *table, const result_row *result) {
    csv_row row = {.stream = table->stream};
    csv_put_text(&row, case_format(result->c).text);
    csv_put_text(&row, result->backend);
    csv_put_text(&row, result->outcome->variant);
    return row;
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
    csv_put_text(&row, o->finding.detail);
    csv_end_row(&row);
}

static void write_time(const result_table *table, const result_row *result) {
    const outcome *o = result->outcome;
    const timing *t = &o->timing;
    const work needed = result->c->suite->estimate(result->c);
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
    csv_put_text(&row, t->kept_throttled ? "throttled throughout, so those samples were kept" : o->finding.detail);
    csv_end_row(&row);
}

static void write_samples(const result_table *table, const result_row *result) {
    for (int32_t i = 0; i < result->outcome->timing.count; i++) {
        csv_row row = begin_row(table, result);
        csv_put_number(&row, round(result->outcome->timing.samples[i]), COUNT_DIGITS);
        csv_end_row(&row);
    }
}

static const struct {
    const char *header;
    void (*write)(const result_table *table, const result_row *result);
} formats[] = {
    [TABLE_VERDICTS] = {"profile,mode,verdict,error,bound,detail", write_verdict},
    [TABLE_TIMES] = {"verdict,median_ns,low_ns,high_ns,samples,bytes,operations,floor_ns,clock_mhz,throttled,"
                     "ceiling_share,limited_by,detail",
                     write_time},
    [TABLE_SAMPLES] = {"ns", write_samples},
};

static cvp_status flush(const result_table *table) {
    return fflush(table->stream) == 0 && !ferror(table->stream) ? cvp_ok() : io_failure("write", table->path);
}

cvp_status result_table_open(result_table *table, table_kind kind, const char *folder, const char *name) {
    *table = (result_table){.kind = kind, .path = format_text("%s/%s.csv", folder, name)};
    table->stream = fopen(table->path, "wbe");
    if (!table->stream)
        return io_failure("write", table->path);
    fprintf(table->stream, "case,backend,variant,%s\n", formats[kind].header);
    return flush(table);
}

cvp_status result_table_add(const result_table *table, const result_row *row) {
    formats[table->kind].write(table, row);
    return flush(table);
}

cvp_status result_table_close(result_table *table) {
    const cvp_status status = table->stream && fclose(table->stream) != 0 ? io_failure("write", table->path) : cvp_ok();
    free(table->path);
    *table = (result_table){0};
    return status;
}

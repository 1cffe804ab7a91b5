/* Prometheus's text format. It has no timestamps, which the textfile collector and the Pushgateway refuse. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"
#include "harness/report/second_look.h"
#include "harness/results/stored_names.h"

static void put_family(FILE *out, const char *name, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, help, name);
}

static void put_label(FILE *out, const char *name, const char *value) {
    fprintf(out, ",%s=", name);
    put_prometheus_string(out, value);
}

/* Those of every series, so that several machines' files can be served together. */
static void put_run_labels(FILE *out, const exported_run *e) {
    fputs("device=", out);
    put_prometheus_string(out, exported_fact(e, "device"));
    if (*e->shard)
        put_label(out, "shard", e->shard);
}

static void put_run_gauge(FILE *out, const exported_run *e, const char *name, const char *help, double value) {
    put_family(out, name, help);
    fprintf(out, "%s{", name);
    put_run_labels(out, e);
    fprintf(out, "} %.15g\n", value);
}

static int64_t count_standing(const history *h) {
    int64_t count = 0;
    for (int64_t i = 0; i < h->trouble_count; i++)
        count += is_standing(h->troubles[i].state);
    return count;
}

static void put_run(FILE *out, const exported_run *e) {
    static const char *const keys[] = {"driver", "toolkit", "cpu", "version", "commit"};
    put_family(out, "cvparity_run_info", "Where and from which build the run was made.");
    fputs("cvparity_run_info{", out);
    put_run_labels(out, e);
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        put_label(out, keys[i], exported_fact(e, keys[i]));
    fputs("} 1\n", out);
    put_run_gauge(out, e, "cvparity_run_finished", "1 if the run reached its end and is intact, else 0.", e->is_whole);
    put_run_gauge(out, e, "cvparity_run_start_time_seconds", "When the run started, since 1970.", e->run->started);
    put_run_gauge(out, e, "cvparity_faults", "Results with a fault, and all else that fails a run or its conformance.",
                  (double)verdict_faults(&e->verdict));
    put_run_gauge(out, e, "cvparity_slower_cases", "Cases for whose time scripts/nightly failed the night.",
                  (double)confirmed_slowdowns(e->run));
    if (e->history)
        put_run_gauge(out, e, "cvparity_standing_troubles", "Failures and losses of coverage that stand on this card.",
                      (double)count_standing(e->history));
    put_family(out, "cvparity_verdict", "1 for the run's verdict, and 0 for the others.");
    for (run_outcome which = 0; which < RUN_OUTCOMES; which++) {
        fputs("cvparity_verdict{", out);
        put_run_labels(out, e);
        put_label(out, "verdict", outcome_name(which));
        fprintf(out, "} %d\n", which == e->verdict.outcome);
    }
    if (e->verdict.scope.tolerance > 0)
        put_run_gauge(out, e, "cvparity_tolerance_ratio",
                      "The --tolerance by which floats were judged; absent if none.", e->verdict.scope.tolerance);
    put_run_gauge(out, e, "cvparity_passed_routines", "Routines with a case that passed.",
                  (double)e->verdict.scope.routines);
    put_run_gauge(out, e, "cvparity_passed_cases", "Cases that passed, in any variant.",
                  (double)e->verdict.scope.cases);
}

/* The number of the row's labels as they are written, so that texts which differ only in bad bytes are one series. */
static int64_t number_labels(text_pool *known, const exported_run *e, const stored_row *row, bool with_case) {
    char *text = NULL, *routine = routine_of(row->id);
    size_t size = 0;
    FILE *labels = text_stream(&text, &size);
    put_run_labels(labels, e);
    put_label(labels, "backend", row->backend);
    put_label(labels, "routine", routine);
    if (with_case) {
        put_label(labels, "case", row->id);
        put_label(labels, "variant", row->variant);
    }
    fclose(labels);
    const int64_t number = text_pool_number(known, text);
    free(text);
    free(routine);
    return number;
}

/* Zeros are written too, so that a series does not vanish when all is well. */
static void put_counts(FILE *out, const exported_run *e, const char *command, const stored_table *table) {
    text_pool labels = {0};
    int64_t *counts = allocate(table->count * VERDICT_COUNT, sizeof(int64_t));
    for (int64_t i = 0; i < table->count; i++)
        counts[number_labels(&labels, e, &table->rows[i], false) * VERDICT_COUNT + table->rows[i].verdict]++;
    for (int64_t i = 0; i < labels.count; i++)
        for (verdict v = 0; v < VERDICT_COUNT; v++)
            fprintf(out, "cvparity_results{%s,command=\"%s\",verdict=\"%s\"} %" PRId64 "\n", labels.texts[i], command,
                    verdict_name(v), counts[i * VERDICT_COUNT + v]);
    free(counts);
    text_pool_free(&labels);
}

static void put_times(FILE *out, const exported_run *e) {
    static const char *const families[][2] = {
        {"cvparity_median_seconds", "A case's median time; only for outputs that passed."},
        {"cvparity_median_low_seconds", "The lower end of the median's 95% interval."},
        {"cvparity_median_high_seconds", "The upper end of the median's 95% interval."},
        {"cvparity_ceiling_ratio", "The share reached of the card's measured ceiling."}};
    for (int32_t f = 0; f < CVP_COUNT(families) && e->time_count > 0; f++) {
        put_family(out, families[f][0], families[f][1]);
        text_pool labels = {0};
        for (int64_t i = 0; i < e->time_count; i++) {
            const stored_row *row = e->times[i].row;
            const double values[] = {row->median_ns / 1e9, row->low_ns / 1e9, row->high_ns / 1e9, row->ceiling_share};
            const int64_t next = labels.count;
            if (isfinite(values[f]) && number_labels(&labels, e, row, true) == next)
                fprintf(out, "%s{%s} %.15g\n", families[f][0], labels.texts[next], values[f]);
        }
        text_pool_free(&labels);
    }
}

void export_prometheus(FILE *out, const exported_run *e) {
    put_run(out, e);
    put_family(out, "cvparity_results", "Results by verdict; a result is a case in one variant and mode.");
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (has_verdicts(id))
            put_counts(out, e, table_specs[id].name, &e->run->tables[id]);
    put_times(out, e);
}

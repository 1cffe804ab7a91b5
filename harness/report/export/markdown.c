/* A comment for a pull request. Every text from a run is a code span of bounded length, and every table has a bounded
 * number of rows, which keeps the whole under GitHub's limit. */
#include <inttypes.h>
#include <math.h>

#include "harness/base/duration.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"

enum { MOST_FAULTS = 10, MOST_REGRESSIONS = 20, MOST_GAINS = 5, MOST_TIMES = 10, GITHUB_LIMIT = 65536 };
enum { MOST_ROW_BYTES = 5 * MOST_MARKDOWN_SPAN + 150, MOST_OTHER_BYTES = 2000 + 10 * MOST_MARKDOWN_SPAN };
_Static_assert((MOST_FAULTS + MOST_REGRESSIONS + MOST_GAINS + ENVIRONMENT_KEYS) * MOST_ROW_BYTES + MOST_OTHER_BYTES <
                   GITHUB_LIMIT,
               "a comment might be refused");

/* Why the run shows less than it should, or NULL. */
static const char *shortfall(const exported_run *e) {
    if (!e->run->is_finished)
        return "the run is unfinished";
    if (*e->shard)
        return "this is only one shard";
    if (exported_count(e, VERDICT_SKIPPED) > 0)
        return "some cases were skipped";
    if (exported_count(e, VERDICT_PASS) + exported_faults(e) == 0)
        return "nothing was checked";
    return e->baseline && !e->comparison.is_conclusive ? "nothing could be compared with the baseline" : NULL;
}

static void put_verdict(FILE *out, const exported_run *e) {
    const int64_t faults = exported_faults(e), regressions = regression_count(&e->comparison);
    const char *lack = shortfall(e), *separator = ": ";
    fprintf(out, "### cvparity %s", faults + regressions > 0 ? "FAILED" : lack ? "INCOMPLETE" : "PASSED");
    const struct {
        int64_t count;
        const char *noun;
    } found[] = {{faults, "fault"}, {regressions, "regression"}};
    for (int32_t i = 0; i < CVP_COUNT(found); i++) {
        if (found[i].count > 0) {
            fprintf(out, "%s%" PRId64 " %s%s", separator, found[i].count, found[i].noun, found[i].count > 1 ? "s" : "");
            separator = ", ";
        }
    }
    fprintf(out, "%s%s\n\n", lack ? separator : "", lack ? lack : "");
}

static void put_facts(FILE *out, const run_file *facts) {
    const char *const keys[] = {*run_file_value(facts, "device") ? "device" : "cpu", "driver", "commit", "shard",
                                "started"};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++) {
        if (*run_file_value(facts, keys[i])) {
            fprintf(out, "%s ", keys[i]);
            put_markdown_span(out, run_file_value(facts, keys[i]));
            fputs(i + 1 < CVP_COUNT(keys) ? ", " : "", out);
        }
    }
    fputc('\n', out);
}

static void put_comparison_summary(FILE *out, const exported_run *e) {
    const comparison *c = &e->comparison;
    fputs("- against the baseline: ", out);
    for (compared_verdict v = 0; v < COMPARED_COUNT; v++)
        if (c->counts[v] > 0 || v == COMPARED_SLOWER || v == COMPARED_SAME)
            fprintf(out, "%" PRId64 " %s%s", c->counts[v], compared_name(v), v == COMPARED_SAME ? "\n" : ", ");
    if (c->from_history < c->timed)
        fprintf(out, "- %" PRId64 " of %" PRId64 " ratios assume the noise between runs, for want of a history\n",
                c->timed - c->from_history, c->timed);
    if (c->devices_differ)
        fputs("- **The baseline is from another GPU model.**\n", out);
    if (!e->baseline->is_finished || *run_file_value(&e->baseline->facts, "shard"))
        fputs("- **The baseline is unfinished, or only one shard.**\n", out);
}

static void put_summary(FILE *out, const exported_run *e) {
    if (e->run->checks.exists)
        fprintf(out, "- check: %s\n", tally_text(e->check_verdicts).text);
    if (e->run->times.exists)
        fprintf(out, "- bench: %s\n", tally_text(e->bench_verdicts).text);
    if (*exported_fact(e, "sweep.started") || *exported_fact(e, "soak.started"))
        fputs("- the run's sweep or soak is not covered here\n", out);
    if (e->baseline)
        put_comparison_summary(out, e);
    fputs("- ", out);
    put_facts(out, &e->run->facts);
}

static void put_cell(FILE *out, const char *text) {
    put_markdown_cell(out, text);
    fputs(" | ", out);
}

static void begin_row(FILE *out, const char *id, const char *backend, const char *variant) {
    fputs("| ", out);
    put_cell(out, id);
    put_markdown_cell(out, backend);
    fputc(' ', out);
    put_cell(out, variant);
}

static void put_remainder(FILE *out, int64_t count, int64_t most, const char *place) {
    if (count > most)
        fprintf(out, "\n%" PRId64 " more are in %s.\n", count - most, place);
}

static void put_faults(FILE *out, const exported_run *e) {
    fputs("\n#### Faults\n\n| case | backend | mode | verdict | detail |\n|---|---|---|---|---|\n", out);
    const stored_table *const tables[] = {&e->run->checks, &e->run->times};
    int64_t shown = 0;
    for (int32_t t = 0; t < CVP_COUNT(tables); t++) {
        for (int64_t i = 0; i < tables[t]->count; i++) {
            const stored_row *row = &tables[t]->rows[i];
            if (!is_fault(row->verdict) || shown++ >= MOST_FAULTS)
                continue;
            begin_row(out, row->id, row->backend, row->variant);
            put_cell(out, row->mode);
            fprintf(out, "%s | ", verdict_name(row->verdict));
            put_markdown_cell(out, row->detail);
            fputs(" |\n", out);
        }
    }
    put_remainder(out, shown, MOST_FAULTS, "`check.csv` or `bench.csv`");
}

static void put_time(FILE *out, double ns) {
    fprintf(out, "%.20s | ", isnan(ns) ? "" : duration_text(ns).text);
}

static void put_changes(FILE *out, const comparison *c, bool of_gains) {
    const int64_t most = of_gains ? MOST_GAINS : MOST_REGRESSIONS;
    int64_t shown = 0;
    for (int64_t i = 0; i < c->count; i++) {
        const compared_case *one = &c->cases[i];
        if (!(of_gains ? one->verdict == COMPARED_FASTER : is_regression(one->verdict)) || shown++ >= most)
            continue;
        if (shown == 1)
            fprintf(out,
                    "\n#### %s\n\n| case | backend | before | now | ratio (interval) | verdict |\n"
                    "|---|---|--:|--:|--:|---|\n",
                    of_gains ? "Faster" : "Regressions");
        begin_row(out, one->id, one->backend, one->variant);
        put_time(out, one->old_ns);
        put_time(out, one->new_ns);
        if (!isnan(one->ratio))
            fprintf(out, "%.3g (%.3g to %.3g)", one->ratio, one->low, one->high);
        fprintf(out, " | %s ", compared_name(one->verdict));
        put_markdown_cell(out, one->detail);
        fputs(" |\n", out);
    }
    put_remainder(out, shown, most, "the output of `cvparity compare`");
}

static void put_environment(FILE *out, const environment_changes *changes) {
    if (changes->count > 0)
        fputs("\n#### Changed since the baseline\n\n| what | before | now |\n|---|---|---|\n", out);
    for (int32_t i = 0; i < changes->count; i++) {
        fprintf(out, "| %s | ", changes->items[i].key);
        put_cell(out, changes->items[i].before);
        put_markdown_cell(out, changes->items[i].after);
        fputs(" |\n", out);
    }
}

static void put_times(FILE *out, const exported_run *e) {
    fputs("\n#### Times\n\n| case | backend | median | of the ceiling |\n|---|---|--:|--:|\n", out);
    for (int64_t i = 0; i < cvp_min(e->time_count, MOST_TIMES); i++) {
        const stored_row *row = e->times[i].row;
        begin_row(out, row->id, row->backend, row->variant);
        put_time(out, row->median_ns);
        if (isfinite(row->ceiling_share))
            fprintf(out, "%.3g%%", 100 * row->ceiling_share);
        fputs(" |\n", out);
    }
    put_remainder(out, e->time_count, MOST_TIMES, "`bench.csv`");
}

void export_markdown(FILE *out, const exported_run *e) {
    put_verdict(out, e);
    put_summary(out, e);
    if (exported_faults(e) > 0)
        put_faults(out, e);
    if (e->baseline) {
        put_changes(out, &e->comparison, false);
        put_changes(out, &e->comparison, true);
        put_environment(out, &e->comparison.environment);
    } else if (e->time_count > 0) {
        put_times(out, e);
    }
}

/* A comment for a pull request. Every text from a run is a code span of bounded length, and every table has a bounded
 * number of rows, which keeps the whole under GitHub's limit. */
#include <inttypes.h>
#include <math.h>

#include "harness/base/duration.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"
#include "harness/report/second_look.h"

enum { MOST_FAULTS = 10, MOST_REGRESSIONS = 20, MOST_GAINS = 5, MOST_TIMES = 10, MOST_GROUPS = 2, MOST_SHIFTS = 3 };
enum {
    MOST_ROW_BYTES = 5 * MOST_MARKDOWN_SPAN + 150,
    MOST_CHANGE_BYTES = 2 * MOST_MARKDOWN_SPAN + 40,
    MOST_OTHER_BYTES = 3000 + (10 + MOST_SHIFTS + REASON_KINDS) * MOST_MARKDOWN_SPAN
};
_Static_assert((MOST_FAULTS + MOST_REGRESSIONS + MOST_GAINS) * MOST_ROW_BYTES + ENVIRONMENT_KEYS * MOST_CHANGE_BYTES +
                       MOST_GROUPS * MOST_GROUP_BYTES + MOST_OTHER_BYTES <
                   GITHUB_LIMIT,
               "a comment might be refused");

static void put_count(FILE *out, const char **separator, int64_t count, const char *noun) {
    if (count == 0)
        return;
    fprintf(out, "%s%" PRId64 " %s%s", *separator, count, noun, count > 1 ? "s" : "");
    *separator = ", ";
}

static int64_t row_faults(const run_verdict *v) {
    return v->reasons[REASON_FAULTS].count + v->reasons[REASON_PEER_FAULTS].count;
}

/* A baseline or a history can only make the run's verdict worse. */
static void put_verdict(FILE *out, const exported_run *e) {
    const run_verdict *v = &e->verdict;
    const int64_t regressions = e->baseline ? regression_count(&e->comparison) : confirmed_slowdowns(e->run);
    const short_text standing = e->history ? standing_tally(e->history, -1) : (short_text){""};
    const bool has_failed = v->outcome > RUN_INCOMPLETE || regressions > 0 || *standing.text;
    if (!has_failed && v->outcome == RUN_PASSED) {
        if (e->baseline && !e->comparison.is_conclusive)
            fprintf(out, "### cvparity INCOMPLETE: nothing could be compared with the baseline%s\n\n",
                    tolerance_text(&v->scope).text);
        else
            fprintf(out, "### cvparity PASSED: %s\n\n", scope_text(&v->scope).text);
        return;
    }
    const char *separator = ": ";
    fprintf(out, "### cvparity %s", has_failed ? "FAILED" : "INCOMPLETE");
    if (v->outcome == RUN_NOT_CONFORMANT) {
        fputs(": NOT CONFORMANT", out);
        separator = ", ";
    }
    put_count(out, &separator, row_faults(v), "fault");
    put_count(out, &separator, regressions, "regression");
    if (v->outcome != RUN_PASSED && row_faults(v) == 0)
        fprintf(out, "%s%s", separator, reason_summary(v, gravest_reason(v)).text);
    if (*standing.text)
        fprintf(out, "%s%s over time", *separator == ':' && v->outcome == RUN_PASSED ? ": " : "; ", standing.text);
    fprintf(out, "%s\n\n", tolerance_text(&v->scope).text);
}

static void put_reasons(FILE *out, const run_verdict *v) {
    for (reason_kind kind = 0; kind < REASON_KINDS; kind++) {
        const char *detail = v->reasons[kind].detail;
        if (v->reasons[kind].count == 0 || kind == REASON_FAULTS ||
            (kind == gravest_reason(v) && !*detail && !row_faults(v)))
            continue;
        fprintf(out, "- %s%s", reason_summary(v, kind).text, *detail ? ": " : "");
        put_markdown_span(out, detail);
        fputc('\n', out);
    }
    if (v->must_pass.is_asked_for)
        fprintf(out, "- must-pass list: %" PRId64 " of %" PRId64 " cases passed, %" PRId64 " waived\n",
                v->must_pass.passed, v->must_pass.required, v->must_pass.waived);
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
    for (int64_t i = 0; i < cvp_min(c->shifts.count, MOST_SHIFTS); i++) {
        fputs("- ", out);
        put_markdown_span(out, shift_text(&c->shifts.items[i]).text);
        fputc('\n', out);
    }
    if (c->from_history < c->timed)
        fprintf(out, "- %" PRId64 " of %" PRId64 " ratios assume the noise between runs, for want of a history\n",
                c->timed - c->from_history, c->timed);
    if (c->devices_differ)
        fputs("- **The baseline is from another GPU model.**\n", out);
    if (!e->baseline->is_finished || *run_file_value(&e->baseline->facts, "shard"))
        fputs("- **The baseline is unfinished, or only one shard.**\n", out);
}

static void put_summary(FILE *out, const exported_run *e) {
    put_reasons(out, &e->verdict);
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (e->verdict.covers[id])
            fprintf(out, "- %s: %s\n", table_specs[id].name, table_tally(&e->verdict, id).text);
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
    const stored_table *tables = e->run->tables;
    int64_t shown = 0;
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        for (int64_t i = 0; has_verdicts(id) && i < tables[id].count; i++) {
            const stored_row *row = &tables[id].rows[i];
            if (!is_fault(row->verdict) || shown++ >= MOST_FAULTS)
                continue;
            begin_row(out, row->id, row->backend, row->variant);
            put_cell(out, row->mode);
            fprintf(out, "%s%s%s | ", verdict_name(row->verdict), is_unsteady(row->again) ? ", " : "",
                    is_unsteady(row->again) ? steadiness_name(row->again) : "");
            put_markdown_cell(out, row->detail);
            fputs(" |\n", out);
        }
    }
    put_remainder(out, shown, MOST_FAULTS, "the run's tables");
}

static void put_time(FILE *out, double ns) {
    fprintf(out, "%.20s | ", isnan(ns) ? "" : duration_text(ns).text);
}

static void put_changes(FILE *out, const comparison *c, bool of_gains) {
    const int64_t most = of_gains ? MOST_GAINS : MOST_REGRESSIONS;
    int64_t shown = 0;
    for (int64_t i = 0; i < c->count; i++) {
        const compared_case *one = &c->cases[i];
        const bool is_gain = one->verdict == COMPARED_FASTER || one->verdict == COMPARED_FIXED;
        const bool is_loss = is_bad(one->verdict) && one->verdict != COMPARED_FAILING; /* that is among the faults */
        if (!(of_gains ? is_gain : is_loss) || shown++ >= most)
            continue;
        if (shown == 1)
            fprintf(out,
                    "\n#### %s\n\n| case | backend | before | now | ratio (interval) | verdict |\n"
                    "|---|---|--:|--:|--:|---|\n",
                    of_gains ? "Faster or fixed" : "Regressions");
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
    if (e->history)
        put_markdown_troubles(out, e->history, MOST_GROUPS);
    if (row_faults(&e->verdict) > 0)
        put_faults(out, e);
    if (e->baseline) {
        put_changes(out, &e->comparison, false);
        put_changes(out, &e->comparison, true);
        put_environment(out, &e->comparison.environment);
    } else if (e->time_count > 0) {
        put_times(out, e);
    }
}

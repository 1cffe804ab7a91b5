#include "harness/cli/audit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/display.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/formats/csv.h"

enum { MOST_SHOWN = 5 };

static void put_row(FILE *stream, const audit_row *row) {
    csv_row line = {.stream = stream};
    csv_put_text(&line, row->id.text);
    csv_put_number(&line, round(row->ns), 17);
    csv_put_text(&line, row->against);
    csv_put_number(&line, round(row->against_ns), 17);
    csv_put_number(&line, row->ratio, 4);
    csv_end_row(&line);
}

void audit_add_row(audit *a, case_id id, double ns, const char *against, double against_ns) {
    a->rows = grow(a->rows, a->count, sizeof(audit_row));
    audit_row *row = &a->rows[a->count++];
    *row = (audit_row){.id = id, .ns = ns, .against_ns = against_ns, .ratio = ns / against_ns};
    append_text(row->against, sizeof row->against, "%s", against);
    put_row(a->stream, row);
}

static int by_falling_ratio(const void *left, const void *right) {
    const audit_row *a = left, *b = right;
    return (a->ratio < b->ratio) - (a->ratio > b->ratio);
}

void audit_print_worst(audit *a, int64_t first, int64_t end) {
    qsort(a->rows + first, (size_t)(end - first), sizeof(audit_row), by_falling_ratio);
    for (const audit_row *row = a->rows + first; row < a->rows + cvp_min(end, first + MOST_SHOWN); row++)
        printf("  %+6.1f%%  %s: %s, against %s for %s\n", 100 * (row->ratio - 1), row->id.text,
               duration_text(row->ns).text, duration_text(row->against_ns).text, row->against);
}

/* Replaces the rows in the order measured with those in the report's order. */
static cvp_status rewrite_rows(const audit *a) {
    new_file file;
    CVP_TRY(new_file_open(&file, a->path));
    fputs(table_header(TABLE_AUDIT), file.stream);
    for (int64_t i = 0; i < a->count; i++)
        put_row(file.stream, &a->rows[i]);
    CVP_TRY(commit_synced(&file));
    printf("Results in %s\n", a->path);
    return cvp_ok();
}

static const char *backend_name(const audit *a) {
    return a->probe.supervisor.setting.backends[0].name;
}

static cvp_status require_routines(const audit *a) {
    for (const test_case *c = a->cases.cases; c < a->cases.cases + a->cases.count; c++)
        if (!supervisor_offers(&a->probe.supervisor, c->suite))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no %s, which this audit would time", backend_name(a),
                            c->suite->name);
    return cvp_ok();
}

/* A lack of variants or of positions is not to blame for cases that were declined or failed. */
static cvp_status explain_gaps(const audit *a, const audit_kind *kind) {
    const probe *p = &a->probe;
    if (p->skips > 0)
        return cvp_fail(CVP_IO_ERROR, "some cases were skipped, and a skip is not a pass");
    if (a->count == 0 && (a->untimed == 0 || p->faults + p->declines == 0))
        return cvp_fail(CVP_IO_ERROR, "nothing was compared: that takes %s", kind->needs);
    if (a->untimed == 0)
        return cvp_ok();
    const char *cause = p->declines > 0 && p->faults > 0 ? "declined or failed them"
                        : p->declines > 0                ? "declined them"
                        : p->faults > 0                  ? "failed them"
                                                         : "has no named variant that takes them";
    return cvp_fail(CVP_IO_ERROR, "%" PRId64 " of %" PRId64 " cases gave no times to compare: %s %s", a->untimed,
                    a->cases.count, backend_name(a), cause);
}

static cvp_status conduct(audit *a, const audit_kind *kind) {
    const options *o = a->options;
    CVP_TRY(kind->choose(a));
    CVP_TRY(run_record_claim(&a->record, o, kind->name, RESUMES_NOTHING));
    CVP_TRY(probe_open(&a->probe, o, 0.005));
    if (kind->fit)
        CVP_TRY(kind->fit(a));
    CVP_TRY(require_routines(a));
    const run_description run = {.seed = (uint32_t)option_number(o, OPTION_SEED, 0)};
    CVP_TRY(run_record_start(&a->record, &a->probe.supervisor, run));
    a->path = format_text("%s/%s.csv", a->record.folder, kind->name);
    a->stream = fopen(a->path, "wbe");
    if (!a->stream || fputs(table_header(TABLE_AUDIT), a->stream) < 0 || fflush(a->stream) != 0)
        return io_failure("write", a->path);
    const double started = monotonic_seconds();
    for (int64_t i = 0; i < a->cases.count; i++) {
        progress_show(i, a->cases.count, monotonic_seconds() - started, case_format(&a->cases.cases[i]).text);
        CVP_TRY(kind->measure(a, &a->cases.cases[i]));
        if (fflush(a->stream) != 0)
            return io_failure("write", a->path);
    }
    progress_clear();
    kind->report(a);
    CVP_TRY(rewrite_rows(a));
    run_file *facts = &a->record.file;
    run_file_set_own(facts, "rows", "%" PRId64, a->count);
    run_file_set_own(facts, "misses", "%d", a->missed);
    run_file_set_own(facts, "gaps", "%d", conclude(explain_gaps(a, kind)) != EXIT_WELL);
    return probe_close(&a->probe);
}

static exit_code run(const options *o) {
    audit a = {.options = o};
    const cvp_status ending = conduct(&a, o->given[OPTION_STEPS] ? &steps_audit : &shapes_audit);
    probe_close(&a.probe);
    if (a.stream)
        fclose(a.stream);
    free(a.path);
    free(a.steps);
    free(a.cases.cases);
    free(a.rows);
    if (a.record.has_started)
        run_file_set_own(&a.record.file, "faults", "%" PRId64, a.probe.faults);
    return run_record_end(&a.record, ending);
}

const command audit_command = {
    .name = "audit",
    .operands = " [ROUTINE... KEY=VALUE... | --steps FILTER...]",
    .summary = "Measure how near the dispatch comes to the best variant, or look for cliffs in its time",
    .details = "Draws shapes that the default sweep lacks: of the routines named, else of all that have variants in\n"
               "the backend, within what it takes. KEY=VALUE fixes a parameter in them. Writes\n"
               "audit.csv, and exits with 1 if the dispatch loses over 5% in the geometric mean, or 25% on a shape.\n"
               "With --steps it times the dispatch alone along each series, writes steps.csv, and exits with 1 if\n"
               "a position costs over 35% more than the one before.\n" FILTER_HELP,
    .takes = PROBE_OPTIONS | TAKES(OPTION_TABLE) | TAKES(OPTION_SEED) | TAKES(OPTION_FIX) | TAKES(OPTION_SHAPES) |
             TAKES(OPTION_STEPS),
    .run = run,
};

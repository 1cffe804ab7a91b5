/* JUnit XML, a test per case and variant, with the real messages. */
#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"
#include "harness/results/rerun.h"
#include "harness/results/stored_names.h"

typedef enum ending { ENDS_WELL, ENDS_FAILURE, ENDS_ERROR, ENDS_SKIPPED, ENDINGS } ending;

typedef struct junit {
    FILE *body; /* held back, because the totals come first */
    int64_t tests, counts[ENDINGS];
} junit;

typedef struct junit_test {
    const char *class_name, *name, *message, *repro;
    ending ends;
} junit_test;

static void add_test(junit *j, junit_test test) {
    static const char *const elements[] = {
        [ENDS_FAILURE] = "failure", [ENDS_ERROR] = "error", [ENDS_SKIPPED] = "skipped"};
    j->tests++;
    j->counts[test.ends]++;
    fputs("    <testcase classname=\"", j->body);
    put_xml_text(j->body, test.class_name);
    fputs("\" name=\"", j->body);
    put_xml_text(j->body, test.name);
    if (test.ends == ENDS_WELL) {
        fputs("\"/>\n", j->body);
        return;
    }
    fprintf(j->body, "\"><%s message=\"", elements[test.ends]);
    put_xml_text(j->body, test.message);
    fputs("\">", j->body);
    put_xml_text(j->body, test.repro);
    fprintf(j->body, "</%s></testcase>\n", elements[test.ends]);
}

static void add_row(junit *j, table_id id, const recorded_call *call, const stored_row *row) {
    static const ending endings[VERDICT_COUNT] = {
        [VERDICT_PASS] = ENDS_WELL,     [VERDICT_FAIL] = ENDS_FAILURE,        [VERDICT_CRASH] = ENDS_ERROR,
        [VERDICT_TIMEOUT] = ENDS_ERROR, [VERDICT_UNSUPPORTED] = ENDS_SKIPPED, [VERDICT_SKIPPED] = ENDS_SKIPPED,
        [VERDICT_WAIVED] = ENDS_SKIPPED};
    const bool has_group = id != TABLE_CHECK, has_mode = has_own_mode(row);
    char *routine = routine_of(row->id);
    char *class_name =
        format_text("%s%s%s.%s", has_group ? call->command : "", has_group ? "." : "", row->backend, routine);
    char *name = format_text("%s%s%s%s%s", row->id, *row->variant ? " " : "", row->variant, has_mode ? " " : "",
                             has_mode ? row->mode : "");
    char *message = format_text("%s: %s", verdict_name(row->verdict), row->detail);
    char *repro = row->verdict == VERDICT_PASS ? NULL : rerun_line(call, row);
    add_test(j, (junit_test){class_name, name, message, repro, endings[row->verdict]});
    free(repro);
    free(message);
    free(name);
    free(class_name);
    free(routine);
}

/* A sweep or a soak has tens of thousands of rows, and others on each run, so only their mishaps are tests. */
static void add_table(junit *j, const stored_run *run, table_id id) {
    const stored_table *table = &run->tables[id];
    recorded_call call = rerun_read(&run->facts, table_specs[id].command);
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++)
        if (id == TABLE_CHECK || id == TABLE_BENCH || is_fault(row->verdict) || row->verdict == VERDICT_SKIPPED)
            add_row(j, id, &call, row);
    rerun_free(&call);
}

/* Faults are tests already. Shards are reported one by one, so being one is only in the suite's name. */
static void add_reasons(junit *j, const run_verdict *v) {
    for (reason_kind kind = 0; kind < REASON_KINDS; kind++) {
        if (v->reasons[kind].count == 0 || kind == REASON_FAULTS || kind == REASON_PEER_FAULTS || kind == REASON_SHARD)
            continue;
        const bool is_lack = reason_outcome(kind) == RUN_INCOMPLETE;
        char *message = reason_text(v, kind);
        add_test(j, (junit_test){"cvparity", is_lack ? "the run finishes" : "the run passes", message, "",
                                 is_lack ? ENDS_ERROR : ENDS_FAILURE});
        free(message);
    }
    if (j->tests == 0 && v->outcome == RUN_PASSED)
        add_test(j, (junit_test){"cvparity", "the run passes", "", "", ENDS_WELL});
}

void put_junit(FILE *out, const stored_run *run, const run_verdict *v) {
    char *body = NULL;
    size_t size = 0;
    junit j = {.body = text_stream(&body, &size)};
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (v->covers[id] && has_verdicts(id))
            add_table(&j, run, id);
    add_reasons(&j, v);
    fclose(j.body);

    const char *shard = v->scope.is_shard ? run_file_value(&run->facts, "shard") : "";
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  " JUNIT_MARK "%s",
            *shard ? ", only shard " : "");
    put_xml_text(out, shard);
    fprintf(out, "\" tests=\"%" PRId64 "\" failures=\"%" PRId64 "\" errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n",
            j.tests, j.counts[ENDS_FAILURE], j.counts[ENDS_ERROR], j.counts[ENDS_SKIPPED]);
    fprintf(out,
            "    <properties><property name=\"verdict\" value=\"%s\"/><property name=\"scope\" value=\"%s\"/>"
            "</properties>\n",
            outcome_name(v->outcome), scope_text(&v->scope).text);
    fwrite(body, 1, size, out);
    fputs("  </testsuite>\n</testsuites>\n", out);
    free(body);
}

void export_junit(FILE *out, const exported_run *e) {
    put_junit(out, e->run, &e->verdict);
}

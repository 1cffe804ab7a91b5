/* JUnit XML, with the real messages. A result that went wrong is a test of its own, and the others share one for
 * each class, mode and verdict, because CI services refuse a large file. */
#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"
#include "harness/results/rerun.h"
#include "harness/results/stored_names.h"

typedef enum ending { ENDS_WELL, ENDS_FAILURE, ENDS_ERROR, ENDS_SKIPPED, ENDINGS } ending;

/* Once the file has grown so far, waived and skipped results are grouped too, and at last faults. */
enum { ROOM_FOR_SKIPS = 1 << 20, ROOM_FOR_FAULTS = 8 << 20 };

typedef struct row_group {
    const stored_row *first;
    table_id table;
    int64_t count;
} row_group;

typedef struct junit {
    FILE *body; /* held back, because the totals come first */
    int64_t tests, counts[ENDINGS];
    bool lists_all;
    text_pool group_keys;
    row_group *groups;
} junit;

typedef struct junit_test {
    const char *class_name, *name, *message, *repro;
    ending ends;
    int64_t results; /* 0 unless it is a group */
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
    if (test.results > 0)
        fprintf(j->body, "\" assertions=\"%" PRId64, test.results);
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

static const ending endings[VERDICT_COUNT] = {
    [VERDICT_PASS] = ENDS_WELL,     [VERDICT_FAIL] = ENDS_FAILURE,        [VERDICT_CRASH] = ENDS_ERROR,
    [VERDICT_TIMEOUT] = ENDS_ERROR, [VERDICT_UNSUPPORTED] = ENDS_SKIPPED, [VERDICT_SKIPPED] = ENDS_SKIPPED,
    [VERDICT_WAIVED] = ENDS_SKIPPED};

/* Free it. */
static char *class_of(table_id id, const stored_row *row) {
    const bool has_prefix = id != TABLE_CHECK;
    return format_text("%s%s%s.%.*s", has_prefix ? table_specs[id].command : "", has_prefix ? "." : "", row->backend,
                       (int32_t)strcspn(row->id, "/"), row->id);
}

static void add_row(junit *j, table_id id, const recorded_call *call, const stored_row *row) {
    const bool has_mode = has_own_mode(row);
    char *class_name = class_of(id, row);
    char *name = format_text("%s%s%s%s%s", row->id, *row->variant ? " " : "", row->variant, has_mode ? " " : "",
                             has_mode ? row->mode : "");
    char *message =
        format_text("%s: %s%s", verdict_name(row->verdict), row->detail, steadiness_remark(row->again).text);
    char *repro = row->verdict == VERDICT_PASS ? NULL : rerun_line(call, row);
    add_test(j, (junit_test){class_name, name, message, repro, endings[row->verdict], 0});
    free(repro);
    free(message);
    free(name);
    free(class_name);
}

static void join_group(junit *j, table_id id, const stored_row *row) {
    char *class_name = class_of(id, row);
    const int64_t known = j->group_keys.count;
    const int64_t number = row_key_number(&j->group_keys, class_name, row->mode, verdict_name(row->verdict));
    free(class_name);
    if (number == known) {
        j->groups = grow(j->groups, known, sizeof(row_group));
        j->groups[number] = (row_group){row, id, 0};
    }
    j->groups[number].count++;
}

/* Its name has no count, so that a CI service knows it again on the next day. */
static void add_group(junit *j, const row_group *group) {
    const stored_row *row = group->first;
    const bool has_mode = has_own_mode(row);
    char *class_name = class_of(group->table, row);
    char *name =
        format_text("cases: %s%s%s", verdict_name(row->verdict), has_mode ? ", mode " : "", has_mode ? row->mode : "");
    char *message = format_text("%" PRId64 " in %s.csv, such as %s: %s", group->count, table_specs[group->table].name,
                                row->id, row->detail);
    add_test(j, (junit_test){class_name, name, message, "", endings[row->verdict], group->count});
    free(message);
    free(name);
    free(class_name);
}

static bool is_own_test(const junit *j, verdict v) {
    if (j->lists_all)
        return true;
    if (v == VERDICT_PASS || v == VERDICT_UNSUPPORTED)
        return false;
    return ftell(j->body) < (is_fault(v) ? ROOM_FOR_FAULTS : ROOM_FOR_SKIPS);
}

/* A sweep or a soak has tens of thousands of rows, and others on each run, so only their mishaps are tests. */
static void add_table(junit *j, const stored_run *run, table_id id) {
    const stored_table *table = &run->tables[id];
    recorded_call call = rerun_read(&run->facts, table_specs[id].command);
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++) {
        if (id != TABLE_CHECK && id != TABLE_BENCH && !is_fault(row->verdict) && row->verdict != VERDICT_SKIPPED)
            continue;
        if (is_own_test(j, row->verdict))
            add_row(j, id, &call, row);
        else
            join_group(j, id, row);
    }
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
                                 is_lack ? ENDS_ERROR : ENDS_FAILURE, 0});
        free(message);
    }
    if (j->tests == 0 && v->outcome == RUN_PASSED)
        add_test(j, (junit_test){"cvparity", "the run passes", "", "", ENDS_WELL, 0});
}

static void write_junit(FILE *out, const stored_run *run, const run_verdict *v, bool lists_all) {
    char *body = NULL;
    size_t size = 0;
    junit j = {.body = text_stream(&body, &size), .lists_all = lists_all};
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (v->covers[id] && has_verdicts(id))
            add_table(&j, run, id);
    for (int64_t i = 0; i < j.group_keys.count; i++)
        add_group(&j, &j.groups[i]);
    text_pool_free(&j.group_keys);
    free(j.groups);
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

void put_junit(FILE *out, const stored_run *run, const run_verdict *v) {
    write_junit(out, run, v, false);
}

void export_junit_all(FILE *out, const exported_run *e) {
    write_junit(out, e->run, &e->verdict, true);
}

void export_junit(FILE *out, const exported_run *e) {
    put_junit(out, e->run, &e->verdict);
}

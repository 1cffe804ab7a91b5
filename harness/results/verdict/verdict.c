#include "harness/results/verdict/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/engine/cases/suite.h"
#include "harness/results/rerun.h"
#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/results/tally.h"

typedef struct judgement {
    const stored_run *run;
    verdict_request request;
    run_verdict *v;
    text_pool routines, cases, backends; /* with a pass */
    bool has_untold_audit;
} judgement;

void add_reason(run_verdict *v, reason_kind kind, int64_t count, const char *detail) {
    if (count <= 0)
        return;
    run_reason *reason = &v->reasons[kind];
    reason->count += count;
    append_text(reason->detail, sizeof reason->detail, "%s%s", *reason->detail && *detail ? "; " : "", detail);
    hide_controls(reason->detail);
    if (reason_outcome(kind) > v->outcome)
        v->outcome = reason_outcome(kind);
}

int64_t verdict_faults(const run_verdict *v) {
    int64_t faults = 0;
    for (reason_kind kind = 0; kind < REASON_KINDS; kind++)
        faults += reason_outcome(kind) > RUN_INCOMPLETE ? v->reasons[kind].count : 0;
    return faults;
}

static const char *own_fact(const stored_run *run, table_id id, const char *key) {
    return run_file_value_of(&run->facts, table_specs[id].command, key);
}

/* `backends` reads "NAME VERSION; NAME VERSION", and the first is under test. Without it, that is the built-in one. */
short_text subject_of(const stored_run *run, table_id id) {
    const stored_table *table = &run->tables[id];
    const char *backends = own_fact(run, id, "backends"), *found = "";
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++) {
        const size_t length = strlen(row->backend);
        const bool is_first = strncmp(backends, row->backend, length) == 0 && backends[length] == ' ';
        const bool stands_in = !*backends && (!*found || strcmp(row->backend, "gpu") == 0);
        if (stands_in || (is_first && length > strlen(found)))
            found = row->backend;
    }
    short_text name = {""};
    append_text(name.text, sizeof name.text, "%.*s", (int32_t)(*found ? strlen(found) : strcspn(backends, " ")),
                *found ? found : backends);
    return name;
}

/* Release 1.0 named a card for the whole folder, also if only a peer or another command used it. */
static bool ran_on_gpu(const stored_run *run, table_id id, const char *subject) {
    const char *memory = own_fact(run, id, "memory");
    if (*memory)
        return strcmp(memory, "device") == 0 || strcmp(memory, "own-device") == 0;
    return strcmp(subject, "gpu") == 0 || (*device_of(run) && strcmp(subject, "ref") != 0);
}

static void note_profile(run_coverage *scope, const char *name) {
    scope->is_strict |= strcmp(name, profile_name(PROFILE_STRICT)) == 0;
    scope->is_portable |= strcmp(name, profile_name(PROFILE_PORTABLE)) == 0;
}

/* `ran` gets the routines of which the backend under test was judged on some case. */
static void count_rows(judgement *j, table_id id, const char *subject, text_pool *ran) {
    const stored_table *table = &j->run->tables[id];
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++) {
        if (id == TABLE_BENCH && strcmp(row->backend, subject) != 0) {
            j->v->peer_counts[row->verdict]++;
            continue;
        }
        j->v->counts[id][row->verdict]++;
        if (row->verdict == VERDICT_UNSUPPORTED)
            continue;
        char *routine = routine_of(row->id);
        text_pool_number(ran, routine);
        if (row->verdict == VERDICT_PASS) {
            text_pool_number(&j->routines, routine);
            text_pool_number(&j->cases, row->id);
            note_profile(&j->v->scope, row->profile);
        }
        free(routine);
    }
}

static void widen_scope(judgement *j, table_id id, const char *subject) {
    run_coverage *scope = &j->v->scope;
    const char *variants = own_fact(j->run, id, "variants");
    const bool is_usual = !*variants || strcmp(variants, "*") == 0 || (id == TABLE_BENCH && !*own_variant(variants));
    const bool on_gpu = ran_on_gpu(j->run, id, subject);
    scope->on_gpu |= on_gpu;
    scope->on_host |= !on_gpu;
    scope->has_some_variants |= !is_usual;
    scope->is_bare |= has_word(own_fact(j->run, id, "modes"), "bare");
    scope->has_waivers |= j->v->counts[id][VERDICT_WAIVED] > 0;
    scope->tolerance = fmax(scope->tolerance, recorded_tolerance(&j->run->facts, table_specs[id].command));
    note_profile(scope, own_fact(j->run, id, "profile"));
    text_pool_number(&j->backends, subject);
}

static void require_named_routines(judgement *j, table_id id, const text_pool *ran) {
    char *list = format_text("%s", own_fact(j->run, id, "routines"));
    for (char *rest = list, *name; (name = strsep(&rest, "; "));) {
        char *detail = format_text("%s in %s", name, table_specs[id].command);
        add_reason(j->v, REASON_IDLE_ROUTINE, *name && text_pool_find(ran, name) < 0, detail);
        free(detail);
    }
    free(list);
}

static int64_t own_count(const stored_run *run, table_id id, const char *key) {
    return cvp_min(strtoll(own_fact(run, id, key), NULL, 10), INT32_MAX);
}

/* Its table has only the times that passed, so run.csv tells the rest. */
static void judge_audit(judgement *j, table_id id) {
    add_reason(j->v, REASON_AUDIT_FAULTS, own_count(j->run, id, "faults"), "");
    add_reason(j->v, REASON_AUDIT_MISSED, own_count(j->run, id, "misses"), "");
    add_reason(j->v, REASON_AUDIT_GAPS, own_count(j->run, id, "gaps"), "");
}

static void judge_command(judgement *j, table_id id) {
    const char *command = table_specs[id].command;
    const short_text subject = subject_of(j->run, id);
    const int64_t *counts = j->v->counts[id];
    text_pool ran = {0};
    j->v->covers[id] = true;
    count_rows(j, id, subject.text, &ran);
    widen_scope(j, id, subject.text);
    add_reason(j->v, REASON_FAULTS, count_faults(counts), "");
    add_reason(j->v, REASON_SKIPS, counts[VERDICT_SKIPPED], "");
    if (table_specs[id].kind == OF_RATIOS)
        judge_audit(j, id);

    /* What one shard lacks, another may have. */
    const bool is_shard = *own_fact(j->run, id, "shard");
    j->v->scope.is_shard |= is_shard;
    if (!has_finished(j->run, command)) {
        add_reason(j->v, REASON_UNFINISHED, 1, own_fact(j->run, id, "ending"));
    } else if (counts[VERDICT_PASS] + count_faults(counts) == 0) {
        char *detail = format_text("%s%sin %s", subject.text, *subject.text ? " passed no case " : "", command);
        add_reason(j->v, REASON_NOTHING_CHECKED, !is_shard || j->request.command, detail);
        free(detail);
    } else if (!is_shard) {
        require_named_routines(j, id, &ran);
    }
    text_pool_free(&ran);
}

static void judge_table(judgement *j, table_id id) {
    const cvp_status integrity = table_integrity(j->run, id);
    add_reason(j->v, REASON_DAMAGED, integrity.code != CVP_OK, integrity.message);
    if (id == TABLE_TELEMETRY)
        add_reason(j->v, REASON_ECC_ERRORS, j->run->new_ecc_errors > 0, "");
    if (id == TABLE_CHECK)
        judge_must_pass(j->run, j->request, j->v);
    if (!is_main_table(id) || !(j->run->tables[id].exists || stored_run_has(j->run, id)))
        return;
    /* Release 1.0 did not record how an audit ended. */
    if (table_specs[id].kind == OF_RATIOS && !is_sealed(j->run, table_specs[id].command))
        j->has_untold_audit = true;
    else
        judge_command(j, id);
}

static void judge_folder(judgement *j) {
    const run_file *facts = &j->run->facts;
    const char *shard = run_file_value(facts, "shard");
    j->v->scope.is_shard |= *shard != '\0';
    add_reason(j->v, REASON_SHARD, j->v->scope.is_shard, shard);
    add_reason(j->v, REASON_UNFINISHED, !run_file_is_finished(facts), "");
}

static bool starts_with(const char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0;
}

/* For a run without digests, this is the only sign of a verdict that was changed in a table. */
static void compare_with_page(judgement *j) {
    char *path = format_text("%s/" VERDICT_FILE, j->run->folder), *page = NULL;
    bool contradicts = false;
    if (file_has_mark(path, VERDICT_MARK) && cvp_text_read(path, CVP_MOST_LIST_MIB, &page).code == CVP_OK) {
        for (char *line = page; *line; line = cvp_next_line(line)) {
            contradicts |= starts_with(line, "FAILED") || starts_with(line, "INCOMPLETE");
            contradicts |= starts_with(line, "CONFORMANT") && !j->v->must_pass.is_asked_for;
            contradicts |= starts_with(line, "NOT CONFORMANT");
        }
    }
    char *detail = format_text("'%s' has another verdict than the tables", path);
    add_reason(j->v, REASON_DAMAGED, contradicts, detail);
    free(detail);
    free(page);
    free(path);
}

run_verdict judge_run(const stored_run *run, verdict_request request) {
    run_verdict v = {0};
    judgement j = {.run = run, .request = request, .v = &v};
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (!request.command || strcmp(table_specs[id].command, request.command) == 0)
            judge_table(&j, id);
    add_reason(&v, REASON_TOLERANCE, v.must_pass.is_asked_for && v.scope.tolerance > 0, "");
    add_reason(&v, REASON_PEER_FAULTS, count_faults(v.peer_counts), "");
    add_reason(&v, REASON_SKIPS, v.peer_counts[VERDICT_SKIPPED], "");
    if (!request.command)
        judge_folder(&j);
    if (v.outcome == RUN_PASSED && j.cases.count == 0)
        add_reason(&v, j.has_untold_audit ? REASON_UNTOLD_AUDIT : REASON_NOTHING_CHECKED, 1, "");
    if (v.outcome == RUN_PASSED && !request.command && !request.replaces_page)
        compare_with_page(&j);

    while (all_suites[v.scope.known_routines])
        v.scope.known_routines++;
    v.scope.known_routines = cvp_max(v.scope.known_routines, j.routines.count);
    v.scope.routines = j.routines.count;
    v.scope.cases = j.cases.count;
    v.scope.backends = j.backends.count;
    text_pool_free(&j.routines);
    text_pool_free(&j.cases);
    text_pool_free(&j.backends);
    return v;
}

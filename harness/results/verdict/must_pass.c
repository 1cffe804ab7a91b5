/* A backend conforms if its own choice of variant passed every case of the list, in the default mode. */
#include <stdlib.h>
#include <string.h>

#include "harness/results/case_lists.h"
#include "harness/results/rerun.h"
#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/results/verdict/verdict.h"

/* Each outranks those before it. A case has a second row if its worker died between steps. */
typedef enum standing { UNREACHED, PASSED, EXCUSED, WAIVED, DECLINED, WRONG, STANDINGS } standing;

/* Only a backend on CUDA has a stream for the late drill. Release 1.0 says that only in the row. */
static bool is_excused(const stored_run *run, const stored_row *row) {
    const char *memory = run_file_value(&run->facts, "check.memory");
    const bool lacks_stream = *memory ? strcmp(memory, "device") != 0 : strstr(row->detail, "a host backend") != NULL;
    return lacks_stream && strstr(row->id, "/drill=late");
}

static standing standing_of(const stored_run *run, const stored_row *row) {
    switch (row->verdict) {
    case VERDICT_PASS:
        return PASSED;
    case VERDICT_WAIVED:
        return WAIVED;
    case VERDICT_UNSUPPORTED:
        return is_excused(run, row) ? EXCUSED : DECLINED;
    default:
        return WRONG;
    }
}

/* Release 1.0 says it only in the command line. */
static void find_list(const stored_run *run, list_tally *list) {
    recorded_call call = rerun_read(&run->facts, "check");
    const char *name = run_file_value(&run->facts, "check.must_pass");
    if (!*name)
        name = is_sealed(run, "check") ? NULL : rerun_option(&call, "--must-pass");
    list->is_asked_for = name != NULL;
    append_text(list->name.text, sizeof list->name.text, "%s", name ? name : "");
    rerun_free(&call);
}

static void add_ids(text_pool *ids, const text_pool *more) {
    for (int64_t i = 0; more && i < more->count; i++)
        text_pool_number(ids, more->texts[i]);
}

static bool is_shard(const stored_run *run) {
    return *run_file_value(&run->facts, "check.shard");
}

/* A list of the user's own is not at hand, but run.csv has a digest of its cases, which table_integrity checks. A shard
 * answers for its own cases, and is incomplete. */
static void list_required(const stored_run *run, verdict_request request, run_verdict *v, text_pool *ids) {
    const char *name = v->must_pass.name.text;
    if (*name && is_shipped_list(name) && !is_shard(run)) {
        const cvp_status status = must_pass_read(name, ids);
        add_reason(v, REASON_UNKNOWN_LIST, status.code != CVP_OK, status.message);
    }
    add_ids(ids, is_shard(run) ? NULL : request.demanded);
    for (int64_t i = 0; i < run->checks.count; i++)
        text_pool_number(ids, run->checks.rows[i].id);
}

static void tally_cases(const stored_run *run, const text_pool *ids, run_verdict *v) {
    standing *standings = allocate(ids->count, sizeof(standing));
    for (const stored_row *row = run->checks.rows; row < run->checks.rows + run->checks.count; row++) {
        standing *known = &standings[text_pool_find(ids, row->id)];
        if (!*own_variant(row->variant) && !has_own_mode(row) && standing_of(run, row) > *known)
            *known = standing_of(run, row);
    }
    /* Where rows are lost or still to come, a case without one is not the backend's doing. */
    const bool is_whole = has_finished(run, "check") && table_integrity(run, TABLE_CHECK).code == CVP_OK;
    int64_t counts[STANDINGS] = {0};
    for (int64_t i = 0; i < ids->count; i++) {
        const standing s = standings[i] == UNREACHED && is_whole ? DECLINED : standings[i];
        if (s == DECLINED)
            add_reason(v, REASON_UNMET_CASES, 1, counts[DECLINED] == 0 ? ids->texts[i] : "");
        counts[s]++;
    }
    if (counts[DECLINED] > 1)
        append_text(v->reasons[REASON_UNMET_CASES].detail, sizeof v->reasons->detail, ", ...");
    const int64_t chosen = strtoll(run_file_value(&run->facts, "check.cases"), NULL, 10);
    const int64_t all = cvp_max(ids->count, chosen);
    list_tally *list = &v->must_pass;
    list->required = all - counts[EXCUSED];
    list->passed = counts[PASSED];
    list->waived = counts[WAIVED];
    list->lacking = counts[DECLINED] + counts[WRONG];
    list->unreached = counts[UNREACHED] + all - ids->count;
    free(standings);
}

void judge_must_pass(const stored_run *run, verdict_request request, run_verdict *v) {
    find_list(run, &v->must_pass);
    if (!v->must_pass.is_asked_for) {
        add_reason(v, REASON_NO_LIST, request.demanded != NULL, "");
        return;
    }
    text_pool ids = {0};
    list_required(run, request, v, &ids);
    tally_cases(run, &ids, v);
    text_pool_free(&ids);
}

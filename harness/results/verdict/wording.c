/* What each reason means for a run, and how it is said. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/results/tally.h"
#include "harness/results/verdict/verdict.h"

static const struct {
    run_outcome outcome;
    const char *counted; /* the noun that follows the count, or NULL */
    const char *words;
} reasons[REASON_KINDS] = {
    [REASON_FAULTS] = {RUN_FAILED, "result", "failed, crashed or timed out"},
    [REASON_PEER_FAULTS] = {RUN_FAILED, "result", "of the backends timed beside it failed, crashed or timed out"},
    [REASON_ECC_ERRORS] = {RUN_FAILED, NULL, "the card reported uncorrected ECC errors during the soak"},
    [REASON_AUDIT_FAULTS] = {RUN_FAILED, "result", "of an audit failed, crashed or timed out"},
    [REASON_AUDIT_MISSED] = {RUN_FAILED, NULL, "the dispatch missed the limits of an audit"},
    [REASON_UNMET_CASES] = {RUN_NOT_CONFORMANT, "must-pass case", "did not run"},
    [REASON_NO_LIST] = {RUN_NOT_CONFORMANT, NULL, "the run was not made with --must-pass"},
    [REASON_TOLERANCE] = {RUN_NOT_CONFORMANT, NULL, "a run with --tolerance shows no conformance"},
    [REASON_UNFINISHED] = {RUN_INCOMPLETE, NULL, "the run is unfinished"},
    [REASON_DAMAGED] = {RUN_INCOMPLETE, NULL, "the run is not as it was written"},
    [REASON_SHARD] = {RUN_INCOMPLETE, NULL, "this is only one shard"},
    [REASON_SKIPS] = {RUN_INCOMPLETE, NULL, "some cases were skipped, and a skip is not a pass"},
    [REASON_NOTHING_CHECKED] = {RUN_INCOMPLETE, NULL, "nothing was checked"},
    [REASON_IDLE_ROUTINE] = {RUN_INCOMPLETE, "routine", "asked for by name ran no case"},
    [REASON_AUDIT_GAPS] = {RUN_INCOMPLETE, NULL, "an audit could not compare all its cases"},
    [REASON_UNTOLD_AUDIT] = {RUN_INCOMPLETE, NULL, "the run has only an audit, and does not record how that ended"},
    [REASON_UNKNOWN_LIST] = {RUN_INCOMPLETE, NULL, "the must-pass list cannot be read"},
};

run_outcome reason_outcome(reason_kind kind) {
    return reasons[kind].outcome;
}

const char *outcome_name(run_outcome which) {
    static const char *const names[] = {"passed", "incomplete", "not conformant", "failed"};
    return names[which];
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

short_text tolerance_text(const run_coverage *scope) {
    short_text shown = {""};
    if (scope->tolerance > 0)
        append_text(shown.text, sizeof shown.text, ", with a tolerance of %g", scope->tolerance);
    return shown;
}

short_text scope_text(const run_coverage *scope) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%" PRId64 " of %" PRId64 " routines, %" PRId64 " case%s",
                scope->routines, scope->known_routines, scope->cases, plural(scope->cases));
    const struct {
        bool applies;
        const char *words;
    } notes[] = {{scope->is_strict && !scope->is_portable, "strict"},
                 {scope->is_portable && !scope->is_strict, "portable"},
                 {scope->is_portable && scope->is_strict, "partly portable"},
                 {scope->backends > 1, "several backends"},
                 {scope->has_some_variants, "only some variants"},
                 {scope->is_bare, "without guard bands"},
                 {scope->has_waivers, "with waivers"},
                 {scope->is_shard, "one shard"},
                 {scope->on_gpu && !scope->on_host, "on a GPU"},
                 {scope->on_gpu && scope->on_host, "only partly on a GPU"},
                 {!scope->on_gpu, "no GPU"}};
    for (int32_t i = 0; i < CVP_COUNT(notes); i++)
        if (notes[i].applies)
            append_text(shown.text, sizeof shown.text, ", %s", notes[i].words);
    append_text(shown.text, sizeof shown.text, "%s", tolerance_text(scope).text);
    return shown;
}

short_text table_tally(const run_verdict *v, table_id id) {
    int64_t counts[VERDICT_COUNT];
    for (verdict i = 0; i < VERDICT_COUNT; i++)
        counts[i] = v->counts[id][i] + (id == TABLE_BENCH ? v->peer_counts[i] : 0);
    return tally_text(counts);
}

short_text reason_summary(const run_verdict *v, reason_kind kind) {
    short_text shown = {""};
    const int64_t count = v->reasons[kind].count;
    if (reasons[kind].counted)
        append_text(shown.text, sizeof shown.text, "%" PRId64 " %s%s ", count, reasons[kind].counted, plural(count));
    append_text(shown.text, sizeof shown.text, "%s", reasons[kind].words);
    return shown;
}

reason_kind gravest_reason(const run_verdict *v) {
    reason_kind kind = 0;
    while (kind < REASON_KINDS && !(v->reasons[kind].count > 0 && reason_outcome(kind) == v->outcome))
        kind++;
    return kind;
}

char *reason_text(const run_verdict *v, reason_kind kind) {
    const char *detail = v->reasons[kind].detail;
    return format_text(*detail ? "%s (%s)" : "%s%s", reason_summary(v, kind).text, detail);
}

char *verdict_headline(const run_verdict *v) {
    char *reason = v->outcome == RUN_PASSED ? NULL : reason_text(v, gravest_reason(v));
    char *line = reason ? format_text("%s: %s%s", outcome_name(v->outcome), reason, tolerance_text(&v->scope).text)
                        : format_text("%s: %s", outcome_name(v->outcome), scope_text(&v->scope).text);
    for (char *letter = line; *letter != ':'; letter++)
        *letter = (char)toupper((uint8_t)*letter);
    free(reason);
    return line;
}

void put_verdict_lines(FILE *out, const run_verdict *v) {
    for (reason_kind kind = gravest_reason(v) + 1; kind < REASON_KINDS; kind++) {
        if (v->reasons[kind].count == 0)
            continue;
        char *reason = reason_text(v, kind);
        fprintf(out, "Note that %s.\n", reason);
        free(reason);
    }
    char *headline = verdict_headline(v);
    fputs(headline, out);
    free(headline);
}

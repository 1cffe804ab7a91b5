#include "harness/results/verdict/page.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/digest.h"
#include "harness/results/stored_names.h"
#include "harness/results/tally.h"

enum { MOST_WAIVERS_SHOWN = 20, MOST_FAULTS_SHOWN = 20 };

static void put_fact(FILE *page, const char *label, const char *value, const char *remark) {
    char *shown = format_text("%s", *value ? value : "none");
    hide_controls(shown);
    fprintf(page, "%-10s %s%s\n", label, shown, remark);
    free(shown);
}

static void put_setting(FILE *page, const run_file *facts, const run_verdict *v) {
    static const char *const shared[][2] = {{"Card", "device"},   {"Driver", "driver"}, {"Toolkit", "toolkit"},
                                            {"Processor", "cpu"}, {"Suite", "version"}, {"Commit", "commit"}};
    static const char *const own[][3] = {
        {"Backend", "backends", ""}, {"Profile", "profile", ""},
        {"Started", "started", ""},  {"Resumes", "first_started", ": the run that was begun then"},
        {"Command", "command", ""},  {"Shard", "shard", ": only a part of the run"},
        {"Table", "table", ""}};
    for (int32_t i = 0; i < CVP_COUNT(shared); i++)
        put_fact(page, shared[i][0], run_file_value(facts, shared[i][1]), "");
    const char *gap = "";
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        if (!v->covers[id])
            continue;
        fputs(gap, page);
        gap = "\n";
        for (int32_t i = 0; i < CVP_COUNT(own); i++) {
            const char *value = run_file_value_of(facts, table_specs[id].command, own[i][1]);
            if (*value)
                put_fact(page, own[i][0], value, own[i][2]);
        }
    }
}

static void put_count_row(FILE *page, const char *label, const int64_t counts[VERDICT_COUNT]) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s", label);
    hide_controls(shown.text);
    fprintf(page, "%-18s", shown.text);
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        fprintf(page, " %11" PRId64, counts[v]);
    fputc('\n', page);
}

int64_t *count_by_mode(const stored_table *checks, text_pool *modes) {
    for (int64_t i = 0; i < checks->count; i++)
        text_pool_number(modes, checks->rows[i].mode);
    int64_t *counts = allocate(modes->count * VERDICT_COUNT, sizeof(int64_t));
    for (int64_t i = 0; i < checks->count; i++)
        counts[text_pool_find(modes, checks->rows[i].mode) * VERDICT_COUNT + checks->rows[i].verdict]++;
    return counts;
}

static void put_modes(FILE *page, const stored_table *checks) {
    text_pool modes = {0};
    int64_t *counts = count_by_mode(checks, &modes);
    for (int64_t i = 0; i < modes.count; i++)
        put_count_row(page, modes.texts[i], &counts[i * VERDICT_COUNT]);
    free(counts);
    text_pool_free(&modes);
}

static void put_counts(FILE *page, const stored_run *run, const run_verdict *judged) {
    fprintf(page, "\n%-18s", "mode or command");
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        fprintf(page, " %11s", verdict_name(v));
    fputc('\n', page);
    put_modes(page, &run->checks);
    for (table_id id = TABLE_CHECK + 1; id < TABLE_COUNT; id++) {
        if (judged->covers[id])
            put_count_row(page, table_specs[id].name, judged->counts[id]);
        if (id == TABLE_BENCH && count_results(judged->peer_counts) > 0)
            put_count_row(page, "its peers", judged->peer_counts);
    }
    fputs("A count is of cases times variants.\n", page);
}

/* Each case once for each table, with its first fault. */
static void put_faults(FILE *page, const stored_run *run, const run_verdict *v) {
    int64_t shown = 0;
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        const stored_table *table = &run->tables[id];
        text_pool seen = {0};
        for (int64_t i = 0; v->covers[id] && i < table->count; i++) {
            const stored_row *row = &table->rows[i];
            if (!is_fault(row->verdict) || text_pool_find(&seen, row->id) >= 0)
                continue;
            text_pool_number(&seen, row->id);
            if (shown++ >= MOST_FAULTS_SHOWN)
                continue;
            const bool has_mode = has_own_mode(row);
            char *line =
                format_text("%s in %s: %s (%s, %s%s%s)%s%s", verdict_name(row->verdict), table_specs[id].name, row->id,
                            row->backend, row->variant, has_mode ? ", " : "", has_mode ? row->mode : "",
                            row->again.made > 0 ? ", " : "", steadiness_name(row->again));
            hide_controls(line);
            fprintf(page, "%s  %s\n", shown == 1 ? "\nFailing cases:\n" : "", line);
            free(line);
        }
        text_pool_free(&seen);
    }
    if (shown > MOST_FAULTS_SHOWN)
        fprintf(page, "  and %" PRId64 " more, which are in the tables\n", shown - MOST_FAULTS_SHOWN);
}

void record_fired_waivers(run_file *file, const waiver_list *list) {
    for (int64_t i = 0; i < list->count; i++) {
        const waiver *w = &list->items[i];
        if (w->fired == 0)
            continue;
        char *key = format_text("waiver.%" PRId64 ".fired", i);
        run_file_set_own(file, key, "%" PRId64, w->fired);
        *strrchr(key, '.') = '\0';
        run_file_set_own(file, key, "%s: %s%s%s", w->cases, w->reason, *w->link ? " " : "", w->link);
        free(key);
    }
}

static void put_waivers(FILE *page, const run_file *facts) {
    int64_t shown = 0;
    for (const run_entry *entry = facts->entries; entry < facts->entries + facts->count; entry++) {
        if (fnmatch("*.waiver.*.fired", entry->key, 0) != 0 || shown++ >= MOST_WAIVERS_SHOWN)
            continue;
        char *key = format_text("%.*s", (int32_t)(strrchr(entry->key, '.') - entry->key), entry->key);
        char *line = format_text("%6s  %s", entry->value, run_file_value(facts, key));
        hide_controls(line);
        fprintf(page, "%s%s\n", shown == 1 ? "\nWaived:\n" : "", line);
        free(line);
        free(key);
    }
    if (shown > MOST_WAIVERS_SHOWN)
        fprintf(page, "%" PRId64 " further waivers fired; see run.csv.\n", shown - MOST_WAIVERS_SHOWN);
}

static void put_list(FILE *page, const run_file *facts, list_tally list) {
    const char *digest = run_file_value(facts, "check.must_pass_digest");
    hide_controls(list.name.text);
    fprintf(page, "\nMust-pass list %s", list.name.text);
    if (*digest)
        fprintf(page, " (digest %016" PRIx64 ")", (uint64_t)strtoull(digest + strlen(DIGEST_PREFIX), NULL, 16));
    fprintf(page,
            ": %" PRId64 " cases; %" PRId64 " passed, %" PRId64 " waived, %" PRId64 " failed, skipped or unsupported",
            list.required, list.passed, list.waived, list.lacking);
    if (list.unreached > 0)
        fprintf(page, ", %" PRId64 " not reached", list.unreached);
    fputc('\n', page);
}

static void put_conformance(FILE *page, const run_file *facts, const run_verdict *v) {
    if (v->outcome != RUN_PASSED) {
        const bool is_unfinished = v->reasons[REASON_UNFINISHED].count > 0;
        const char *if_shard = gravest_reason(v) == REASON_SHARD ? ": this is one shard of the run" : "";
        fprintf(page, "\n\nNOT CONFORMANT%s\n", is_unfinished ? ": the run is unfinished" : if_shard);
        return;
    }
    const bool is_strict = strcmp(run_file_value(facts, "check.profile"), profile_name(PROFILE_STRICT)) == 0;
    fprintf(page, "\n\nCONFORMANT%s%s\n", is_strict ? "" : " to the portable profile",
            v->scope.has_waivers ? " with waivers" : "");
}

char *verdict_page(const stored_run *run, const run_verdict *v) {
    char *text = NULL;
    size_t size = 0;
    FILE *page = text_stream(&text, &size);
    fputs(VERDICT_MARK "\n\n", page);
    put_setting(page, &run->facts, v);
    put_counts(page, run, v);
    put_faults(page, run, v);
    put_waivers(page, &run->facts);
    if (v->must_pass.is_asked_for)
        put_list(page, &run->facts, v->must_pass);
    fputc('\n', page);
    put_verdict_lines(page, v);
    if (v->must_pass.is_asked_for)
        put_conformance(page, &run->facts, v);
    else
        fputs(". Only a run with --must-pass shows conformance.\n", page);
    fclose(page);
    return text;
}

cvp_status verdict_page_write(const stored_run *run, const run_verdict *v) {
    char *path = format_text("%s/" VERDICT_FILE, run->folder), *text = verdict_page(run, v);
    const cvp_status status = write_text_file(path, text);
    free(text);
    free(path);
    return status;
}

cvp_status verdict_page_renew(const char *folder) {
    stored_run run;
    cvp_status status = stored_run_read(folder, STORED_WHOLE, &run);
    if (status.code == CVP_OK) {
        const run_verdict judged = judge_run(&run, (verdict_request){.replaces_page = true});
        status = verdict_page_write(&run, &judged);
    }
    stored_run_free(&run);
    return status;
}

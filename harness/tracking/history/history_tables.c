/* Threads parse a run each, and add them in order. No other rows are in memory.
 *
 * A card's newest run is read and judged whole. Of the others, samples.csv is never read, and check.csv only if its
 * digest is not that of the run before, which on most nights it is. */
#include "harness/tracking/history/history_tables.h"

#include <omp.h>

#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/ledger.h"

enum { MOST_READERS = 8 };

typedef enum read_depth { READ_TIMES, READ_ALL_BUT_CHECKS, READ_ALL_BUT_SAMPLES, READ_WHOLE } read_depth;

typedef struct run_finding {
    run_outcome outcome;
    short_text reason;
} run_finding;

typedef struct read_run {
    read_depth depth;
    cvp_status status;
    bool is_broken;
    stored_run whole;
    run_verdict verdict;
    run_finding of_all, of_checks;
} read_run;

typedef struct reader {
    history *history;
    ledger ledger;
    text_pool series_keys;
    run_finding *last_checks; /* for each card, of its newest run so far */
} reader;

static bool has_same_checks(const stored_run *a, const stored_run *b) {
    static const char *const keys[] = {
        "check.digest.check", "check.must_pass_digest", "check.variants",      "check.routines",
        "check.cases",        "check.tolerance",        "check.unsteady_hash", "uuid"};
    bool is_same = *run_file_value(&a->facts, keys[0]) && !*run_file_value(&b->facts, "shard");
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        is_same &= strcmp(run_file_value(&a->facts, keys[i]), run_file_value(&b->facts, keys[i])) == 0;
    for (table_id id = TABLE_SWEEP; id < TABLE_COUNT; id++)
        is_same &= !stored_run_has(b, id);
    return is_same;
}

static read_depth *plan_depths(const history *h, const found_runs *found) {
    read_depth *depths = allocate(found->count, sizeof(read_depth));
    int32_t *latest = allocate(h->card_count, sizeof(int32_t)); /* plus one */
    for (int32_t i = 0; i < found->count; i++) {
        const int32_t card = found->cards[i];
        if (!found->runs[i].is_finished || (h->own_card >= 0 && card != h->own_card))
            continue;
        const bool repeats = latest[card] > 0 && has_same_checks(&found->runs[latest[card] - 1], &found->runs[i]);
        depths[i] = repeats ? READ_ALL_BUT_CHECKS : READ_ALL_BUT_SAMPLES;
        latest[card] = i + 1;
    }
    for (int32_t card = 0; card < h->card_count; card++)
        if (latest[card] > 0)
            depths[latest[card] - 1] = READ_WHOLE;
    free(latest);
    return depths;
}

/* What was not read in full looks damaged to the verdict, so `is_damaged` stands in for that reason. */
static run_finding finding_of(const run_verdict *v, bool is_damaged) {
    run_finding worst = {RUN_PASSED, {""}};
    for (reason_kind kind = 0; kind < REASON_KINDS; kind++) {
        const bool applies = v->reasons[kind].count > 0 && (kind != REASON_DAMAGED || is_damaged);
        if (applies && reason_outcome(kind) > worst.outcome)
            worst = (run_finding){reason_outcome(kind), reason_summary(v, kind)};
    }
    return worst;
}

/* Returns whether one of them is damaged. */
static bool read_verdict_tables(stored_run *run) {
    bool is_damaged = false;
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (id != TABLE_BENCH && id != TABLE_SAMPLES)
            is_damaged |= stored_run_read_more(run, 1U << id).code != CVP_OK || table_integrity(run, id).code != CVP_OK;
    return is_damaged;
}

static void read_one(const char *folder, read_depth depth, read_run *r) {
    *r = (read_run){.depth = depth};
    r->status = stored_run_read(folder, STORED_TIMES | (depth == READ_WHOLE ? 0 : STORED_ONLY_MEDIANS), &r->whole);
    if (r->status.code == CVP_OK && !r->whole.is_finished)
        r->status = cvp_fail(CVP_BAD_ARGUMENT, "its bench.csv has lost rows");
    if (r->status.code != CVP_OK || depth == READ_TIMES)
        return;
    if (depth == READ_ALL_BUT_CHECKS) {
        if (stored_run_has(&r->whole, TABLE_BENCH))
            r->verdict = judge_run(&r->whole, (verdict_request){.command = "bench"});
        r->of_all = finding_of(&r->verdict, false);
        return;
    }
    const bool is_damaged = read_verdict_tables(&r->whole);
    if (depth == READ_WHOLE)
        stored_run_read_more(&r->whole, STORED_WHOLE);
    r->verdict = judge_run(&r->whole, (verdict_request){0});
    r->of_all = finding_of(&r->verdict, is_damaged || depth == READ_WHOLE);
    if (r->of_all.outcome != RUN_PASSED && depth != READ_WHOLE) {
        const run_verdict of_checks = judge_run(&r->whole, (verdict_request){.command = "check"});
        r->of_checks = finding_of(&of_checks, true);
    }
}

/* For a run that cannot be used as a whole. It is taken if it found a fault. */
static void read_faults(const char *folder, read_run *r) {
    stored_run_free(&r->whole);
    if (stored_run_read(folder, STORED_WHOLE, &r->whole).code != CVP_OK)
        return;
    r->verdict = judge_run(&r->whole, (verdict_request){0});
    r->of_all = finding_of(&r->verdict, true);
    r->is_broken = r->of_all.outcome > RUN_INCOMPLETE;
}

static void add_time(reader *all, int32_t card, const stored_row *row) {
    history *h = all->history;
    char digits[16];
    snprintf(digits, sizeof digits, "%d", card);
    char *row_key = stored_row_key(row->id, row->backend, row->variant);
    const int64_t number = row_key_number(&all->series_keys, row_key, digits, "");
    free(row_key);
    if (number == h->series_count) {
        h->series = grow(h->series, h->series_count, sizeof(history_series));
        h->series[h->series_count++] = (history_series){.card = card,
                                                        .id = text_pool_keep(&h->texts, row->id),
                                                        .backend = text_pool_keep(&h->texts, row->backend),
                                                        .variant = text_pool_keep(&h->texts, row->variant)};
    }
    history_series *s = &h->series[number];
    const int32_t run = h->run_count - 1;
    if (s->count > 0 && s->points[s->count - 1].run == run)
        return; /* a repeated row is not another night */
    s->points = grow(s->points, s->count, sizeof(history_point));
    s->points[s->count++] = (history_point){run, row->median_ns};
}

static void add_run(reader *all, const found_runs *found, int32_t index, const read_run *r) {
    history *h = all->history;
    const int32_t card = found->cards[index];
    run_standing *standing = history_append(h, found->runs[index], card);
    for (int64_t row = 0; row < r->whole.times.count; row++)
        if (r->whole.times.rows[row].verdict == VERDICT_PASS)
            add_time(all, card, &r->whole.times.rows[row]);
    if (r->depth == READ_TIMES)
        return;
    const bool repeats = r->depth == READ_ALL_BUT_CHECKS;
    run_finding *of_checks = &all->last_checks[card];
    if (!repeats)
        *of_checks = r->of_checks;
    const run_finding *worst = repeats && of_checks->outcome >= r->of_all.outcome ? of_checks : &r->of_all;
    standing->outcome = worst->outcome;
    standing->reason = text_pool_keep(&h->texts, worst->reason.text);
    const bool is_outside = found->ends_outside && index == found->count - 1;
    ledger_add(&all->ledger, (ledger_entry){&r->whole, &r->verdict, repeats, .may_lose = !is_outside});
}

static void add_broken_run(reader *all, const found_runs *found, int32_t index, const read_run *r) {
    run_standing *standing = history_append_broken(all->history, found->runs[index], found->cards[index]);
    standing->outcome = r->of_all.outcome;
    standing->reason = text_pool_keep(&all->history->texts, r->of_all.reason.text);
    ledger_add(&all->ledger, (ledger_entry){&r->whole, &r->verdict, .is_broken = true});
}

/* The run before may have been left out or broken, or its check.csv damaged. */
static bool can_repeat(const reader *all, int32_t card, const stored_run *run) {
    const int32_t before = all->history->cards[card].last_run;
    return before >= 0 && !all->history->standings[before].is_broken &&
           all->last_checks[card].outcome != RUN_INCOMPLETE && has_same_checks(&all->history->runs[before], run);
}

static void take_run(reader *all, const found_runs *found, int32_t index, read_run *r) {
    history *h = all->history;
    stored_run *run = &found->runs[index];
    if (r->status.code == CVP_OK && r->depth == READ_ALL_BUT_CHECKS && !can_repeat(all, found->cards[index], run)) {
        stored_run_free(&r->whole);
        read_one(run->folder, READ_ALL_BUT_SAMPLES, r);
    }
    if (r->status.code == CVP_OK) {
        add_run(all, found, index, r);
        return;
    }
    if (h->own_card < 0 || found->cards[index] == h->own_card)
        read_faults(run->folder, r);
    if (r->is_broken) {
        add_broken_run(all, found, index, r);
        return;
    }
    leave_out(h, run->name, r->status.message);
    h->cards[found->cards[index]].later_run = text_pool_keep(&h->texts, run->name);
    stored_run_free(run);
}

void read_tables(history *h, const found_runs *found) {
    reader all = {h, {.history = h}, .last_checks = allocate(h->card_count, sizeof(run_finding))};
    read_depth *depths = plan_depths(h, found);
#pragma omp parallel for ordered schedule(static, 1) num_threads((int32_t)cvp_min(omp_get_max_threads(), MOST_READERS))
    for (int32_t i = 0; i < found->count; i++) {
        read_run *r = allocate(1, sizeof(read_run));
        if (found->runs[i].is_finished)
            read_one(found->runs[i].folder, depths[i], r);
        else
            r->status = cvp_fail(CVP_BAD_ARGUMENT, "it is unfinished");
#pragma omp ordered
        take_run(&all, found, i, r);
        stored_run_free(&r->whole);
        free(r);
    }
    ledger_close(&all.ledger);
    text_pool_free(&all.series_keys);
    free(all.last_checks);
    free(depths);
}

/* A fault stands until its case has passed in each way in which it failed: by the same command, on the same card, in
 * the same variant and mode, and under as strict a profile and tolerance. */
#include "harness/results/stored_names.h"
#include "harness/tracking/history/cards.h"
#include "harness/tracking/history/ledger_parts.h"

#define VERDICT_ID "verdict"

static fault_spots *spots_of(const ledger *l, const trouble *t) {
    return &l->spots[t - l->history->troubles];
}

static fault_spot spot_of(const table_visit *v, const stored_row *row) {
    text_pool *texts = &v->ledger->history->texts;
    const char *uuid = is_stray_shard(v->entry.whole) ? "" : uuid_of(v->entry.whole);
    return (fault_spot){.uuid = text_pool_keep(texts, uuid),
                        .variant = text_pool_keep(texts, own_variant(row->variant)),
                        .mode = text_pool_keep(texts, has_own_mode(row) ? row->mode : ""),
                        .tolerance = v->tolerance,
                        .is_strict = strcmp(row->profile, profile_name(PROFILE_STRICT)) == 0,
                        .is_waived = row->verdict == VERDICT_WAIVED,
                        .run = v->run};
}

/* The texts are pooled, so equal ones are the same. */
static bool answers_for(fault_spot now, fault_spot old, bool for_any_variant) {
    const bool is_same_card = !*old.uuid || old.uuid == now.uuid;
    const bool is_same_variant = for_any_variant || old.variant == now.variant;
    const bool is_as_strict = now.is_strict >= old.is_strict && now.tolerance <= old.tolerance;
    return is_same_card && is_same_variant && old.mode == now.mode && is_as_strict;
}

static int32_t runs_between(const history *h, int32_t earlier, int32_t later) {
    return h->standings[later].place - h->standings[earlier].place;
}

static trouble *trouble_for(const table_visit *v, const stored_row *row) {
    ledger *l = v->ledger;
    trouble *t = find_trouble(v, false, row->id, row->backend);
    if (t && t->end_run < 0)
        return t;
    if (t && runs_between(l->history, t->end_run, v->run) < QUIET_RUNS) {
        t->relapses++;
        t->end_run = -1;
        return t;
    }
    t = open_trouble(v, false, row->id, row->backend);
    const int64_t id = id_number(l, row->id);
    if (!t->is_general && l->marks[id].was_judged != l->stamp)
        t->before_run = -1;
    return t;
}

static void add_fault(const table_visit *v, const stored_row *row) {
    trouble *t = trouble_for(v, row);
    text_pool *texts = &v->ledger->history->texts;
    fault_spots *spots = spots_of(v->ledger, t);
    bool is_first = true, has_unwaived = false;
    for (int32_t i = 0; i < spots->count; i++) {
        is_first &= spots->items[i].run != v->run;
        has_unwaived |= spots->items[i].run == v->run && !spots->items[i].is_waived;
    }
    fault_spot now = spot_of(v, row);
    if (is_first || (!has_unwaived && !now.is_waived)) {
        t->variant = text_pool_keep(texts, row->variant);
        t->mode = text_pool_keep(texts, row->mode);
        t->profile = text_pool_keep(texts, row->profile);
        t->detail = text_pool_keep(texts, *row->detail ? row->detail : verdict_name(row->verdict));
    }
    const bool is_steadier = row->again.made > 0 && (t->again.made == 0 || !is_unsteady(row->again));
    const bool was_cut_short = v->entry.is_broken && v->table == TABLE_CHECK && row->again.made == 0;
    if ((is_first && !was_cut_short) || is_steadier)
        t->again = row->again;
    t->is_untried = was_cut_short && t->again.made == 0;
    t->last_run = v->run;
    t->is_live = has_unwaived || !now.is_waived;
    int32_t place = 0;
    while (place < spots->count && !answers_for(now, spots->items[place], false))
        place++;
    if (place < spots->count) {
        now.is_waived &= spots->items[place].run != v->run || spots->items[place].is_waived;
    } else {
        if (spots->count++ == spots->room)
            spots->items = grow(spots->items, spots->room++, sizeof(fault_spot));
    }
    spots->items[place] = now;
    card_record *card = &v->ledger->records[v->card];
    if (is_first && v->table == TABLE_CHECK) {
        card->checked_faults = grow(card->checked_faults, card->checked_fault_count, sizeof(int64_t));
        card->checked_faults[card->checked_fault_count++] = t - v->ledger->history->troubles;
    }
}

static trouble *open_fault_of(const table_visit *v, const stored_row *row) {
    const int64_t id = text_pool_find(&v->ledger->ids, row->id);
    trouble *t = id >= 0 && v->ledger->marks[id].has_trouble ? find_trouble(v, false, row->id, row->backend) : NULL;
    return t && t->end_run < 0 ? t : NULL;
}

/* So that the pass of another variant does not answer for it. */
static void add_skip(const table_visit *v, const stored_row *row) {
    const trouble *t = open_fault_of(v, row);
    const fault_spots *spots = t ? spots_of(v->ledger, t) : &(fault_spots){0};
    for (int32_t i = 0; i < spots->count; i++)
        if (answers_for(spot_of(v, row), spots->items[i], false))
            spots->items[i].run = v->run;
}

/* Where every variant ran, one that has gone or now declines the case is answered for by the others. */
static void add_pass(const table_visit *v, const stored_row *row, bool ran_every_variant) {
    trouble *t = open_fault_of(v, row);
    if (!t)
        return;
    const fault_spot now = spot_of(v, row);
    fault_spots *spots = spots_of(v->ledger, t);
    for (int32_t i = spots->count - 1; i >= 0; i--) {
        const fault_spot old = spots->items[i];
        if (old.run != v->run && answers_for(now, old, ran_every_variant))
            spots->items[i] = spots->items[--spots->count];
        /* A merged run has the faults of a shard's earlier attempt beside the passes of its last. */
        if (old.run == v->run && v->table == TABLE_CHECK && answers_for(now, old, false))
            t->is_untried |= t->again.made == 0;
    }
    if (spots->count == 0)
        t->end_run = v->run;
}

void follow_faults(const table_visit *v) {
    card_record *card = &v->ledger->records[v->card];
    if (v->table == TABLE_CHECK) {
        free(card->checked_faults);
        card->checked_faults = NULL;
        card->checked_fault_count = 0;
    }
    const stored_table *table = &v->entry.whole->tables[v->table];
    for (int64_t i = 0; i < table->count; i++)
        if (is_fault(table->rows[i].verdict) || table->rows[i].verdict == VERDICT_WAIVED)
            add_fault(v, &table->rows[i]);
    if (v->ledger->history->trouble_count == 0 || !v->is_intact)
        return;
    for (int64_t i = 0; i < table->count; i++)
        if (table->rows[i].verdict == VERDICT_SKIPPED)
            add_skip(v, &table->rows[i]);
    const char *variants = run_file_value_of(&v->entry.whole->facts, table_specs[v->table].command, "variants");
    for (int64_t i = 0; i < table->count; i++)
        if (table->rows[i].verdict == VERDICT_PASS)
            add_pass(v, &table->rows[i], strcmp(variants, "*") == 0);
}

/* Whether the table's command can give that reason for failing, which no row of it shows. */
static bool is_reason_of(reason_kind kind, table_id table) {
    if (reason_outcome(kind) <= RUN_INCOMPLETE || kind == REASON_FAULTS || kind == REASON_PEER_FAULTS)
        return false;
    if (kind == REASON_AUDIT_FAULTS || kind == REASON_AUDIT_MISSED)
        return table_specs[table].kind == OF_RATIOS;
    return table == (kind == REASON_ECC_ERRORS ? TABLE_SOAK : TABLE_CHECK);
}

void follow_reasons(const table_visit *v) {
    const run_verdict *judged = v->entry.verdict;
    const short_text subject = subject_of(v->entry.whole, v->table);
    stored_row row = {VERDICT_ID, subject.text, "", "", "", "", .verdict = VERDICT_PASS};
    for (reason_kind kind = 0; kind < REASON_KINDS && row.verdict == VERDICT_PASS; kind++) {
        if (judged->reasons[kind].count == 0 || !is_reason_of(kind, v->table))
            continue;
        const int64_t id = id_number(v->ledger, VERDICT_ID);
        v->ledger->marks[id].is_general = true;
        char *detail = reason_text(judged, kind);
        row.verdict = VERDICT_FAIL;
        row.detail = detail;
        add_fault(v, &row);
        free(detail);
    }
    const bool could_show_it = v->table != TABLE_CHECK || judged->must_pass.is_asked_for;
    if (row.verdict == VERDICT_PASS && v->is_intact && could_show_it)
        add_pass(v, &row, false);
}

void settle_fault(const ledger *l, trouble *t) {
    const history *h = l->history;
    const int32_t newest = h->cards[t->card].last_run;
    const fault_spots *spots = spots_of(l, t);
    bool is_waived = true;
    for (int32_t i = 0; i < spots->count; i++)
        is_waived &= spots->items[i].is_waived;
    const bool is_flaky = (t->relapses > 0 || is_unsteady(t->again)) && t->is_live;
    const bool may_be_flaky = is_flaky || (t->is_untried && t->is_live);
    t->is_live &= t->last_run == newest;
    if (t->end_run >= 0) {
        const bool is_quiet = runs_between(h, t->end_run, newest) + 1 >= QUIET_RUNS;
        t->state = may_be_flaky && !is_quiet ? TROUBLE_FLAKY : TROUBLE_FIXED;
    } else if (is_waived) {
        t->state = TROUBLE_ACCEPTED;
        t->excuse = "a waiver covers it";
    } else if (t->is_live) {
        t->state = is_flaky ? TROUBLE_FLAKY : TROUBLE_FAILING;
    } else {
        t->state = TROUBLE_NOT_RERUN;
    }
}

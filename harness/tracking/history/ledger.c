#include "harness/results/rerun.h"
#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/ledger_parts.h"

int64_t id_number(ledger *l, const char *id) {
    const int64_t known = l->ids.count, number = text_pool_number(&l->ids, id);
    if (number == known) {
        l->marks = grow(l->marks, known, sizeof(id_marks));
        l->marks[number] = (id_marks){0};
    }
    return number;
}

/* Free it. */
static char *key_of(const table_visit *v, bool is_loss, const char *id, const char *backend) {
    return format_text("%d %d %d %s\x1f%s", v->card, v->table, is_loss, id, backend);
}

trouble *find_trouble(const table_visit *v, bool is_loss, const char *id, const char *backend) {
    const ledger *l = v->ledger;
    char *key = key_of(v, is_loss, id, backend);
    const int64_t number = text_pool_find(&l->keys, key);
    free(key);
    return number < 0 ? NULL : &l->history->troubles[l->latest[number]];
}

trouble *open_trouble(const table_visit *v, bool is_loss, const char *id, const char *backend) {
    ledger *l = v->ledger;
    history *h = l->history;
    char *key = key_of(v, is_loss, id, backend);
    const int64_t known = l->keys.count, number = text_pool_number(&l->keys, key), of_id = id_number(l, id);
    free(key);
    if (number == known)
        l->latest = grow(l->latest, known, sizeof(int64_t));
    l->latest[number] = h->trouble_count;
    l->marks[of_id].has_trouble = true;
    l->spots = grow(l->spots, h->trouble_count, sizeof(fault_spots));
    l->spots[h->trouble_count] = (fault_spots){0};
    h->troubles = grow(h->troubles, h->trouble_count, sizeof(trouble));
    trouble *t = &h->troubles[h->trouble_count++];
    *t = (trouble){.card = v->card,
                   .table = v->table,
                   .is_loss = is_loss,
                   .is_general = l->marks[of_id].is_general,
                   .id = text_pool_keep(&h->texts, id),
                   .backend = text_pool_keep(&h->texts, backend),
                   .before_run = v->before_run,
                   .first_run = v->run,
                   .last_run = v->run,
                   .end_run = -1};
    t->variant = t->mode = t->profile = t->detail = t->excuse = "";
    return t;
}

static void repeat_checks(const table_visit *v) {
    const card_record *record = &v->ledger->records[v->card];
    for (int64_t i = 0; i < record->checked_fault_count; i++)
        v->ledger->history->troubles[record->checked_faults[i]].last_run = v->run;
    record->coverage[record->checked_coverage].run = v->run;
    record->coverage[record->checked_coverage].runs_without = 0;
}

void ledger_add(ledger *l, ledger_entry entry) {
    const history *h = l->history;
    if (!l->records)
        l->records = allocate(h->card_count, sizeof(card_record));
    const run_standing *standing = &h->standings[h->run_count - 1];
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        table_visit v = {l, entry, id, h->run_count - 1, standing->card, .before_run = standing->previous};
        l->stamp++;
        if (id == TABLE_CHECK && entry.repeats_checks) {
            repeat_checks(&v);
            continue;
        }
        if (!entry.verdict->covers[id]) {
            note_absent_table(&v);
            continue;
        }
        /* Of the times, an old run is read only for its medians, which have no digest. */
        const bool has_digest = entry.whole->tables[id].digest != 0 || !entry.whole->tables[id].rows;
        v.is_intact = !entry.is_broken && (!has_digest || table_integrity(entry.whole, id).code == CVP_OK);
        v.tolerance = recorded_tolerance(&entry.whole->facts, table_specs[id].command);
        if (id == TABLE_CHECK || id == TABLE_BENCH)
            follow_coverage(&v);
        if (has_verdicts(id))
            follow_faults(&v);
        follow_reasons(&v);
    }
}

void ledger_close(ledger *l) {
    history *h = l->history;
    for (int32_t card = 0; l->records && card < h->card_count; card++)
        note_absent_card(l, card);
    for (int64_t i = 0; i < h->trouble_count; i++) {
        trouble *t = &h->troubles[i];
        if (t->is_loss)
            t->state = t->end_run < 0 ? TROUBLE_LOST : TROUBLE_RESTORED;
        else
            settle_fault(l, t);
        free(l->spots[i].items);
    }
    for (int32_t card = 0; l->records && card < h->card_count; card++) {
        for (int32_t i = 0; i < l->records[card].coverage_count; i++)
            free(l->records[card].coverage[i].ids);
        free(l->records[card].coverage);
        free(l->records[card].checked_faults);
    }
    free(l->records);
    free(l->spots);
    free(l->latest);
    free(l->marks);
    text_pool_free(&l->keys);
    h->judged_ids = l->ids;
}

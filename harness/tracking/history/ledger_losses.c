/* What a card's last check or bench judged, its next must judge too. */
#include "harness/results/stored_names.h"
#include "harness/tracking/history/coverage.h"
#include "harness/tracking/history/ledger_parts.h"

/* A history may keep its checks and its times in separate runs, so a command is lost only after this many. */
enum { MOST_RUNS_WITHOUT = 3 };

static coverage_record *record_of(const table_visit *v, const char *backend) {
    card_record *card = &v->ledger->records[v->card];
    for (int32_t i = 0; i < card->coverage_count; i++)
        if (card->coverage[i].table == v->table && strcmp(card->coverage[i].backend, backend) == 0)
            return &card->coverage[i];
    card->coverage = grow(card->coverage, card->coverage_count, sizeof(coverage_record));
    card->coverage[card->coverage_count] =
        (coverage_record){v->table, text_pool_keep(&v->ledger->history->texts, backend), .run = -1};
    return &card->coverage[card->coverage_count++];
}

static short_text command_setting(table_id table) {
    short_text setting = {""};
    append_text(setting.text, sizeof setting.text, "command=%s", table_specs[table].command);
    return setting;
}

static void mark_judged(const table_visit *v, coverage_record *now, int64_t id) {
    ledger *l = v->ledger;
    if (l->marks[id].is_judged == l->stamp)
        return;
    l->marks[id].is_judged = l->stamp;
    now->ids = grow(now->ids, now->count, sizeof(int64_t));
    now->ids[now->count++] = id;
    trouble *loss = l->marks[id].has_trouble ? find_trouble(v, true, l->ids.texts[id], now->backend) : NULL;
    if (loss && loss->end_run < 0)
        loss->end_run = v->run;
}

static void mark_table(const table_visit *v, coverage_record *now) {
    ledger *l = v->ledger;
    const stored_table *table = &v->entry.whole->tables[v->table];
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++) {
        if (strcmp(row->backend, now->backend) != 0)
            continue;
        const int64_t id = id_number(l, row->id);
        l->marks[id].has_row = l->stamp;
        if (is_judged(row->verdict))
            mark_judged(v, now, id);
    }
    text_pool settings = v->table == TABLE_CHECK ? checked_settings(v->entry.whole) : (text_pool){0};
    text_pool_number(&settings, command_setting(v->table).text);
    for (int64_t i = 0; i < settings.count; i++) {
        const int64_t id = id_number(l, settings.texts[i]);
        l->marks[id].is_general = true;
        l->marks[id].has_row = l->stamp;
        mark_judged(v, now, id);
    }
    text_pool_free(&settings);
}

static void open_losses(const table_visit *v, const coverage_record *before, const coverage_record *now) {
    const ledger *l = v->ledger;
    turnover change = turnover_between(&l->history->runs[before->run].facts, &v->entry.whole->facts, v->table);
    for (int64_t i = 0; i < before->count; i++)
        turnover_count(&change, l->ids.texts[before->ids[i]], now->backend, true, false);
    for (int64_t i = 0; i < now->count; i++)
        turnover_count(&change, l->ids.texts[now->ids[i]], now->backend, false, true);
    for (int64_t i = 0; i < before->count; i++) {
        const id_marks marks = l->marks[before->ids[i]];
        const char *id = l->ids.texts[before->ids[i]];
        const bool has_row = marks.has_row == l->stamp;
        if (marks.is_judged == l->stamp ||
            (!has_row && !marks.is_general && turnover_excuses(&change, id, now->backend)))
            continue;
        open_trouble(v, true, id, now->backend)->detail = has_row ? "declined or skipped" : "left out";
    }
    turnover_free(&change);
}

void follow_coverage(table_visit *v) {
    ledger *l = v->ledger;
    coverage_record *before = record_of(v, subject_of(v->entry.whole, v->table).text);
    if (v->table == TABLE_CHECK)
        l->records[v->card].checked_coverage = (int32_t)(before - l->records[v->card].coverage);
    v->before_run = before->run;
    for (int64_t i = 0; i < before->count; i++)
        l->marks[before->ids[i]].was_judged = l->stamp;
    if (!v->is_intact)
        return;
    coverage_record now = {v->table, before->backend, .run = v->run};
    mark_table(v, &now);
    if (before->run >= 0 && v->entry.may_lose)
        open_losses(v, before, &now);
    free(before->ids);
    *before = now;
}

void note_absent_table(const table_visit *v) {
    const bool *covers = v->entry.verdict->covers;
    if (!v->entry.may_lose || !(covers[TABLE_CHECK] || covers[TABLE_BENCH] || v->entry.repeats_checks))
        return;
    const card_record *card = &v->ledger->records[v->card];
    for (int32_t i = 0; i < card->coverage_count; i++) {
        coverage_record *record = &card->coverage[i];
        if (record->table != v->table || record->run < 0)
            continue;
        if (record->runs_without++ == 0)
            record->first_without = v->run;
        if (record->runs_without != MOST_RUNS_WITHOUT)
            continue;
        table_visit first = *v;
        first.run = record->first_without;
        first.before_run = record->run;
        open_trouble(&first, true, command_setting(v->table).text, record->backend)->detail = "left out";
    }
}

/* Whether the node that made the run has had a later night. scripts/nightly writes these keys. */
static bool has_later_night(const history *h, int32_t run) {
    const char *node = run_file_value(&h->runs[run].facts, "node");
    const char *night = run_file_value(&h->runs[run].facts, "node_night");
    for (const stored_run *later = &h->runs[run + 1]; *night && later < h->runs + h->run_count; later++)
        if (strcmp(run_file_value(&later->facts, "node"), node) == 0 &&
            strcmp(run_file_value(&later->facts, "node_night"), night) != 0)
            return true;
    return false;
}

/* The card has no later run in which the loss could begin, so it dates from its last. */
void note_absent_card(ledger *l, int32_t card) {
    int32_t last_run = l->history->cards[card].last_run;
    while (last_run >= 0 && l->history->standings[last_run].is_broken)
        last_run = l->history->standings[last_run].previous;
    if (last_run < 0 || !has_later_night(l->history, last_run))
        return;
    const card_record *of_card = &l->records[card];
    for (int32_t i = 0; i < of_card->coverage_count; i++) {
        const coverage_record *record = &of_card->coverage[i];
        const table_visit last = {l, .table = record->table, .run = last_run, .card = card, .before_run = last_run};
        if (record->run == last_run)
            open_trouble(&last, true, command_setting(record->table).text, record->backend)->detail =
                "the others of its node have run without this card";
    }
}

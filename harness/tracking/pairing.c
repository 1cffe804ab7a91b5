#include "harness/tracking/pairing.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/stored_names.h"

static paired_case *case_of(pairing *p, text_pool *keys, const stored_row *row) {
    const int64_t number = row_key_number(keys, row->id, row->backend, "");
    if (number >= p->count) {
        p->cases = grow(p->cases, p->count, sizeof(paired_case));
        p->cases[p->count++] = (paired_case){.id = row->id, .backend = row->backend};
    }
    return &p->cases[number];
}

pairing pair_runs(const stored_run *old_run, const stored_run *new_run) {
    const stored_table *const tables[] = {&new_run->times, &old_run->times, &new_run->checks, &old_run->checks};
    pairing p = {.cases = allocate(1, sizeof(paired_case))};
    text_pool keys = {0};
    for (int32_t t = 0; t < CVP_COUNT(tables); t++)
        for (int64_t i = 0; i < tables[t]->count; i++) {
            paired_case *c = case_of(&p, &keys, &tables[t]->rows[i]);
            row_list *const lists[] = {&c->new_times, &c->old_times, &c->new_checks, &c->old_checks};
            lists[t]->rows = grow((void *)lists[t]->rows, lists[t]->count, sizeof(stored_row *));
            lists[t]->rows[lists[t]->count++] = &tables[t]->rows[i];
        }
    text_pool_free(&keys);
    return p;
}

int32_t time_partner(const paired_case *c, int32_t new_index) {
    if (c->old_times.count == 1 && c->new_times.count == 1)
        return 0;
    const char *variant = c->new_times.rows[new_index]->variant;
    int32_t earlier = 0;
    for (int32_t i = 0; i < new_index; i++)
        earlier += strcmp(c->new_times.rows[i]->variant, variant) == 0;
    for (int32_t i = 0; i < c->old_times.count; i++)
        if (strcmp(c->old_times.rows[i]->variant, variant) == 0 && earlier-- == 0)
            return i;
    return -1;
}

static bool is_faulty(const stored_row *row) {
    return is_fault(row->verdict) || row->verdict == VERDICT_WAIVED;
}

bool has_pass(row_list list) {
    for (int32_t i = 0; i < list.count; i++)
        if (list.rows[i]->verdict == VERDICT_PASS)
            return true;
    return false;
}

bool has_fault(row_list list) {
    for (int32_t i = 0; i < list.count; i++)
        if (is_faulty(list.rows[i]))
            return true;
    return false;
}

/* A row that the old run lacks, such as a new variant's, is held against the case as a whole. A case's first fault
 * counts whatever came before, since a case that is drawn or fitted may not have run then. */
static bool lost_pass(const paired_case *c, row_list siblings, const stored_row *row, const stored_row *partner) {
    if (row->verdict == VERDICT_PASS)
        return false;
    const bool had_fault = has_fault(c->old_times) || has_fault(c->old_checks);
    if (is_fault(row->verdict) && !had_fault)
        return true;
    if (partner)
        return partner->verdict == VERDICT_PASS;
    const bool passed = (has_pass(c->old_times) || has_pass(c->old_checks)) && !had_fault;
    return passed && (is_faulty(row) || !has_pass(siblings));
}

bool is_broken_time(const paired_case *c, const stored_row *row, const stored_row *partner) {
    return lost_pass(c, c->new_times, row, partner);
}

/* Of several old rows, as from two profiles, one that did not pass is preferred. */
static const stored_row *check_partner(const paired_case *c, const stored_row *row) {
    const stored_row *found = NULL;
    for (int32_t i = 0; i < c->old_checks.count; i++) {
        const stored_row *old_row = c->old_checks.rows[i];
        if (strcmp(old_row->variant, row->variant) == 0 && strcmp(old_row->mode, row->mode) == 0 &&
            (!found || old_row->verdict != VERDICT_PASS))
            found = old_row;
    }
    return found;
}

const stored_row *broken_check(const paired_case *c) {
    for (int32_t i = 0; i < c->new_checks.count; i++) {
        const stored_row *row = c->new_checks.rows[i];
        if (row->verdict != VERDICT_PASS && lost_pass(c, c->new_checks, row, check_partner(c, row)))
            return row;
    }
    return NULL;
}

const stored_row *first_fault(row_list list) {
    for (int32_t i = 0; i < list.count; i++)
        if (is_fault(list.rows[i]->verdict))
            return list.rows[i];
    return NULL;
}

static bool passes_again(const stored_row *fault, row_list now) {
    const bool was_strict = strcmp(fault->profile, profile_name(PROFILE_STRICT)) == 0;
    for (int32_t i = 0; i < now.count; i++) {
        const stored_row *row = now.rows[i];
        if (row->verdict == VERDICT_PASS && strcmp(row->variant, fault->variant) == 0 &&
            strcmp(row->mode, fault->mode) == 0 && (!was_strict || strcmp(row->profile, fault->profile) == 0))
            return true;
    }
    return false;
}

static bool all_pass_again(row_list before, row_list now) {
    for (int32_t i = 0; i < before.count; i++)
        if (is_faulty(before.rows[i]) && !passes_again(before.rows[i], now))
            return false;
    return !has_fault(now);
}

bool is_mended(const paired_case *c) {
    return (has_fault(c->old_checks) || has_fault(c->old_times)) && all_pass_again(c->old_checks, c->new_checks) &&
           all_pass_again(c->old_times, c->new_times);
}

void pairing_free(pairing *p) {
    for (int64_t i = 0; i < p->count; i++) {
        free((void *)p->cases[i].old_times.rows);
        free((void *)p->cases[i].new_times.rows);
        free((void *)p->cases[i].old_checks.rows);
        free((void *)p->cases[i].new_checks.rows);
    }
    free(p->cases);
    *p = (pairing){0};
}

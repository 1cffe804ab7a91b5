/* The same prepared call on buffers whose contents change: wholly, and then by single values. A result that was kept,
 * whether by address or by some of the values, is then wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/trials/drill.h"
#include "harness/engine/trials/other_data.h"
#include "harness/engine/trials/steps.h"

/* Of an operand's values, most may have no say in the result, so several are tried for each change. Where hardly any
 * has, as in the search for objects, squares of growing size follow. */
enum { MOST_CHANGED_OPERANDS = 4, CHANGES_PER_OPERAND = 2, SINGLE_ATTEMPTS = 24, ATTEMPTS_PER_SIDE = 4, SIDES = 4 };

static int64_t side_at(uint64_t attempt) {
    return attempt < SINGLE_ATTEMPTS ? 1 : INT64_C(2) << (attempt - SINGLE_ATTEMPTS) / ATTEMPTS_PER_SIDE;
}

static cvp_status add_single_changes(const drill_run *d, const trial *from, const cvp_mat *kept, int32_t index) {
    const uint64_t key = random_bits(d->key, (uint64_t)index), attempts = SINGLE_ATTEMPTS + SIDES * ATTEMPTS_PER_SIDE;
    int32_t added = 0;
    for (uint64_t attempt = 0; attempt < attempts && added < CHANGES_PER_OPERAND; attempt++) {
        const int64_t side = side_at(attempt);
        partner *next = allocate(1, sizeof *next);
        snprintf(next->name, sizeof next->name, "one %s of %s changed", side == 1 ? "value" : "small square",
                 from->problem.operands[index].name);
        const cvp_status status =
            open_slightly_changed(&next->trial, from, kept, d->trial, index, side, random_bits(key, attempt));
        added += keep_partner(d, next, status);
        if (status.code != CVP_UNSUPPORTED)
            CVP_TRY(status);
    }
    return cvp_ok();
}

static cvp_status add_all_single_changes(const drill_run *d, const trial *from) {
    const problem *p = &from->problem;
    cvp_mat *kept = NULL;
    cvp_status status = work_out_reference(p, &kept);
    int32_t changed = 0;
    for (int32_t i = 0; i < p->count && changed < MOST_CHANGED_OPERANDS && status.code == CVP_OK; i++) {
        if (operand_is_data(&p->operands[i])) {
            status = add_single_changes(d, from, kept, i);
            changed++;
        }
    }
    host_views_free(p, kept);
    return status;
}

/* The first partner has other data throughout, and each further one differs from that in one place. */
static cvp_status make_partners(const drill_run *d) {
    partner *whole = allocate(1, sizeof *whole);
    snprintf(whole->name, sizeof whole->name, "other data");
    const cvp_status status = open_other_data(&whole->trial, d->trial, d->own.stage->got, d->key);
    return keep_partner(d, whole, status) ? add_all_single_changes(d, &whole->trial) : status;
}

static cvp_status call_refilled(drill_run *d, subject *s, const char *data) {
    s->stage->inputs_intact = false;
    return end_step(d, subject_call(s, d->invocation, &d->finding), "%s in the same buffers, with no new `prepare`",
                    data);
}

static cvp_status call_on_partner(drill_run *d, partner *other, const char *data) {
    CVP_TRY(stage_in_place_of(&other->trial.stage, &other->trial.problem, d->own.stage));
    return call_refilled(d, &(subject){.trial = &other->trial, .stage = &other->trial.stage}, data);
}

cvp_status drill_refill(drill_run *d) {
    drill_kit *kit = d->trial->kit;
    if (!kit->is_made) {
        const cvp_status made = make_partners(d);
        if (made.code != CVP_OK) {
            drill_release(d->trial);
            return made;
        }
    }
    kit->is_made = true;
    partner *whole = kit->partners[0];
    CVP_TRY(call_on_partner(d, whole, whole->name));
    for (int32_t i = 1; i < kit->partner_count; i++) {
        CVP_TRY(call_on_partner(d, kit->partners[i], kit->partners[i]->name));
        CVP_TRY(call_on_partner(d, whole, "that change undone"));
    }
    return call_refilled(d, &d->own, "the case's own data again");
}

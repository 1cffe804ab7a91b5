/* The call between a slow producer and an eager consumer on its own stream. Work that starts early reads poison, and
 * its writes are poisoned over; work that ends late finds its inputs gone, and misses the copy of its outputs. */
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/trials/steps.h"

/* The first round loads the producer's kernels, which may wait for the device. */
enum { LATE_ROUNDS = 3, LEAST_DELAY_MICROSECONDS = 300, MOST_DELAY_MICROSECONDS = 50000 };

/* Two buffers like an operand's own. An operand that stays on the host has none: no stream orders its memory. */
typedef struct stand_in {
    guarded twin; /* holds what the producer writes, and then what the consumer takes */
    guarded junk;
    operand unfilled;
} stand_in;

static cvp_status open_stand_ins(const stage *s, stand_in *all) {
    const problem *p = s->problem;
    for (int32_t i = 0; i < p->count; i++) {
        if (s->buffers[i].platform != s->platform)
            continue;
        all[i].unfilled = p->operands[i];
        all[i].unfilled.role = ROLE_OUTPUT;
        CVP_TRY(guarded_open(&all[i].twin, s->platform, &p->operands[i], i, p->c.layout, false));
        CVP_TRY(guarded_open(&all[i].junk, s->platform, &all[i].unfilled, i, p->c.layout, false));
        CVP_TRY(guarded_reset(&all[i].junk));
    }
    return cvp_ok();
}

typedef enum move { PRODUCE, CONSUME_OUTPUTS, SPOIL } move;

static cvp_status enqueue_moves(const stage *s, const stand_in *all, move kind) {
    for (int32_t i = 0; i < s->problem->count; i++) {
        const guarded *live = &s->buffers[i];
        if (!all[i].twin.source || (kind == CONSUME_OUTPUTS && live->source->role == ROLE_INPUT))
            continue;
        const guarded *to = kind == CONSUME_OUTPUTS ? &all[i].twin : live;
        const guarded *from = kind == CONSUME_OUTPUTS ? live : kind == PRODUCE ? &all[i].twin : &all[i].junk;
        CVP_TRY(s->platform->enqueue_copy(s->platform, to->whole.data, from->whole.data, live->whole.cols));
    }
    return cvp_ok();
}

static cvp_status take_round(drill_run *d, const stand_in *all, int32_t microseconds) {
    stage *s = d->own.stage;
    for (int32_t i = 0; i < s->problem->count; i++)
        CVP_TRY(guarded_reset(all[i].twin.source ? &all[i].twin : &s->buffers[i]));
    CVP_TRY(enqueue_moves(s, all, SPOIL));
    CVP_TRY(s->platform->wait(s->platform));

    CVP_TRY(s->platform->delay(s->platform, microseconds));
    CVP_TRY(enqueue_moves(s, all, PRODUCE));
    CVP_TRY(invocation_run(d->invocation));
    CVP_TRY(enqueue_moves(s, all, CONSUME_OUTPUTS));
    CVP_TRY(enqueue_moves(s, all, SPOIL));

    CVP_TRY(s->platform->wait(s->platform));
    for (int32_t i = 0; i < s->problem->count; i++)
        if (s->problem->operands[i].role != ROLE_INPUT)
            CVP_TRY(guarded_collect(all[i].twin.source ? &all[i].twin : &s->buffers[i], &s->got[i], &d->finding));
    subject_judge(&d->own, &d->who->backend, &d->finding);
    return cvp_ok();
}

static cvp_status take_rounds(drill_run *d, stand_in *all) {
    /* The delay must outlast a whole call, or work on the wrong stream might still come after the producer. */
    const double began = monotonic_seconds();
    CVP_TRY(end_step(d, subject_call(&d->own, d->invocation, &d->finding), "an ordinary call"));
    const double delay = fmin(LEAST_DELAY_MICROSECONDS + 2e6 * (monotonic_seconds() - began), MOST_DELAY_MICROSECONDS);
    d->own.stage->inputs_intact = false;
    CVP_TRY(open_stand_ins(d->own.stage, all));
    for (int32_t round = 0; round < LATE_ROUNDS; round++)
        CVP_TRY(
            end_step(d, take_round(d, all, (int32_t)delay),
                     "with the inputs written just before the call on its stream, and the outputs read just after"));
    return cvp_ok();
}

cvp_status drill_late(drill_run *d) {
    const int32_t count = d->trial->problem.count;
    stand_in *all = allocate(count, sizeof *all);
    const cvp_status status = take_rounds(d, all);
    for (int32_t i = 0; i < count; i++) {
        guarded_close(&all[i].twin);
        guarded_close(&all[i].junk);
    }
    free(all);
    return status;
}

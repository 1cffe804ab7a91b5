#include "harness/engine/repro/slack.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/suite.h"

/* Of the processor, for each output, so that a busy machine finds the same. */
static const double MOST_SECONDS = 0.25;

/* The stride is a large prime, so it reaches every value and spreads those that are tried. */
enum { LEAST_TRIED = 2, BISECTIONS = 14, STRIDE = 2147483647 };

static cvp_status answer_over(const problem *p, uint8_t filling, cvp_mat **views) {
    CVP_TRY(host_views_open(p, views));
    for (int32_t i = 0; i < p->count; i++)
        if (p->operands[i].role == ROLE_OUTPUT && !cvp_is_empty(&(*views)[i]))
            memset((*views)[i].data, filling, (size_t)cvp_span_bytes(&(*views)[i]));
    void *args = problem_bind(p, *views);
    const cvp_call call = {.size = sizeof call, .routine = p->c.suite->name};
    const cvp_status status = backend_routine(cvp_ref_backend(), call.routine).run(&call, args);
    free(args);
    return status;
}

cvp_status answers_open(const problem *p, answers *a) {
    *a = (answers){0};
    CVP_TRY(answer_over(p, 0, &a->expected));
    return answer_over(p, UINT8_MAX, &a->other);
}

void answers_close(const problem *p, answers *a) {
    host_views_free(p, a->expected);
    host_views_free(p, a->other);
}

/* One value of `other`, which the judge is shown with changes. */
typedef struct probe {
    const problem *problem;
    const answers *answers;
    const cvp_traits *type;
    uint8_t *place;
    const uint8_t *right;
} probe;

/* Puts the right value back. One that is unchanged shows nothing. */
static bool passes_as_it_is(const probe *b) {
    finding f = {.wrong = memcmp(b->place, b->right, (size_t)b->type->size) == 0};
    if (!f.wrong)
        b->problem->c.suite->judge(b->problem, b->answers->other, b->answers->expected, &f);
    memcpy(b->place, b->right, (size_t)b->type->size);
    return !f.wrong;
}

static bool passes(const probe *b, double value) {
    b->type->store(&value, 1, b->place);
    return passes_as_it_is(b);
}

static bool passes_off_by(const probe *b, double value, double distance) {
    return passes(b, value + distance) || passes(b, value - distance);
}

/* The distance to the next value of the type. */
static double least_step(const cvp_traits *type, double value) {
    static const struct {
        int32_t fraction_bits;
        double least;
    } by_size[] = {[2] = {10, 0x1p-24}, [4] = {FLT_MANT_DIG - 1, FLT_TRUE_MIN}, [8] = {DBL_MANT_DIG - 1, DBL_TRUE_MIN}};
    if (!type->is_float)
        return 1;
    const double least = by_size[type->size].least;
    return value == 0 ? least : fmax(ldexp(1, ilogb(value) - by_size[type->size].fraction_bits), least);
}

static double slack_of(const probe *b) {
    double value;
    b->type->load(b->right, 1, &value);
    if (!isfinite(value) || !passes_off_by(b, value, least_step(b->type, value))) {
        const bool has_twin = isnan(value) || value == 0; /* the same number in other bits */
        return has_twin && passes(b, -value) ? DBL_TRUE_MIN : 0;
    }
    double passing = least_step(b->type, value), failing = b->type->highest;
    if (passes_off_by(b, value, failing))
        return HUGE_VAL;
    for (int32_t i = 0; i < BISECTIONS; i++) {
        const double middle = sqrt(passing) * sqrt(failing), distance = b->type->is_float ? middle : ceil(middle);
        if (distance >= failing)
            break;
        *(passes_off_by(b, value, distance) ? &passing : &failing) = distance;
    }
    return b->type->is_float ? failing : failing - 1;
}

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

cvp_status find_slack(const problem *p, const answers *a, int32_t index, cvp_mat *slack) {
    const cvp_mat *right = &a->expected[index];
    CVP_TRY(host_matrix("slack", shape_of(right->rows, right->cols, right->channels, CVP_F64), slack));
    const int64_t count = right->rows * right->cols * right->channels;
    const double deadline = processor_seconds() + MOST_SECONDS;
    probe b = {p, a, .type = cvp_traits_of(right->type)};
    double *slacks = slack->data, most = 0;
    bool is_late = false;
    for (int64_t turn = 0, at = 0, tried = 0; turn < count; turn++, at = (at + STRIDE) % count) {
        b.place = (uint8_t *)a->other[index].data + at * b.type->size;
        b.right = (const uint8_t *)right->data + at * b.type->size;
        const bool is_written = memcmp(b.place, b.right, (size_t)b.type->size) == 0;
        if (!is_written || is_late) {
            slacks[at] = is_written ? most : HUGE_VAL;
            continue;
        }
        slacks[at] = slack_of(&b);
        most = isinf(slacks[at]) ? most : fmax(most, slacks[at]);
        is_late = ++tried >= LEAST_TRIED && processor_seconds() > deadline;
    }
    return cvp_ok();
}

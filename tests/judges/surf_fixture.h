/* A case with the reference's answer twice: one to keep, and one to spoil. */
#ifndef TESTS_JUDGES_SURF_FIXTURE_H
#define TESTS_JUDGES_SURF_FIXTURE_H

#include <math.h>

#include "tests/testing.h"

#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/suite.h"
#include "harness/routines/surf/judges/lists.h"

typedef struct answers {
    problem p;
    cvp_mat *got, *expected;
} answers;

static inline void run_reference(const problem *p, const cvp_mat *views) {
    void *args = problem_bind(p, views);
    const cvp_call call = {.size = sizeof call, .routine = p->c.suite->name};
    assert_ok(backend_routine(cvp_ref_backend(), call.routine).run(&call, args));
    free(args);
}

static inline void restore(const answers *x) {
    for (int32_t i = 0; i < x->p.count; i++)
        if (x->p.operands[i].role == ROLE_OUTPUT && !cvp_is_empty(&x->got[i]))
            memcpy(x->got[i].data, x->expected[i].data, (size_t)cvp_span_bytes(&x->got[i]));
}

static inline answers open_answers(const char *id) {
    answers x = {0};
    assert_ok(case_parse(id, &x.p.c));
    assert_ok(x.p.c.suite->generate(&x.p));
    assert_ok(problem_add_outputs(&x.p));
    assert_ok(host_views_open(&x.p, &x.got));
    assert_ok(host_views_open(&x.p, &x.expected));
    run_reference(&x.p, x.expected);
    restore(&x);
    return x;
}

static inline void close_answers(answers *x) {
    host_views_free(&x->p, x->got);
    host_views_free(&x->p, x->expected);
    problem_free(&x->p);
}

static inline cvp_mat output(const answers *x, const char *name) {
    return problem_view(&x->p, x->got, name, 0);
}

static inline void *row_of(const answers *x, const char *name, int64_t row) {
    const cvp_mat mat = output(x, name);
    assert_in_range(row, 0, mat.rows - 1);
    return cvp_row(&mat, row);
}

/* ALONE is without the reference's answer. */
typedef enum judging { STRICT = 1, ALONE = 2, PORTABLE = 4, EVERY_WAY = 7 } judging;

static inline finding judged(answers *x, judging how) {
    finding f = {0};
    x->p.profile = how == PORTABLE ? PROFILE_PORTABLE : PROFILE_STRICT;
    x->p.c.suite->judge(&x->p, x->got, how == ALONE ? NULL : x->expected, &f);
    return f;
}

/* Exactly those ways of judging object, and the first of them says `part`. Then the right answer is put back. */
static inline void expect_objections(answers *x, uint32_t ways, const char *part) {
    for (uint32_t how = STRICT; how <= PORTABLE; how *= 2) {
        const finding f = judged(x, (judging)how);
        if (f.wrong != ((ways & how) != 0))
            fail_msg("way %u %s, expecting '%s': %s", how, f.wrong ? "objects" : "accepts", part, f.detail);
        if (f.wrong && (ways & (how - 1)) == 0)
            assert_contains(f.detail, part);
    }
    restore(x);
}

static inline void swap_rows(const answers *x, const char *name, int64_t a, int64_t b) {
    const cvp_mat mat = output(x, name);
    uint8_t *first = row_of(x, name, a), *second = row_of(x, name, b);
    for (int64_t i = 0; i < cvp_row_bytes(&mat); i++) {
        const uint8_t kept = first[i];
        first[i] = second[i];
        second[i] = kept;
    }
}

static inline void nudge(float *value) {
    *value = nextafterf(*value, INFINITY);
}

#endif

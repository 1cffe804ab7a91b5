/* A matcher case with the reference's answer twice over: `expected`, and `got` for a test to spoil. */
#ifndef TESTS_JUDGES_MATCH_FIXTURE_H
#define TESTS_JUDGES_MATCH_FIXTURE_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/routines/match/operands.h"
#include "harness/routines/match/suites.h"

typedef struct fixture {
    problem p;
    cvp_mat *got, *expected;
    neighbour_lists out; /* the outputs among `got` */
} fixture;

static inline void assert_ok(cvp_status status) {
    assert_string_equal(status.message, "");
}

static inline cvp_mat *views_with_outputs(const problem *p) {
    cvp_mat *views = allocate(p->count, sizeof *views);
    for (int32_t i = 0; i < p->count; i++) {
        views[i] = p->operands[i].mat;
        if (p->operands[i].role == ROLE_OUTPUT)
            assert_ok(host_matrix(p->operands[i].name, views[i], &views[i]));
    }
    return views;
}

static inline void run_reference(const problem *p, const cvp_mat *views) {
    void *args = problem_bind(p, views);
    const cvp_call call = {.size = sizeof call, .routine = p->c.suite->name};
    assert_ok(backend_routine(cvp_ref_backend(), call.routine).run(&call, args));
    free(args);
}

/* Makes `got` right again. */
static inline void restore(const fixture *x) {
    for (int32_t i = 0; i < x->p.count; i++)
        if (x->p.operands[i].role == ROLE_OUTPUT && !cvp_is_empty(&x->got[i]))
            memcpy(x->got[i].data, x->expected[i].data, (size_t)cvp_span_bytes(&x->got[i]));
}

/* Also for use after a test has changed the inputs. */
static inline void solve(const fixture *x) {
    run_reference(&x->p, x->expected);
    restore(x);
}

static inline fixture open_case(test_case c) {
    fixture x = {.p = {.c = c}};
    assert_ok(c.suite->generate(&x.p));
    assert_ok(problem_add_outputs(&x.p));
    x.got = views_with_outputs(&x.p);
    x.expected = views_with_outputs(&x.p);
    x.out = match_outputs_of(&x.p, x.got);
    solve(&x);
    return x;
}

static inline fixture open_id(const char *id) {
    test_case c;
    assert_ok(case_parse(id, &c));
    return open_case(c);
}

static inline void close_case(fixture *x) {
    for (int32_t i = 0; i < x->p.count; i++) {
        if (x->p.operands[i].role == ROLE_OUTPUT) {
            free(x->got[i].data);
            free(x->expected[i].data);
        }
    }
    free(x->got);
    free(x->expected);
    problem_free(&x->p);
}

static inline int32_t *int_row(cvp_mat mat, int64_t row) {
    return cvp_row(&mat, row);
}

static inline float *float_row(cvp_mat mat, int64_t row) {
    return cvp_row(&mat, row);
}

static inline cvp_mat input(const fixture *x, const char *name) {
    return problem_view(&x->p, NULL, name, 0);
}

static inline finding verdict(const fixture *x, bool with_expected) {
    finding f = {0};
    x->p.c.suite->judge(&x->p, x->got, with_expected ? x->expected : NULL, &f);
    return f;
}

/* Both assertions judge twice: with the reference's answer, and without. */
static inline void assert_passes(const fixture *x) {
    for (int32_t with_expected = 0; with_expected < 2; with_expected++) {
        const finding f = verdict(x, with_expected);
        if (f.wrong)
            fail_msg("%s: %s", case_format(&x->p.c).text, f.detail);
    }
}

/* Restores `got` afterwards. */
static inline void assert_objects(const fixture *x, const char *reason) {
    for (int32_t with_expected = 0; with_expected < 2; with_expected++) {
        const finding f = verdict(x, with_expected);
        if (!f.wrong || !strstr(f.detail, reason))
            fail_msg("%s: expected '%s', found '%s'", case_format(&x->p.c).text, reason, f.detail);
    }
    restore(x);
}

/* One query at the origin, and f32 train rows of two elements, of which these are the first. */
static inline fixture on_a_line(const char *routine, const char *tail, int32_t count, const float *rows) {
    char *id = format_text("%s/norm=l1/len=2/nq=1/nt=%d%s", routine, count, tail);
    fixture x = open_id(id);
    free(id);
    memset(input(&x, "query").data, 0, 2 * sizeof(float));
    for (int32_t row = 0; row < count; row++)
        memcpy(float_row(input(&x, "train"), row), (float[]){rows[row], 0}, 2 * sizeof(float));
    solve(&x);
    assert_passes(&x);
    return x;
}

#endif

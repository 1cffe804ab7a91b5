/* For scripts/aarch64, which compares what this prints on two processors: a digest of each case's inputs, and one of
 * the reference's outputs. Its sample of the quick level has one in ONE_IN of each routine's cases, and the cheapest
 * case with each value of each of the routine's choices, such as a fill or a type. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/draw.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/trials/trial.h"

static uint64_t digest_bytes(uint64_t digest, const uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        digest = (digest ^ bytes[i]) * UINT64_C(0x100000001b3);
    return digest;
}

/* A NaN that arithmetic makes is negative on x86-64 and positive on Arm, and the contracts take any. */
static void unify_nans(const cvp_mat *mat) {
    const int64_t count = mat->rows * mat->cols * mat->channels;
    for (int64_t i = 0; i < count && mat->type == CVP_F32; i++)
        if (isnan(((float *)mat->data)[i]))
            ((float *)mat->data)[i] = NAN;
    for (int64_t i = 0; i < count && mat->type == CVP_F64; i++)
        if (isnan(((double *)mat->data)[i]))
            ((double *)mat->data)[i] = (double)NAN;
}

static uint64_t digest_inputs(const problem *p) {
    uint64_t digest = random_key(0, case_format(&p->c).text); /* with the values that the suite derived from the data */
    for (const operand *o = p->operands; o < p->operands + p->count; o++)
        if (o->mat.data)
            digest = digest_bytes(digest, o->mat.data, cvp_span_bytes(&o->mat));
    return digest;
}

static uint64_t digest_outputs(const problem *p, const cvp_mat *views) {
    uint64_t digest = 1;
    for (int32_t i = 0; i < p->count; i++) {
        if (p->operands[i].role == ROLE_INPUT || !views[i].data)
            continue;
        unify_nans(&views[i]);
        digest = digest_bytes(digest, views[i].data, cvp_span_bytes(&views[i]));
    }
    return digest;
}

static cvp_status print_digests(const test_case *c) {
    problem p = {.c = *c};
    cvp_mat *views = NULL;
    CVP_TRY(c->suite->generate(&p));
    CVP_TRY(problem_add_outputs(&p));
    const uint64_t inputs = digest_inputs(&p);
    CVP_TRY(work_out_reference(&p, &views));
    printf("%s %016" PRIx64 " %016" PRIx64 "\n", case_format(c).text, inputs, digest_outputs(&p, views));
    host_views_free(&p, views);
    problem_free(&p);
    return cvp_ok();
}

static void mark_cheapest_with(const case_list *all, int32_t axis, double value, bool *is_sampled) {
    int64_t cheapest = -1;
    for (int64_t i = 0; i < all->count; i++) {
        const test_case *c = &all->cases[i];
        if (case_on_axis(c, axis) != value || case_values(c) == 0)
            continue;
        if (cheapest < 0 || check_cost(c) < check_cost(&all->cases[cheapest]))
            cheapest = i;
    }
    if (cheapest >= 0)
        is_sampled[cheapest] = true;
}

static cvp_status print_routine(const suite *routine, int64_t one_in) {
    case_list all = {0};
    CVP_TRY(select_cases(&(selection){.kind = GRID_QUICK, .filters = &routine->name, .filter_count = 1}, &all));
    bool *is_sampled = allocate(all.count, sizeof *is_sampled);
    for (int64_t i = 0; i < all.count; i += one_in)
        is_sampled[i] = true;
    for (int32_t axis = 0; suite_axis(routine, axis); axis++) {
        const char *const *choices = suite_axis(routine, axis)->choices;
        for (int32_t value = 0; choices && choices[value]; value++)
            mark_cheapest_with(&all, axis, value, is_sampled);
    }
    cvp_status status = cvp_ok();
    for (int64_t i = 0; i < all.count && status.code == CVP_OK; i++)
        if (is_sampled[i])
            status = print_digests(&all.cases[i]);
    free(is_sampled);
    free(all.cases);
    return status;
}

int main(int argc, char **argv) {
    const int64_t one_in = argc == 2 ? strtoll(argv[1], NULL, 10) : 0;
    cvp_status status = one_in > 0 ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "usage: case_digests ONE_IN");
    for (const suite *const *routine = all_suites; *routine && status.code == CVP_OK; routine++)
        status = print_routine(*routine, one_in);
    if (status.code != CVP_OK)
        fprintf(stderr, "case_digests: %s\n", status.message);
    return status.code != CVP_OK;
}

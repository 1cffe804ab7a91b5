/* What a routine's suite makes of a call's settings and of the formats of its inputs: the outputs, and the arguments.
 * Working that out takes longer than launching a kernel, so each routine's last plan is kept. */
#ifndef PYTHON_EXTENSION_PLAN_H
#define PYTHON_EXTENSION_PLAN_H

#include "python/extension/arrays.h"

#include "harness/engine/cases/suite.h"

typedef struct plan {
    test_case asked;
    problem problem;     /* owns no data */
    int32_t input_count; /* the operands that the caller gives; they come first */
    const cvp_field **fields;
    cvp_mat *views; /* for each operand, as `fields` is; the call fills them in */
    void *args;
    bool has_plain_args; /* each view is the member of its field, and so can be replaced there */
} plan;

/* The caller has the plan to itself, until it keeps or frees it. */
plan *plan_take(const test_case *asked, const held_array *inputs, int32_t count);

/* The routine's arguments on `views`. They last as long as the plan. */
void *plan_bind(plan *p);

/* These take NULL too. */
void plan_keep(plan *p);
void plan_free(plan *p);

#endif

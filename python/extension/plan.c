#include "python/extension/plan.h"

#include <string.h>

#include "harness/base/memory.h"

/* The interpreter's lock guards them. */
static plan *kept[ROUTINE_COUNT];

static bool is_plan_for(const plan *p, const test_case *asked, const held_array *inputs, int32_t count) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): NaN must equal itself */
    if (p->input_count != count || memcmp(p->asked.values, asked->values, sizeof asked->values) != 0)
        return false;
    for (int32_t i = 0; i < count; i++) {
        const cvp_mat *planned = &p->problem.operands[i].mat;
        if (p->fields[i] != inputs[i].field || !have_same_format(planned, &inputs[i].view) ||
            planned->memory != inputs[i].view.memory)
            return false;
    }
    return true;
}

static plan *new_plan(const test_case *asked, const held_array *inputs, int32_t count) {
    plan *p = allocate(1, sizeof *p);
    *p = (plan){.asked = *asked, .problem = {.c = *asked, .is_uncopied = true}, .input_count = count};
    for (int32_t i = 0; i < count; i++)
        problem_adopt(&p->problem, inputs[i].field->name, ROLE_INPUT,
                      inputs[i].loaded.data ? inputs[i].loaded : inputs[i].view);
    if (!succeeded(problem_add_outputs(&p->problem))) {
        plan_free(p);
        return NULL;
    }
    p->views = allocate(p->problem.count, sizeof *p->views);
    p->fields = allocate(p->problem.count, sizeof(const cvp_field *));
    for (int32_t i = 0; i < p->problem.count; i++)
        p->fields[i] = cvp_operand_named(asked->suite->contract, p->problem.operands[i].name);
    return p;
}

plan *plan_take(const test_case *asked, const held_array *inputs, int32_t count) {
    plan **place = &kept[suite_index(asked->suite)], *p = *place;
    *place = NULL;
    if (!p || !is_plan_for(p, asked, inputs, count)) {
        plan_free(p);
        return new_plan(asked, inputs, count);
    }
    for (int32_t i = 0; i < count; i++)
        p->problem.operands[i].mat = inputs[i].view;
    return p;
}

static cvp_mat *member_of(const plan *p, int32_t index) {
    return (cvp_mat *)((uint8_t *)p->args + p->fields[index]->offset);
}

static bool has_plain_args(const plan *p) {
    for (int32_t i = 0; i < p->problem.count; i++) {
        const cvp_mat *member = member_of(p, i), *view = &p->views[i];
        const bool is_repeated = problem_find(&p->problem, p->fields[i]->name, 1) >= 0;
        if (is_repeated || p->fields[i]->flags & CVP_LISTED || !have_same_format(member, view) ||
            member->data != view->data || member->pitch != view->pitch)
            return false;
    }
    return true;
}

void *plan_bind(plan *p) {
    if (p->has_plain_args) {
        for (int32_t i = 0; i < p->problem.count; i++)
            *member_of(p, i) = p->views[i];
    } else {
        free(p->args);
        p->args = problem_bind(&p->problem, p->views);
        p->has_plain_args = has_plain_args(p);
    }
    return p->args;
}

void plan_keep(plan *p) {
    if (!p || p->asked.suite->load) { /* the suite reads the values of a loaded file, and not its format alone */
        plan_free(p);
        return;
    }
    plan **place = &kept[suite_index(p->asked.suite)];
    plan_free(*place);
    *place = p;
}

void plan_free(plan *p) {
    if (!p)
        return;
    for (int32_t i = 0; i < p->input_count; i++)
        p->problem.operands[i].mat.data = NULL; /* the caller's */
    problem_free(&p->problem);
    free(p->fields);
    free(p->views);
    free(p->args);
    free(p);
}

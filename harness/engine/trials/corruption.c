#include "harness/engine/trials/corruption.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/cases/vary.h"

enum { LEAST_SPARE_BYTES = 128 << 10, MOST_PADDING = 256, MOST_TRIED_NUMBERS = 64 };

/* Any operand, in the widest type and a little larger, fits behind any other. */
void make_room_for_corruptions(problem *p) {
    int64_t spare = LEAST_SPARE_BYTES;
    for (int32_t i = 0; i < p->count; i++) {
        const cvp_mat *mat = &p->operands[i].mat;
        const double bytes =
            (double)(mat->rows + 2) * ((double)(mat->cols + 1) * mat->channels * sizeof(double) + MOST_PADDING);
        spare = cvp_max(spare, (int64_t)fmin(bytes, 0x1p50));
    }
    for (int32_t i = 0; i < p->count; i++)
        p->operands[i].spare_bytes = spare;
}

static void add(corruption_list *list, flaw kind, int32_t target, int32_t other, double value) {
    list->items = grow(list->items, list->count, sizeof(corruption));
    list->items[list->count++] = (corruption){kind, target, other, value};
}

static void add_formats(corruption_list *list, int32_t target, const cvp_mat *view) {
    for (int32_t channels = 0; channels <= 5; channels++)
        if (channels != view->channels)
            add(list, FLAW_CHANNELS, target, 0, channels);
    for (cvp_type type = CVP_TYPE_UNSET; type <= CVP_U32 + 1; type++)
        if (type != view->type)
            add(list, FLAW_TYPE, target, 0, type);
}

static void add_view_flaws(corruption_list *list, int32_t target, const cvp_mat *view) {
    for (int64_t change = -1; change <= 1; change += 2) {
        add(list, FLAW_ROWS, target, 0, (double)(view->rows + change));
        add(list, FLAW_COLS, target, 0, (double)(view->cols + change));
    }
    add_formats(list, target, view);
    for (flaw kind = FLAW_SHORT_PITCH; kind <= FLAW_MISSING; kind++)
        add(list, kind, target, 0, 0);
    add(list, FLAW_ROWS, target, 0, -1);
    add(list, FLAW_COLS, target, 0, -1);
}

/* At the other's first value, its second, the start of its last row, and its last value. */
static void add_overlaps(corruption_list *list, const stage *s, int32_t target, int32_t other) {
    const cvp_mat *under = &s->buffers[other].view;
    const int64_t size = cvp_type_size(under->type);
    const int64_t offsets[] = {0, size, (under->rows - 1) * under->pitch, cvp_span_bytes(under) - size};
    for (int32_t i = 0; i < CVP_COUNT(offsets) && !cvp_is_empty(under); i++)
        add(list, FLAW_OVERLAP, target, other, (double)offsets[i]);
}

static void add_parameter_flaws(corruption_list *list, int32_t index, const param *p) {
    add(list, FLAW_PARAMETER, index, 0, p->lowest - 1);
    add(list, FLAW_PARAMETER, index, 0, p->kind == PARAM_CHOICE ? choice_count(p) : p->highest + 1);
    /* A choice may be wrong for some types only. */
    for (int32_t choice = 0; p->kind == PARAM_CHOICE && choice < choice_count(p); choice++)
        for (int32_t type = CVP_TYPE_UNSET; type <= CVP_F64; type++)
            add(list, FLAW_PARAMETER, index, type, choice);
    /* So may a number for some operands, as an anchor is for a short kernel. */
    const bool is_short = p->kind == PARAM_INTEGER && p->highest - p->lowest <= MOST_TRIED_NUMBERS;
    for (int64_t value = is_short ? (int64_t)p->lowest : 0; is_short && value <= (int64_t)p->highest; value++)
        add(list, FLAW_PARAMETER, index, 0, (double)value);
    if (p->kind == PARAM_REAL) {
        add(list, FLAW_PARAMETER, index, 0, p->lowest);
        add(list, FLAW_PARAMETER, index, 0, HUGE_VAL);
        add(list, FLAW_PARAMETER, index, 0, (double)NAN);
    }
}

/* Of the operands that share a name, the first and the last stand for all. */
static bool is_sampled(const problem *p, int32_t index) {
    bool has_earlier = false, has_later = false;
    for (int32_t i = 0; i < p->count; i++) {
        const bool same = strcmp(p->operands[i].name, p->operands[index].name) == 0;
        has_earlier |= same && i < index;
        has_later |= same && i > index;
    }
    return !has_earlier || !has_later;
}

corruption_list list_corruptions(const stage *s) {
    const problem *p = s->problem;
    corruption_list list = {0};
    for (int32_t i = 0; i < p->count; i++) {
        if (!is_sampled(p, i))
            continue;
        add_view_flaws(&list, i, &s->buffers[i].view);
        for (int32_t other = 0; other < p->count && p->operands[i].role != ROLE_INPUT; other++)
            if (other != i && is_sampled(p, other))
                add_overlaps(&list, s, i, other);
    }
    if (p->count > 1)
        add_formats(&list, EVERY_OPERAND, &s->buffers[0].view);
    if (p->count > 2)
        add_formats(&list, TYPED_OPERANDS, &s->buffers[0].view);
    if (p->count > 2)
        add_formats(&list, INPUTS_LIKE_FIRST, &s->buffers[0].view);
    for (int32_t i = 0; p->c.suite->params[i].key; i++)
        if (!(p->c.suite->params[i].flags & PARAM_RECIPE))
            add_parameter_flaws(&list, i, &p->c.suite->params[i]);
    add(&list, FLAW_ARGS_SIZE, 0, 0, 0);
    add(&list, FLAW_ARGS_SIZE, 0, 0, 8);
    return list;
}

bool corruption_is_wild(const corruption *c) {
    return c->flaw == FLAW_NULL || c->flaw == FLAW_MISSING || (c->flaw <= FLAW_COLS && c->value < 0);
}

/* A wider row gets a pitch to suit, so that the call has one flaw and not two. */
static void fit_pitch(cvp_mat *view) {
    view->pitch = cvp_round_up(cvp_max(view->pitch, cvp_row_bytes(view)), cvp_max(cvp_type_size(view->type), 1));
}

static void spoil_view(cvp_mat *view, const corruption *c, const stage *s) {
    const int64_t value = (int64_t)c->value, size = cvp_type_size(view->type);
    switch (c->flaw) {
    case FLAW_ROWS:
        view->rows = value;
        break;
    case FLAW_COLS:
        view->cols = value;
        break;
    case FLAW_CHANNELS:
        view->channels = (int32_t)value;
        break;
    case FLAW_TYPE:
        view->type = (cvp_type)value;
        break;
    case FLAW_SHORT_PITCH:
        view->pitch = cvp_max(cvp_row_bytes(view) - size, 0);
        break;
    case FLAW_ODD_PITCH:
        view->pitch++;
        break;
    case FLAW_ODD_ADDRESS:
        view->data = (uint8_t *)view->data + 1;
        break;
    case FLAW_MEMORY:
        view->memory = view->memory == CVP_HOST ? CVP_DEVICE : CVP_HOST;
        break;
    case FLAW_NULL:
        view->data = NULL;
        break;
    case FLAW_OVERLAP: {
        uint8_t *start = (uint8_t *)s->buffers[c->other].view.data + value;
        view->data = start - (uintptr_t)start % (uintptr_t)size;
        break;
    }
    default:
        *view = (cvp_mat){0};
    }
    if (c->flaw <= FLAW_TYPE)
        fit_pitch(view);
}

/* An output whose width is the parameter follows it, again so that there is one flaw. */
static void spoil_parameter(problem *p, cvp_mat *views, const corruption *c) {
    const bool is_count = p->c.suite->params[c->target].kind == PARAM_INTEGER && c->value >= 0;
    for (int32_t i = 0; i < p->count && is_count; i++) {
        if (p->operands[i].role == ROLE_OUTPUT && (double)views[i].cols == p->c.values[c->target]) {
            views[i].cols = (int64_t)c->value;
            fit_pitch(&views[i]);
        }
    }
    p->c.values[c->target] = isnan(c->value) ? GIVEN_NAN : c->value;
}

static bool lies_in(const cvp_mat *view, const guarded *buffer) {
    const uint8_t *end = (const uint8_t *)buffer->whole.data + buffer->whole.cols;
    return !view->data || (double)view->rows * (double)view->pitch + (double)cvp_row_bytes(view) <=
                              (double)(end - (const uint8_t *)view->data);
}

static bool is_like_first_input(const problem *p, int32_t index) {
    const operand *o = &p->operands[index], *first = p->operands;
    return o->role == ROLE_INPUT && o->mat.type == first->mat.type && o->mat.cols == first->mat.cols;
}

static bool is_aimed_at(const corruption *c, const problem *p, int32_t index) {
    if (c->target == TYPED_OPERANDS)
        return cvp_operand_named(p->c.suite->contract, p->operands[index].name)->flags & CVP_TYPED;
    if (c->target == INPUTS_LIKE_FIRST)
        return is_like_first_input(p, index);
    return c->flaw < FLAW_PARAMETER && (c->target == index || c->target == EVERY_OPERAND);
}

void *corrupted_args(const stage *s, const corruption *c) {
    problem p = *s->problem;
    cvp_mat *views = stage_views(s);
    if (c->flaw == FLAW_PARAMETER)
        spoil_parameter(&p, views, c);
    bool is_possible = true;
    for (int32_t i = 0; i < p.count; i++) {
        const bool is_target = is_aimed_at(c, &p, i);
        const guarded *home = &s->buffers[is_target && c->flaw == FLAW_OVERLAP ? c->other : i];
        if (is_target)
            spoil_view(&views[i], c, s);
        if (c->flaw == FLAW_PARAMETER && c->other != CVP_TYPE_UNSET && is_like_first_input(&p, i))
            spoil_view(&views[i], &(corruption){.flaw = FLAW_TYPE, .value = c->other}, s);
        is_possible &= home->view.memory == s->buffers[i].view.memory && lies_in(&views[i], home);
    }
    void *args = is_possible ? problem_bind(&p, views) : NULL;
    if (args && c->flaw == FLAW_ARGS_SIZE)
        *(uint32_t *)args = (uint32_t)c->value;
    free(views);
    return args;
}

static const char *target_text(const problem *p, int32_t target) {
    switch (target) {
    case EVERY_OPERAND:
        return "every operand";
    case INPUTS_LIKE_FIRST:
        return "every input like the first";
    case TYPED_OPERANDS:
        return "every operand of the call's type";
    default:
        return p->operands[target].name;
    }
}

short_text corruption_text(const problem *p, const corruption *c) {
    static const char *const phrases[] = {
        [FLAW_ROWS] = "rows =",
        [FLAW_COLS] = "cols =",
        [FLAW_CHANNELS] = "channels =",
        [FLAW_TYPE] = "type =",
        [FLAW_SHORT_PITCH] = "a pitch shorter than a row",
        [FLAW_ODD_PITCH] = "a misaligned pitch",
        [FLAW_ODD_ADDRESS] = "a misaligned address",
        [FLAW_MEMORY] = "the wrong `memory`",
        [FLAW_NULL] = "NULL data",
        [FLAW_MISSING] = "an all-zero view",
        [FLAW_OVERLAP] = "an address",
    };
    short_text shown = {""};
    char *text = shown.text;
    if (c->flaw >= FLAW_PARAMETER) {
        const param *changed = c->flaw == FLAW_PARAMETER ? &p->c.suite->params[c->target] : NULL;
        append_text(text, sizeof shown.text, "%s = %s%.10g", changed ? changed->key : "args.size",
                    changed && changed->kind == PARAM_CHOICE ? "choice number " : "", c->value);
        if (changed && c->other != CVP_TYPE_UNSET)
            append_text(text, sizeof shown.text, ", on inputs of %s", cvp_type_name((cvp_type)c->other));
        return shown;
    }
    append_text(text, sizeof shown.text, "%s with %s", target_text(p, c->target), phrases[c->flaw]);
    if (c->flaw == FLAW_TYPE && cvp_type_size((cvp_type)c->value) > 0)
        append_text(text, sizeof shown.text, " %s", cvp_type_name((cvp_type)c->value));
    else if (c->flaw <= FLAW_TYPE)
        append_text(text, sizeof shown.text, " %.0f", c->value);
    else if (c->flaw == FLAW_OVERLAP)
        append_text(text, sizeof shown.text, " %.0f bytes into %s", c->value, p->operands[c->other].name);
    return shown;
}

#include "harness/engine/trials/other_data.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/steps.h"

/* A short roll keeps what lies far apart in its place, such as the order of descriptors sorted by distance. */
enum { LONGEST_ROLL = 251, MOST_CLEARED_OPERANDS = 2, VALUES_AT_ONCE = 512 };

static void visit_data(const problem *p, const operand *o, part_visitor visit, void *context) {
    if (!operand_is_data(o))
        return;
    if (p->c.suite->visit_data)
        p->c.suite->visit_data(p, o, visit, context);
    else
        visit(&o->mat, context);
}

static cvp_mat rows_from(const cvp_mat *view, int64_t first, int64_t count) {
    cvp_mat rows = *view;
    rows.data = cvp_row(view, first);
    rows.rows = count;
    return rows;
}

typedef struct rolling {
    uint64_t turn;
    cvp_status status;
} rolling;

/* A single row is rolled by its pixels. */
static void roll(const cvp_mat *part, void *context) {
    rolling *r = context;
    const cvp_mat view =
        part->rows == 1 ? cvp_mat_view(part->data, part->cols, 1, part->channels, part->type, CVP_HOST) : *part;
    if (view.rows < 2 || view.cols == 0 || r->status.code != CVP_OK)
        return;
    cvp_mat before;
    r->status = host_matrix("other data", view, &before);
    if (r->status.code != CVP_OK)
        return;
    copy_rows(&before, &view);
    const int64_t moved = 1 + (int64_t)(r->turn % (uint64_t)cvp_min(view.rows - 1, LONGEST_ROLL));
    const int64_t rest = view.rows - moved;
    const cvp_mat old_top = rows_from(&before, 0, rest), new_bottom = rows_from(&view, moved, rest);
    const cvp_mat old_bottom = rows_from(&before, rest, moved), new_top = rows_from(&view, 0, moved);
    copy_rows(&new_bottom, &old_top);
    copy_rows(&new_top, &old_bottom);
    free(before.data);
}

static void *value_address(const cvp_mat *part, int64_t row, int64_t index) {
    return (uint8_t *)cvp_row(part, row) + index * cvp_type_size(part->type);
}

static void store_value(const cvp_mat *part, int64_t row, int64_t index, double value) {
    cvp_traits_of(part->type)->store(&value, 1, value_address(part, row, index));
}

/* Loads values of a row from `first` on, and returns how many. */
static int64_t load_values(const cvp_mat *part, int64_t row, int64_t first, double values[VALUES_AT_ONCE]) {
    const int64_t count = cvp_min(VALUES_AT_ONCE, part->cols * part->channels - first);
    cvp_traits_of(part->type)->load(value_address(part, row, first), count, values);
    return count;
}

static double largest_in(const cvp_mat *part) {
    double largest = -HUGE_VAL;
#pragma omp parallel for reduction(max : largest) if (cvp_span_bytes(part) > PARALLEL_BYTES)
    for (int64_t row = 0; row < part->rows; row++) {
        double values[VALUES_AT_ONCE];
        for (int64_t first = 0; first < part->cols * part->channels; first += VALUES_AT_ONCE) {
            const int64_t count = load_values(part, row, first, values);
            for (int64_t i = 0; i < count; i++)
                largest = values[i] > largest ? values[i] : largest;
        }
    }
    return largest;
}

/* This changes what no order of the values does: a sum, a count, a histogram and a maximum. */
static void clear_largest(const cvp_mat *part, void *context) {
    (void)context;
    const double largest = largest_in(part), cleared = largest == 0 ? 1 : 0;
#pragma omp parallel for if (cvp_span_bytes(part) > PARALLEL_BYTES)
    for (int64_t row = 0; row < part->rows; row++) {
        double values[VALUES_AT_ONCE];
        for (int64_t first = 0; first < part->cols * part->channels; first += VALUES_AT_ONCE) {
            const int64_t count = load_values(part, row, first, values);
            for (int64_t i = 0; i < count; i++)
                if (values[i] == largest)
                    store_value(part, row, first + i, cleared);
        }
    }
}

bool refuses_kept_result(const trial *t, const cvp_mat *kept) {
    const problem *p = &t->problem;
    cvp_mat *got = allocate(p->count, sizeof *got);
    for (int32_t i = 0; i < p->count; i++)
        got[i] = p->operands[i].role == ROLE_INPUT ? p->operands[i].mat : kept[i];
    finding f = {0};
    p->c.suite->judge(p, got, t->expected, &f);
    free(got);
    return f.wrong;
}

static cvp_status copy_rolled(trial *other, const trial *base, uint64_t turn) {
    CVP_TRY(trial_open_copy(other, base));
    const problem *p = &other->problem;
    rolling r = {turn, cvp_ok()};
    for (int32_t i = 0; i < p->count; i++)
        visit_data(p, &p->operands[i], roll, &r);
    return r.status;
}

cvp_status open_other_data(trial *other, const trial *base, const cvp_mat *kept, uint64_t turn) {
    CVP_TRY(copy_rolled(other, base, turn));
    CVP_TRY(trial_expect(other));
    const problem *p = &other->problem;
    int32_t cleared = 0;
    for (const operand *o = p->operands; o < p->operands + p->count && cleared < MOST_CLEARED_OPERANDS; o++) {
        if (!operand_is_data(o) || o->role == ROLE_UPDATED)
            continue;
        if (refuses_kept_result(other, kept))
            break;
        visit_data(p, o, clear_largest, NULL);
        cleared++;
        CVP_TRY(trial_expect(other));
    }
    return cvp_ok();
}

static cvp_status open_and_call(trial *other, const trial *base, const stage *live, const invocation *v, finding *f) {
    CVP_TRY(open_other_data(other, base, live->got, case_data_key(&base->asked)));
    CVP_TRY(stage_in_place_of(&other->stage, &other->problem, live));
    return subject_call(&(subject){.trial = other, .stage = &other->stage}, v, f);
}

cvp_status call_on_other_data(const trial *base, stage *live, const invocation *v, finding *f) {
    trial other;
    const cvp_status status = open_and_call(&other, base, live, v, f);
    trial_close(&other);
    live->inputs_intact = false;
    if (f->wrong)
        append_text(f->detail, sizeof f->detail, " (on other data in the same buffers; the first call was right)");
    return status;
}

/* A value is chosen in one visit, to the base's data, and stored in another. */
typedef struct single_change {
    uint64_t key;
    int64_t side;
    int64_t parts_seen, part; /* counted in the order of the visit */
    int64_t pixels_seen, row, index;
    double value;
} single_change;

static double value_at(const cvp_mat *part, int64_t row, int64_t index) {
    double value;
    cvp_traits_of(part->type)->load(value_address(part, row, index), 1, &value);
    return value;
}

static void choose_largest(const cvp_mat *part, single_change *change) {
    const double largest = largest_in(part);
    for (int64_t row = 0; row < part->rows; row++) {
        for (int64_t index = 0; index < part->cols * part->channels; index++) {
            if (value_at(part, row, index) == largest) {
                change->index = index;
                change->value = largest;
                return;
            }
        }
    }
}

/* Each part replaces the choice with a chance that leaves all values equally likely. */
static void choose_change(const cvp_mat *part, void *context) {
    enum { TO_ZERO, TO_ANOTHER, TO_LARGEST, WAYS };
    single_change *change = context;
    const int64_t ordinal = change->parts_seen++;
    const uint64_t key = random_bits(change->key, (uint64_t)ordinal);
    const int64_t pixels = part->rows * part->cols;
    change->pixels_seen += pixels;
    if (pixels == 0 || random_below(key, 0, change->pixels_seen) >= pixels)
        return;
    change->part = ordinal;
    change->row = random_below(key, 1, part->rows);
    change->index = random_below(key, 2, part->cols * part->channels);
    const int64_t way = change->side > 1 ? TO_ZERO : random_below(key, 3, WAYS);
    change->value = way == TO_ANOTHER ? value_at(part, random_below(key, 4, part->rows), change->index) : 0;
    if (way == TO_LARGEST)
        choose_largest(part, change);
}

static void make_change(const cvp_mat *part, void *context) {
    single_change *change = context;
    if (change->parts_seen++ != change->part)
        return;
    const int64_t end_row = cvp_min(change->row + change->side, part->rows);
    const int64_t end_index = cvp_min(change->index + change->side, part->cols * part->channels);
    for (int64_t row = change->row; row < end_row; row++)
        for (int64_t index = change->index; index < end_index; index++)
            store_value(part, row, index, change->value);
}

cvp_status open_unseen_data(trial *other, const trial *base, uint64_t turn) {
    enum { CHANGES = 6 };
    CVP_TRY(copy_rolled(other, base, turn));
    const problem *p = &other->problem;
    for (int32_t i = 0; i < p->count * CHANGES; i++) {
        single_change change = {.key = random_bits(turn, (uint64_t)i), .side = 1, .part = -1};
        visit_data(p, &p->operands[i / CHANGES], choose_change, &change);
        change.parts_seen = 0;
        visit_data(p, &p->operands[i / CHANGES], make_change, &change);
    }
    return trial_expect(other);
}

cvp_status open_slightly_changed(trial *other, const trial *from, const cvp_mat *kept, const trial *base,
                                 int32_t operand_index, int64_t side, uint64_t key) {
    CVP_TRY(trial_open_copy(other, from));
    single_change change = {.key = key, .side = side, .part = -1};
    visit_data(&base->problem, &base->problem.operands[operand_index], choose_change, &change);
    if (change.part < 0)
        return cvp_fail(CVP_UNSUPPORTED, "the operand has no value to change");
    change.parts_seen = 0;
    visit_data(&other->problem, &other->problem.operands[operand_index], make_change, &change);
    CVP_TRY(trial_expect(other));
    return refuses_kept_result(other, kept) ? cvp_ok() : cvp_fail(CVP_UNSUPPORTED, "the change does not show");
}

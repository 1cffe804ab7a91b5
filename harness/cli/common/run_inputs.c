#include "harness/cli/common/run_inputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/engine/cases/suite.h"
#include "harness/formats/input_file.h"

typedef struct typing {
    input *inputs;
    int32_t count;
    bool takes[CVP_U32 + 1];
    bool counts_bits;
    cvp_type asked; /* or CVP_TYPE_UNSET */
} typing;

/* The first value that a conversion would change. */
typedef struct change {
    const input *input; /* NULL if there is none */
    int64_t index;
    cvp_type to;
} change;

bool run_takes(const param *p) {
    return !(p->flags & PARAM_RECIPE) || strcmp(p->key, TYPE_KEY) == 0;
}

/* These have the routine's `type`. The others have those of their fields. */
static bool is_main(const input *in) {
    return in->field->flags & CVP_TYPED;
}

static bool is_mask(const input *in) {
    return in->field->flags & CVP_MASK;
}

static bool is_indices(const input *in) {
    return !is_main(in) && in->field->types & CVP_BIT(CVP_S64);
}

static bool has_type(const input *in, cvp_type type) {
    return in->values.kind == ARRAY_TYPED && in->values.mat.type == type;
}

/* The choices of `type` that the suite accepts with the user's other keys. If it accepts none, those keys are at fault,
 * and the routine will say so. */
static void find_taken_types(const test_case *given, typing *t) {
    const param *choice = case_param(given, TYPE_KEY);
    bool any = false;
    for (int32_t round = 0; choice && round < 2 && !any; round++)
        for (int32_t i = 0; choice->choices[i]; i++) {
            test_case c = *given;
            case_set(&c, TYPE_KEY, i);
            if (round == 1 || case_refuse(&c).code == CVP_OK)
                any = t->takes[cvp_type_named(choice->choices[i])] = true;
        }
}

/* Plain types are left for the routine to judge, except that descriptors are brought to one. */
static bool needs_conversion(const typing *t) {
    const input *first = NULL;
    for (const input *in = t->inputs; in < t->inputs + t->count; in++) {
        if (!is_main(in))
            continue;
        first = first ? first : in;
        const cvp_type type = in->values.mat.type;
        if (in->values.kind != ARRAY_TYPED || (type > CVP_F32 && !t->takes[type]) ||
            (in->field->flags & CVP_DESCRIPTORS && type != first->values.mat.type))
            return true;
    }
    return false;
}

/* Integers of one size are packed bits, whatever their sign. Those of 64 bits become two words each. */
static bool view_as_words(const typing *t) {
    int32_t size = 0;
    for (const input *in = t->inputs; in < t->inputs + t->count; in++) {
        const cvp_traits *traits = cvp_traits_of(in->values.mat.type);
        if (!is_main(in) || in->values.mat.cols == 0) /* numpy.array([]) is of floats */
            continue;
        if (traits->is_float || (size != 0 && traits->size != size))
            return false;
        size = traits->size;
    }
    const cvp_type word = size == 1 ? CVP_U8 : size == 2 ? CVP_U16 : CVP_S32;
    for (input *in = t->inputs; in < t->inputs + t->count; in++) {
        if (!is_main(in) || has_type(in, word))
            continue;
        printf("%s: the bits of %s, read as %s\n", in->field->name, array_type_name(&in->values), cvp_type_name(word));
        in->values.kind = ARRAY_TYPED;
        in->values.mat.type = word;
        in->values.mat.cols *= size / cvp_type_size(word);
    }
    return true;
}

static change first_change(const typing *t, cvp_type to, keeping rule) {
    for (const input *in = t->inputs; in < t->inputs + t->count; in++) {
        const int64_t index = is_main(in) && !has_type(in, to) ? array_first_change(&in->values, to, rule) : -1;
        if (index >= 0)
            return (change){in, index, to};
    }
    return (change){.to = to};
}

static cvp_status refuse_change(change c, cvp_type allowing) {
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "%s: '%s' has %s (counted from 0), which would change as %s; add " TYPE_KEY "=%s to allow that",
                    c.input->field->name, c.input->path, array_show_value(&c.input->values, c.index).text,
                    cvp_type_name(c.to), cvp_type_name(allowing));
}

enum { MOST_CANDIDATES = CVP_U32 + 6 };

/* First the types that the files have. Then descriptors get the narrowest type, whose distances are exact and fastest,
 * and pixels the widest, in which results saturate least. */
static int32_t list_candidates(const typing *t, cvp_type candidates[MOST_CANDIDATES]) {
    static const cvp_type for_descriptors[] = {CVP_U8, CVP_S8, CVP_U16, CVP_S16, CVP_S32, CVP_F32};
    static const cvp_type for_reals[] = {CVP_F64, CVP_F32, CVP_S32, CVP_U16, CVP_S16, CVP_U8};
    static const cvp_type for_integers[] = {CVP_S32, CVP_F64, CVP_F32, CVP_U16, CVP_S16, CVP_U8};
    const cvp_type *others = for_integers;
    bool is_held[CVP_U32 + 1] = {false};
    for (const input *in = t->inputs; in < t->inputs + t->count; in++) {
        if (!is_main(in))
            continue;
        is_held[in->values.mat.type] |= in->values.kind == ARRAY_TYPED;
        if (in->field->flags & CVP_DESCRIPTORS)
            others = for_descriptors;
        else if (cvp_traits_of(in->values.mat.type)->is_float)
            others = for_reals;
    }
    int32_t count = 0;
    for (cvp_type type = CVP_U8; type <= CVP_U32; type++)
        if (is_held[type] && t->takes[type])
            candidates[count++] = type;
    for (int32_t i = 0; i < CVP_COUNT(for_reals); i++)
        if (!is_held[others[i]] && t->takes[others[i]])
            candidates[count++] = others[i];
    return count;
}

static cvp_status choose_type(const typing *t, cvp_type *chosen) {
    cvp_type candidates[MOST_CANDIDATES];
    const int32_t count = list_candidates(t, candidates);
    change latest = {0};
    for (int32_t i = 0; i < count; i++) {
        const change c = first_change(t, candidates[i], t->counts_bits ? KEEP_BITS : KEEP_VALUE);
        *chosen = c.to;
        if (!c.input)
            return cvp_ok();
        if (!latest.input || c.input > latest.input || (c.input == latest.input && c.index > latest.index))
            latest = c;
    }
    if (t->takes[CVP_F32]) {
        latest = first_change(t, CVP_F32, KEEP_DIGITS);
        *chosen = CVP_F32;
    }
    return latest.input ? refuse_change(latest, latest.to) : cvp_ok();
}

static cvp_status convert(input *in, cvp_type to) {
    if (has_type(in, to))
        return cvp_ok();
    const char *from = array_type_name(&in->values);
    int64_t changed = 0;
    CVP_TRY(is_mask(in) ? array_convert_to_mask(&in->values) : array_convert(&in->values, to, &changed));
    printf("%s: %s, read as %" PRId64 " x %" PRId64 " %s", in->field->name, from, in->values.mat.rows,
           in->values.mat.cols, cvp_type_name(to));
    if (changed > 0)
        printf("; %" PRId64 " of %" PRId64 " values changed", changed, array_count(&in->values));
    putchar('\n');
    return cvp_ok();
}

/* For an input that is not of the routine's type: its own if its field takes that, or else the field's widest. */
static cvp_type side_type(const input *in) {
    if (in->values.kind == ARRAY_TYPED && in->field->types & CVP_BIT(in->values.mat.type))
        return in->values.mat.type;
    cvp_type widest = CVP_F64;
    while (widest > CVP_U8 && !(in->field->types & CVP_BIT(widest)))
        widest--;
    return widest;
}

/* No key lets an index change. */
static cvp_status convert_indices(input *in) {
    if (has_type(in, CVP_S64))
        return cvp_ok();
    const int64_t index = array_first_change(&in->values, CVP_S32, KEEP_VALUE);
    if (index >= 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' has %s (counted from 0), which is no index", in->field->name,
                        in->path, array_show_value(&in->values, index).text);
    return convert(in, CVP_S32);
}

static cvp_status convert_inputs(const typing *t) {
    cvp_type chosen = t->asked, main_type = CVP_F32;
    if (chosen == CVP_TYPE_UNSET && needs_conversion(t) && !(t->counts_bits && view_as_words(t)))
        CVP_TRY(choose_type(t, &chosen));
    for (input *in = t->inputs; in < t->inputs + t->count; in++) {
        if (is_main(in) && chosen != CVP_TYPE_UNSET)
            CVP_TRY(convert(in, chosen));
        main_type = is_main(in) ? in->values.mat.type : main_type;
    }
    for (input *in = t->inputs; in < t->inputs + t->count; in++) {
        if (is_indices(in)) {
            CVP_TRY(convert_indices(in));
            continue;
        }
        if (is_main(in))
            continue;
        const cvp_type type = side_type(in);
        if (!is_mask(in) && t->asked == CVP_TYPE_UNSET) {
            const change c = {in, array_first_change(&in->values, type, KEEP_DIGITS), type};
            if (c.index >= 0)
                return refuse_change(c, main_type);
        }
        CVP_TRY(convert(in, type));
    }
    return cvp_ok();
}

/* A picture loses depth only where the routine or the user's `type` has no room for it. */
static picture_use picture_use_of(const typing *t, const input *in) {
    if (is_mask(in))
        return PICTURE_MASK;
    bool has_room = t->takes[CVP_U16];
    if (t->asked != CVP_TYPE_UNSET)
        has_room = cvp_type_size(t->asked) > 1;
    return has_room || !is_main(in) ? PICTURE_ANY_DEPTH : PICTURE_8_BITS;
}

static cvp_status read_input(const test_case *c, const typing *t, input *in) {
    in->keys.holds_pairs = is_indices(in);
    if (is_indices(in) && in->keys.empty == EMPTY_UNSAID) /* no index is NaN */
        in->keys.empty = EMPTY_SKIP;
    const suite *routine = c->suite;
    const bool has_colours = routine->picture_colours && in->field == routine->contract->fields;
    const reading how = {picture_use_of(t, in), in->keys, has_colours ? routine->picture_colours(c) : PICTURE_GREY};
    const cvp_status status = routine->load ? routine->load(in->field->name, in->path, &in->keys, &in->values)
                                            : input_file_read(in->path, &how, &in->values);
    if (status.code != CVP_OK) {
        in->values = (array){0};
        return cvp_fail(status.code, "%s: %s", in->field->name, status.message);
    }
    in->is_text = in->values.kind == ARRAY_TEXT;
    if (*in->values.remarks.text)
        printf("%s: '%s': %s\n", in->field->name, in->path, in->values.remarks.text);
    return cvp_ok();
}

/* The routine would tell them by number, which is little help among thousands. */
static cvp_status check_listed_lengths(const typing *t) {
    const input *first = NULL;
    for (const input *in = t->inputs; in < t->inputs + t->count; in++) {
        const cvp_mat *own = &in->values.mat;
        if (!(in->field->flags & CVP_LISTED) || (own->rows == 0 && own->cols == 0))
            continue;
        first = first ? first : in;
        if (own->cols != first->values.mat.cols)
            return cvp_fail(CVP_BAD_ARGUMENT,
                            "%s: '%s' has %" PRId64 " columns, and '%s' has %" PRId64 "; each row is one descriptor",
                            in->field->name, in->path, own->cols, first->path, first->values.mat.cols);
    }
    return cvp_ok();
}

static cvp_status read_and_convert(const test_case *c, input *inputs, int32_t count, bool type_is_given) {
    typing t = {.inputs = inputs,
                .count = count,
                .counts_bits = c->suite->counts_bits && c->suite->counts_bits(c),
                .asked = type_is_given ? cvp_type_named(case_choice(c, TYPE_KEY)) : CVP_TYPE_UNSET};
    find_taken_types(c, &t);
    for (input *in = inputs; in < inputs + count; in++)
        CVP_TRY(read_input(c, &t, in));
    CVP_TRY(check_listed_lengths(&t));
    return c->suite->load ? cvp_ok() : convert_inputs(&t);
}

cvp_status load_inputs(problem *p, input *inputs, int32_t count, bool type_is_given) {
    const cvp_status status = read_and_convert(&p->c, inputs, count, type_is_given);
    for (const input *in = inputs; in < inputs + count; in++)
        problem_adopt(p, in->field->name, ROLE_INPUT, in->values.mat);
    CVP_TRY(status);
    return p->c.suite->take_files ? p->c.suite->take_files(p) : cvp_ok();
}

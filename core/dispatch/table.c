/* What a table's cells mean, and which rule fits a problem. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/types.h"
#include "core/contracts/match.h"
#include "core/contracts/template.h"
#include "core/dispatch/table_rules.h"
#include "core/routines.h"

/* Each of these gives NULL after its last word. */
static const char *type_word(int32_t index) {
    static const cvp_type types[] = {CVP_U8, CVP_S8, CVP_U16, CVP_S16, CVP_S32, CVP_U32, CVP_F16, CVP_F32, CVP_F64};
    return index < CVP_COUNT(types) ? cvp_type_name(types[index]) : NULL;
}

static const char *norm_word(int32_t index) {
    return cvp_norm_names[index];
}

static const char *method_word(int32_t index) {
    return cvp_template_method_names[index];
}

#define A_TYPE type_word, "a type such as u8 or f32"

/* A key without words is a number. */
static const struct {
    const char *name;
    const char *(*word)(int32_t index);
    const char *expected;
} keys[CVP_KEY_COUNT] = {{"type", A_TYPE},
                         {"norm", norm_word, "l1, l2 or hamming"},
                         {.name = "len"},
                         {.name = "nq"},
                         {.name = "nt"},
                         {.name = "k"},
                         {"to", A_TYPE},
                         {.name = "pairs"},
                         {.name = "bytes"},
                         {.name = "work"},
                         {.name = "rows"},
                         {.name = "cols"},
                         {.name = "cn"},
                         {.name = "values"},
                         {.name = "size"},
                         {.name = "n"},
                         {.name = "images"},
                         {.name = "block"},
                         {"method", method_word, "sqdiff, ccorr or ccoeff, with or without _normed"}};

#define NAME(routine, variants) #routine,
static const char *const routines[] = {CVP_ROUTINES(NAME)};
_Static_assert(CVP_COUNT(routines) <= 64, "a row has one bit for each routine");

int32_t cvp_routine_index(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(routines); i++)
        if (strcmp(routines[i], name) == 0)
            return i;
    return -1;
}

int32_t cvp_key_index(const char *name) {
    for (int32_t i = 0; i < CVP_KEY_COUNT; i++)
        if (strcmp(keys[i].name, name) == 0)
            return i;
    return -1;
}

const char *cvp_key_name(int32_t key) {
    return key < CVP_KEY_COUNT ? keys[key].name : NULL;
}

static int32_t choice_index(int32_t key, const char *word) {
    for (int32_t i = 0; keys[key].word(i); i++)
        if (strcasecmp(keys[key].word(i), word) == 0)
            return i;
    return -1;
}

const char *cvp_condition_word(const cvp_condition *condition) {
    return keys[condition->key].word((int32_t)condition->lowest);
}

/* Every key counts something, so digits suffice, and no locale has a say. `value` stays if there are none. */
static const char *take_digits(const char *text, double *value) {
    text += strspn(text, " ");
    const char *end = text + strspn(text, "0123456789");
    if (end > text)
        *value = 0;
    for (; text < end; text++)
        *value = *value * 10 + (*text - '0');
    return end + strspn(end, " ");
}

cvp_status cvp_parse_condition(int32_t key, const char *cell, cvp_condition *condition) {
    const char *name = keys[key].name;
    if (keys[key].word) {
        const int32_t choice = choice_index(key, cell);
        *condition = (cvp_condition){key, choice, choice};
        return choice >= 0
                   ? cvp_ok()
                   : cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', which is not %s", name, cell, keys[key].expected);
    }
    *condition = (cvp_condition){key, -HUGE_VAL, HUGE_VAL};
    const char *rest = take_digits(cell, &condition->lowest);
    if (strncmp(rest, "..", 2) == 0)
        rest = take_digits(rest + 2, &condition->highest);
    else
        condition->highest = condition->lowest;
    if (*rest || (isinf(condition->lowest) && isinf(condition->highest)))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s'; give a whole number, or a range: 65..128, ..64 or 129..",
                        name, cell);
    if (condition->lowest > condition->highest)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', a range that ends before it begins", name, cell);
    return cvp_ok();
}

/* NaN if the problem lacks the key. */
static double value_of(const cvp_features *features, int32_t key) {
    const cvp_feature *feature = cvp_feature_named(features, keys[key].name);
    if (!feature || (keys[key].word == NULL) != (feature->text == NULL))
        return (double)NAN;
    return feature->text ? choice_index(key, feature->text) : feature->number;
}

static bool fits(const cvp_table_row *row, const double *values) {
    for (const cvp_condition *c = row->conditions; c < row->conditions + row->count; c++)
        if (!(values[c->key] >= c->lowest && values[c->key] <= c->highest))
            return false;
    return true;
}

const cvp_rule *cvp_table_next(const cvp_table *table, const cvp_features *features, const cvp_rule *previous) {
    const int32_t routine = table && table->count > 0 ? cvp_routine_index(features->routine) : -1;
    if (routine < 0)
        return NULL;
    double values[CVP_KEY_COUNT];
    for (int32_t key = 0; key < CVP_KEY_COUNT; key++)
        values[key] = value_of(features, key);

    /* A rule is its row's first member. */
    const cvp_table_row *row = previous ? (const cvp_table_row *)previous + 1 : table->rows;
    for (; row < table->rows + table->count; row++)
        if (row->routines >> routine & 1 && fits(row, values))
            return &row->rule;
    return NULL;
}

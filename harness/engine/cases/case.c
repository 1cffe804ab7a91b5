#include "harness/engine/cases/case.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "core/contracts/validate.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/base/suggest.h"
#include "harness/engine/cases/param.h"
#include "harness/engine/cases/suite.h"

static const char *const layout_names[LAYOUT_COUNT + 1] = {
    "contiguous", "pitched", "roi", "roi_first", "roi_second", "roi_third", "same_pitch", "strip", NULL};
const char *const drill_names[DRILL_COUNT + 1] = {"none",    "sequence", "refusals", "threads",
                                                  "repeats", "late",     "refill",   NULL};

static const param layout_param = {.key = "layout",
                                   .kind = PARAM_CHOICE,
                                   .flags = PARAM_RECIPE,
                                   .fallback = "contiguous",
                                   .choices = layout_names,
                                   .help = "the operands' pitches and offsets"};
static const param seed_param = {.key = "seed",
                                 .kind = PARAM_INTEGER,
                                 .flags = PARAM_RECIPE,
                                 .fallback = "0",
                                 .highest = UINT32_MAX,
                                 .help = "draws other data"};
static const param drill_param = {.key = "drill",
                                  .kind = PARAM_CHOICE,
                                  .flags = PARAM_RECIPE,
                                  .fallback = "none",
                                  .choices = drill_names,
                                  .help = "what else is done with a case that has passed"};
const param *const common_params[] = {&layout_param, &seed_param, &drill_param, NULL};

int32_t suite_index(const suite *routine) {
    int32_t index = 0;
    while (all_suites[index] != routine)
        index++;
    return index;
}

cvp_status suite_named(const char *name, const suite **found) {
    for (const suite *const *s = all_suites; *s; s++) {
        *found = *s;
        if (strcmp((*s)->name, name) == 0)
            return cvp_ok();
    }
    suggestion near = {.typed = name};
    for (const suite *const *s = all_suites; *s; s++)
        suggest(&near, (*s)->name);
    return cvp_fail(CVP_BAD_ARGUMENT, "there is no routine '%s'%s; `cvparity list --routines` names them", name,
                    near.hint);
}

static int32_t find_param(const test_case *c, const char *key) {
    for (int32_t i = 0; c->suite->params[i].key; i++)
        if (strcmp(c->suite->params[i].key, key) == 0)
            return i;
    return -1;
}

static int32_t known_param(const test_case *c, const char *key) {
    const int32_t found = find_param(c, key);
    if (found < 0) {
        fprintf(stderr, "cvparity: internal error: %s has no parameter %s\n", c->suite->name, key);
        abort();
    }
    return found;
}

test_case case_defaults(const suite *routine) {
    test_case c = {.suite = routine};
    for (int32_t i = 0; routine->params[i].key; i++)
        c.values[i] = param_default(&routine->params[i]);
    return c;
}

static cvp_status unknown_key(const suite *routine, const char *key) {
    suggestion near = {.typed = key};
    for (const param *p = routine->params; p->key; p++)
        suggest(&near, p->key);
    for (const param *const *p = common_params; *p; p++)
        suggest(&near, (*p)->key);
    return cvp_fail(CVP_BAD_ARGUMENT, "%s has no parameter '%s'%s; see `cvparity list --params %s`", routine->name, key,
                    near.hint, routine->name);
}

bool is_assignment(const char *word) {
    const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    return length > 0 && word[length] == '=';
}

bool case_leaves_open(const test_case *c, const param *p) {
    if (!c->files || !(p->flags & PARAM_RECIPE))
        return false;
    const cvp_features features = case_features(c);
    const cvp_feature *feature = cvp_feature_named(&features, p->key);
    return !feature || (feature->text != NULL) != (p->kind == PARAM_CHOICE); /* a name may mean two things */
}

static cvp_status parse_files(test_case *c, const char *digits) {
    enum { DIGITS = 16 };
    c->files = strtoull(digits, NULL, 16);
    if (c->files == 0 || strlen(digits) != DIGITS || strspn(digits, "0123456789abcdef") != DIGITS)
        return cvp_fail(CVP_BAD_ARGUMENT, FILES_KEY " must be a digest of %d hexadecimal digits", DIGITS);
    return cvp_ok();
}

cvp_status case_assign(test_case *c, const char *assignment) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not of the form key=value", assignment);
    char key[64];
    snprintf(key, sizeof key, "%.*s", (int32_t)(equals - assignment), assignment);

    double value = 0;
    const int32_t found = find_param(c, key);
    if (found >= 0)
        return param_parse(&c->suite->params[found], equals + 1, &c->values[found]);
    if (strcmp(key, layout_param.key) == 0) {
        CVP_TRY(param_parse(&layout_param, equals + 1, &value));
        c->layout = (layout)value;
    } else if (strcmp(key, seed_param.key) == 0) {
        CVP_TRY(param_parse(&seed_param, equals + 1, &value));
        c->seed = (uint32_t)value;
    } else if (strcmp(key, drill_param.key) == 0) {
        CVP_TRY(param_parse(&drill_param, equals + 1, &value));
        c->drill = (drill)value;
    } else {
        return unknown_key(c->suite, key);
    }
    return cvp_ok();
}

cvp_status case_keys_differ(const char *id) {
    for (const char *key = strchr(id, '/'); key; key = strchr(key + 1, '/')) {
        char again[72];
        snprintf(again, sizeof again, "/%.*s=", (int32_t)strcspn(key + 1, "=/"), key + 1);
        if (strstr(key + 1, again))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s is given twice", again + 1);
    }
    return cvp_ok();
}

cvp_status case_refuse(const test_case *c) {
    if (case_has(c, "type")) {
        const int32_t channels = case_has(c, "cn") ? (int32_t)case_integer(c, "cn") : 1;
        const cvp_mat format = shape_of(0, 0, channels, cvp_type_named(case_choice(c, "type")));
        CVP_TRY(cvp_check_format(&c->suite->contract->fields[0], &format));
    }
    return c->suite->refuse ? c->suite->refuse(c) : cvp_ok();
}

cvp_status case_parse(const char *text, test_case *c) {
    char copy[CASE_ID_SIZE], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= (int32_t)sizeof copy)
        return cvp_fail(CVP_BAD_ARGUMENT, "a case id has at most %d characters", CASE_ID_SIZE - 1);
    const suite *routine = NULL;
    CVP_TRY(suite_named(strsep(&rest, "/"), &routine));
    *c = case_defaults(routine);
    for (const char *item; (item = strsep(&rest, "/"));) {
        const bool is_digest = strncmp(item, FILES_KEY "=", strlen(FILES_KEY "=")) == 0;
        CVP_TRY(is_digest ? parse_files(c, item + strlen(FILES_KEY "=")) : case_assign(c, item));
    }
    CVP_TRY(case_keys_differ(text));
    return c->files ? cvp_ok() : case_refuse(c); /* files are validated when they are read */
}

bool case_equals(const test_case *a, const test_case *b) {
    bool same = a->suite == b->suite && a->layout == b->layout && a->seed == b->seed && a->drill == b->drill &&
                a->files == b->files;
    for (int32_t i = 0; same && a->suite->params[i].key; i++)
        same = a->values[i] == b->values[i] || (isnan(a->values[i]) && isnan(b->values[i]));
    return same;
}

case_id case_format_without(const test_case *c, const char *key) {
    case_id id = {""};
    append_text(id.text, sizeof id.text, "%s", c->suite->name);
    for (int32_t i = 0; c->suite->params[i].key; i++) {
        const param *p = &c->suite->params[i];
        const double value = c->values[i], usual = param_default(p);
        const bool is_usual = value == usual && !signbit(value) == !signbit(usual);
        if (!isnan(value) && (p->flags & PARAM_HEADLINE || !is_usual) && strcmp(p->key, key) != 0 &&
            !case_leaves_open(c, p))
            append_text(id.text, sizeof id.text, "/%s=%s", p->key, param_format(p, value).text);
    }
    if (c->files)
        append_text(id.text, sizeof id.text, "/" FILES_KEY "=%016" PRIx64, c->files);
    if (c->layout != LAYOUT_CONTIGUOUS && strcmp(layout_param.key, key) != 0)
        append_text(id.text, sizeof id.text, "/layout=%s", layout_names[c->layout]);
    if (c->seed != 0)
        append_text(id.text, sizeof id.text, "/seed=%u", c->seed);
    if (c->drill != DRILL_NONE)
        append_text(id.text, sizeof id.text, "/drill=%s", drill_names[c->drill]);
    return id;
}

case_id case_format(const test_case *c) {
    return case_format_without(c, "");
}

uint64_t case_data_key(const test_case *c) {
    test_case plain = *c;
    plain.drill = DRILL_NONE;
    return random_key(0, case_format_without(&plain, layout_param.key).text);
}

/* The default call shows which features there are, and has those that no parameter sets. */
cvp_features case_features(const test_case *c) {
    const suite *routine = c->suite;
    cvp_features features = {.routine = routine->name};
    routine->contract->add_features(routine->contract->defaults, &features);
    for (cvp_feature *feature = features.items; feature < features.items + features.count; feature++) {
        const char *key = feature->key;
        if (!case_has(c, key) && routine->stand_in.feature && strcmp(key, routine->stand_in.feature) == 0)
            key = routine->stand_in.key;
        if (case_has(c, key) && feature->text)
            feature->text = case_choice(c, key);
        else if (case_has(c, key))
            feature->number = case_real(c, key);
    }
    const char *mask = case_has(c, "mask") ? case_choice(c, "mask") : "none";
    features.is_masked = strcmp(mask, "none") != 0 && strcmp(mask, "empty") != 0;
    cvp_derive_features(&features);
    return features;
}

const param *case_param(const test_case *c, const char *key) {
    const int32_t found = find_param(c, key);
    return found >= 0 ? &c->suite->params[found] : NULL;
}

bool case_has(const test_case *c, const char *key) {
    const int32_t found = find_param(c, key);
    return found >= 0 && (!isnan(c->values[found]) || signbit(c->values[found]));
}

double case_real(const test_case *c, const char *key) {
    return c->values[known_param(c, key)];
}

int64_t case_integer(const test_case *c, const char *key) {
    return (int64_t)case_real(c, key);
}

const char *case_choice(const test_case *c, const char *key) {
    return c->suite->params[known_param(c, key)].choices[case_integer(c, key)];
}

void case_set(test_case *c, const char *key, double value) {
    c->values[known_param(c, key)] = value;
}

double case_values(const test_case *c) {
    double values = case_has(c, "cn") ? case_real(c, "cn") : 1;
    for (int32_t i = 0; c->suite->params[i].key; i++)
        if (c->suite->params[i].flags & PARAM_SIDE)
            values *= c->values[i];
    return values;
}

void case_lower(test_case *c, const char *key, double most) {
    if (case_real(c, key) > most)
        case_set(c, key, most);
}

void case_list_add(case_list *list, const test_case *c) {
    list->cases = grow(list->cases, list->count, sizeof *c);
    list->cases[list->count++] = *c;
}

const param *suite_axis(const suite *routine, int32_t axis) {
    if (axis > 0 && !routine->params[axis - 1].key)
        return NULL;
    return routine->params[axis].key ? &routine->params[axis] : &layout_param;
}

int32_t suite_axis_named(const suite *routine, const char *key) {
    for (int32_t axis = 0; suite_axis(routine, axis); axis++)
        if (strcmp(suite_axis(routine, axis)->key, key) == 0)
            return axis;
    return -1;
}

double case_on_axis(const test_case *c, int32_t axis) {
    return c->suite->params[axis].key ? c->values[axis] : (double)c->layout;
}

void case_set_axis(test_case *c, int32_t axis, double value) {
    if (c->suite->params[axis].key)
        c->values[axis] = value;
    else
        c->layout = (layout)value;
}

#include "harness/tuning/table_header.h"

#include <math.h>
#include <string.h>

#include "core/base/types.h"
#include "core/dispatch/table_rules.h"
#include "harness/base/quote.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/suite.h"

/* Digits that a long long always holds. */
enum { MOST_DIGITS = 18 };

/* As cvp_derive_features has them. */
static const struct {
    const char *key, *formula;
} derived[] = {{"pairs", "(double)p.nq * (double)p.nt"},
               {"bytes", "(double)p.len * cvp_tuned_size(p.type)"},
               {"work", "(double)p.nq * (double)p.nt * (double)p.len * cvp_tuned_size(p.type)"},
               {"values", "(double)p.rows * (double)p.cols"}};

typedef struct header_writer {
    FILE *out;
    const cvp_table *table;
    const tunables *tuned;
} header_writer;

static const char *formula_of(const char *key) {
    for (int32_t i = 0; i < CVP_COUNT(derived); i++)
        if (strcmp(derived[i].key, key) == 0)
            return derived[i].formula;
    return NULL;
}

/* To C, a leading zero would mean octal. */
static bool has_whole_values(const tunable *one) {
    for (int32_t i = 0; i < one->count; i++) {
        const char *digits = one->values[i] + (*one->values[i] == '-');
        const size_t length = strspn(digits, "0123456789");
        if (length == 0 || length > MOST_DIGITS || digits[length] || (*digits == '0' && length > 1))
            return false;
    }
    return true;
}

static void put_helpers(FILE *out) {
    fputs("\n#ifndef CVP_TUNED_HELPERS\n#define CVP_TUNED_HELPERS\n"
          "static inline int cvp_tuned_is(const char *word, const char *other) {\n"
          "    for (; word && *word == *other; word++, other++)\n        if (!*word)\n            return 1;\n"
          "    return 0;\n}\n\nstatic inline double cvp_tuned_size(const char *type) {\n",
          out);
    for (cvp_type type = CVP_U8; type <= CVP_U32; type++)
        fprintf(out, "    if (cvp_tuned_is(type, \"%s\"))\n        return %d;\n", cvp_type_name(type),
                cvp_type_size(type));
    fputs("    return 0;\n}\n#endif\n", out);
}

static void put_types(const header_writer *w, const cvp_features *features) {
    fputs("typedef struct {\n", w->out);
    int32_t fields = 0;
    for (const cvp_feature *f = features->items; f < features->items + features->count; f++) {
        if (cvp_key_index(f->key) < 0 || formula_of(f->key))
            continue;
        fprintf(w->out, "    %s%s;\n", f->text ? "const char *" : "long long ", f->key);
        fields++;
    }
    fprintf(w->out, "%s} cvp_%s_problem;\n\ntypedef struct {\n    const char *variant;\n",
            fields ? "" : "    int unused;\n", features->routine);
    for (const tunable *one = w->tuned->items; one < w->tuned->items + w->tuned->count; one++)
        fprintf(w->out, "    %s%s_value;\n", has_whole_values(one) ? "long long " : "const char *", one->name);
    fprintf(w->out, "} cvp_%s_choice;\n\n", features->routine);
}

/* The backend's own choice is its first combination. */
static cvp_status put_choice(const header_writer *w, const char *routine, const char *variant, const char *indent) {
    const bool is_own = strcmp(variant, AUTO_VARIANT) == 0;
    const int32_t combination = tunables_find(w->tuned, is_own ? NULL : variant);
    if (w->tuned->count > 0 && combination < 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "the variant '%s' is none of the sweep's --define", variant);
    fprintf(w->out, "%sconst cvp_%s_choice choice = {", indent, routine);
    put_c_string(w->out, w->tuned->count > 0 ? tunables_variant(w->tuned, combination).text : variant);
    for (int32_t i = 0; i < w->tuned->count; i++)
        fprintf(w->out, has_whole_values(&w->tuned->items[i]) ? ", %s" : ", \"%s\"",
                tunables_value(w->tuned, combination, i));
    fprintf(w->out, "};\n%sreturn choice;\n", indent);
    return cvp_ok();
}

static void put_limit(FILE *out, const cvp_features *features, const char *key, const char *relation, double limit) {
    if (!isfinite(limit))
        return;
    const bool has_channels = strcmp(key, "values") == 0 && cvp_feature_named(features, "cn");
    if (formula_of(key))
        fprintf(out, "%s%s %s %.1f && ", formula_of(key), has_channels ? " * (double)p.cn" : "", relation, limit);
    else
        fprintf(out, "p.%s %s %.0f && ", key, relation, limit);
}

static void put_condition(FILE *out, const cvp_features *features, const cvp_condition *c) {
    const char *key = cvp_key_name(c->key);
    if (cvp_feature_named(features, key)->text) {
        fprintf(out, "cvp_tuned_is(p.%s, \"%s\") && ", key, cvp_condition_word(c));
    } else if (c->lowest == c->highest) {
        put_limit(out, features, key, "==", c->lowest);
    } else {
        put_limit(out, features, key, ">=", c->lowest);
        put_limit(out, features, key, "<=", c->highest);
    }
}

static bool can_fit(const cvp_table_row *row, const cvp_features *features) {
    bool can = row->routines >> cvp_routine_index(features->routine) & 1;
    for (int32_t i = 0; i < row->count; i++)
        can &= cvp_feature_named(features, cvp_key_name(row->conditions[i].key)) != NULL;
    return can;
}

static cvp_status put_routine(const header_writer *w, const suite *routine) {
    const test_case usual = case_defaults(routine);
    const cvp_features features = case_features(&usual);
    const char *name = routine->name;
    fprintf(w->out, "\n#ifndef CVP_TUNED_%s\n#define CVP_TUNED_%s\n", name, name);
    put_types(w, &features);
    fprintf(w->out, "static inline cvp_%s_choice cvp_%s_choose(cvp_%s_problem p, int declined) {\n", name, name, name);
    fputs("    (void)p, (void)declined;\n", w->out);
    for (const cvp_table_row *row = w->table->rows; row < w->table->rows + w->table->count; row++) {
        if (!can_fit(row, &features))
            continue;
        fputs("    if (", w->out);
        for (int32_t i = 0; i < row->count; i++)
            put_condition(w->out, &features, &row->conditions[i]);
        fputs("declined-- == 0) {\n", w->out);
        CVP_TRY(put_choice(w, name, row->rule.variant, "        "));
        fputs("    }\n", w->out);
    }
    CVP_TRY(put_choice(w, name, AUTO_VARIANT, "    "));
    fputs("}\n#endif\n", w->out);
    return cvp_ok();
}

static cvp_status put_routines(const header_writer *w, const tune_sets *sets) {
    fputs("/* " TABLE_HEADER_MARK ". cvp_ROUTINE_choose(problem, 0) gives what its table picks for a problem.\n"
          " * If that variant declines the call, ask again with 1, and so on. Past the last rule that fits, the answer "
          "is\n"
          " * the backend's own choice. Types, norms and methods are words, as in \"f32\" and \"l2\". */\n",
          w->out);
    put_helpers(w->out);
    for (const suite *const *routine = all_suites; *routine; routine++)
        for (const tune_set *set = sets->items; set < sets->items + sets->count; set++)
            if (set->count > 0 && has_word(set->routines, (*routine)->name))
                CVP_TRY(put_routine(w, *routine));
    return cvp_ok();
}

static bool is_known(const void *context, const char *routine, const char *variant) {
    (void)context, (void)routine, (void)variant;
    return true;
}

cvp_status put_table_header(FILE *stream, const char *table_text, const tune_sets *sets, const tunables *tuned) {
    cvp_table *table = NULL;
    CVP_TRY(cvp_table_parse(table_text, strlen(table_text), "the tuned table", is_known, NULL, &table));
    const cvp_status status = put_routines(&(header_writer){stream, table, tuned}, sets);
    cvp_table_free(table);
    return status;
}

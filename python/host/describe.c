#include "python/host/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "cvparity/match.h"
#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/engine/cases/param.h"

static uint32_t number_bytes(const cvp_field *field) {
    return field->kind == CVP_FIELD_S64 || field->kind == CVP_FIELD_F64 ? 8 : 4;
}

bool is_per_channel(const cvp_field *field) {
    return field->kind != CVP_FIELD_MATRIX && field->bytes == MOST_CHANNELS * number_bytes(field);
}

bool is_keyword(const param *p) {
    return !(p->flags & (PARAM_RECIPE | PARAM_CHANNELS));
}

bool is_loaded(const suite *routine, const cvp_field *field) {
    return routine->load && field->kind == CVP_FIELD_MATRIX && field->role == CVP_ROLE_SETTING;
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

/* As Python's json module reads it: a real stays a real, and may be infinite or NaN. */
static void put_number(FILE *out, double value, bool is_whole) {
    if (isnan(value))
        fputs("NaN", out);
    else if (isinf(value))
        fputs(value > 0 ? "Infinity" : "-Infinity", out);
    else
        fprintf(out, is_whole ? "%.0f" : "%.17e", value);
}

static void put_param_value(FILE *out, const param *p, double value) {
    if (isnan(value))
        fputs("null", out);
    else if (p->kind == PARAM_CHOICE)
        put_json_string(out, p->choices[(int32_t)value]);
    else
        put_number(out, value, p->kind == PARAM_INTEGER);
}

static const param *param_of(const suite *routine, const cvp_field *field) {
    return case_param(&(test_case){.suite = routine}, field->name);
}

static double number_in(const cvp_field *field, const void *args, int32_t index) {
    const void *member = (const uint8_t *)args + field->offset;
    switch (field->kind) {
    case CVP_FIELD_S64:
        return (double)((const int64_t *)member)[index];
    case CVP_FIELD_F32:
        return (double)((const float *)member)[index];
    case CVP_FIELD_F64:
        return ((const double *)member)[index];
    default:
        return ((const int32_t *)member)[index];
    }
}

static void put_setting(FILE *out, const suite *routine, const cvp_field *field, double value) {
    const param *p = param_of(routine, field);
    if (field->kind == CVP_FIELD_ENUM && p && value > 0)
        put_param_value(out, p, value - 1); /* choices count from 0 */
    else
        put_number(out, value, field->kind != CVP_FIELD_F32 && field->kind != CVP_FIELD_F64);
}

/* That of the parameter of its name, as `cvparity list --params` shows it, or else the library's. */
static double usual_setting(const suite *routine, const cvp_field *field) {
    const param *p = param_of(routine, field);
    if (!p || !p->fallback || p->flags & PARAM_RECIPE)
        return number_in(field, routine->contract->defaults, 0);
    return field->kind == CVP_FIELD_ENUM ? param_default(p) + 1 : strtod(p->fallback, NULL);
}

static void put_field(FILE *out, const suite *routine, const cvp_field *field) {
    fprintf(out, "{\"name\": \"%s\", \"is_matrix\": %s, ", field->name, truth(field->kind == CVP_FIELD_MATRIX));
    fprintf(out, "\"is_input\": %s, \"is_written\": %s, ", truth(cvp_is_input(field)),
            truth(field->role >= CVP_ROLE_UPDATED));
    fprintf(out, "\"is_optional\": %s, \"repeats\": %s, ", truth(field->flags & CVP_OPTIONAL),
            truth(field->flags & CVP_REPEATS));
    fprintf(out, "\"is_listed\": %s, ", truth(field->flags & CVP_LISTED));
    fprintf(out, "\"is_loaded\": %s, \"is_per_channel\": %s, \"default\": ", truth(is_loaded(routine, field)),
            truth(is_per_channel(field)));
    if (field->kind == CVP_FIELD_MATRIX) {
        fputs("null", out);
    } else {
        const double usual = usual_setting(routine, field);
        put_setting(out, routine, field, field->kind == CVP_FIELD_F32 ? (double)(float)usual : usual);
    }
    fputc('}', out);
}

static void put_keyword(FILE *out, const param *p) {
    fprintf(out, "{\"name\": \"%s\", \"is_real\": %s, \"choices\": [", p->key, truth(p->kind == PARAM_REAL));
    for (int32_t i = 0; p->kind == PARAM_CHOICE && p->choices[i]; i++) {
        fputs(i > 0 ? ", " : "", out);
        put_json_string(out, p->choices[i]);
    }
    fputs("], \"default\": ", out);
    put_param_value(out, p, param_default(p));
    fputs(", \"help\": ", out);
    put_json_string(out, p->help ? p->help : "");
    fputc('}', out);
}

static void put_routine(FILE *out, const suite *routine) {
    fprintf(out, "{\"name\": \"%s\", \"summary\": ", routine->name);
    put_json_string(out, routine->summary);
    fputs(", \"fields\": [", out);
    for (const cvp_field *field = routine->contract->fields; field->name; field++) {
        fputs(field == routine->contract->fields ? "" : ", ", out);
        put_field(out, routine, field);
    }
    fputs("], \"keywords\": [", out);
    int32_t count = 0;
    for (const param *p = routine->params; p->key; p++) {
        if (!is_keyword(p))
            continue;
        fputs(count++ > 0 ? ", " : "", out);
        put_keyword(out, p);
    }
    fputs("]}", out);
}

const char *cvp_python_routines(void) {
    static char *text;
    static size_t size;
    if (text)
        return text;
    FILE *out = text_stream(&text, &size);
    for (int32_t i = 0; all_suites[i]; i++) {
        fputs(i > 0 ? ", " : "[", out);
        put_routine(out, all_suites[i]);
    }
    fputc(']', out);
    fclose(out);
    return text;
}

static void put_matrix(FILE *out, const cvp_field *field, const cvp_mat *m) {
    const bool is_absent = field->flags & CVP_MASK ? m->rows == 0 && m->cols == 0 : !cvp_is_given(m);
    if (is_absent) {
        fputs("null", out);
        return;
    }
    fprintf(out, "{\"address\": %" PRIuPTR ", \"rows\": %" PRId64 ", \"cols\": %" PRId64 ", \"pitch\": %" PRId64 ", ",
            (uintptr_t)m->data, m->rows, m->cols, m->pitch);
    fprintf(out, "\"channels\": %d, \"type\": \"%s\", \"on_device\": %s}", m->channels, cvp_type_name(m->type),
            truth(m->memory == CVP_DEVICE));
}

/* NULL unless the call has its several matrices of this field in a matcher's collection. */
static const cvp_collection *collection_of(const cvp_field *field, const void *args) {
    if (!(field->flags & CVP_REPEATS) || field->bytes != sizeof(cvp_mat))
        return NULL;
    const cvp_collection *collection = &((const cvp_distances_args *)args)->collection;
    return collection->trains ? collection : NULL;
}

static void put_matrices(FILE *out, const cvp_field *field, const void *args) {
    const cvp_mat *first = cvp_views_of(field, args).items;
    int64_t count = cvp_views_of(field, args).count;
    while (count > 0 && !(field->flags & CVP_LISTED) && !cvp_is_given(&first[count - 1]))
        count--;
    const cvp_collection *collection = collection_of(field, args);
    if (collection) {
        first = field->flags & CVP_MASK ? collection->masks : collection->trains;
        count = first ? collection->count : 0;
    }
    fprintf(out, "{\"is_list\": %s, \"matrices\": [", truth(collection || field->bytes != sizeof *first));
    for (int64_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", out);
        put_matrix(out, field, &first[i]);
    }
    fputs("]}", out);
}

static void put_settings(FILE *out, const suite *routine, const cvp_field *field, const void *args) {
    const bool is_list = is_per_channel(field);
    fputs(is_list ? "[" : "", out);
    for (int32_t i = 0; i < (is_list ? MOST_CHANNELS : 1); i++) {
        fputs(i > 0 ? ", " : "", out);
        put_setting(out, routine, field, number_in(field, args, i));
    }
    fputs(is_list ? "]" : "", out);
}

char *describe_call(const suite *routine, const void *args) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    for (const cvp_field *field = routine->contract->fields; field->name; field++) {
        fprintf(out, "%s\"%s\": ", field == routine->contract->fields ? "{" : ", ", field->name);
        if (field->kind == CVP_FIELD_MATRIX)
            put_matrices(out, field, args);
        else
            put_settings(out, routine, field, args);
    }
    fputc('}', out);
    fclose(out);
    return text;
}

#include "harness/engine/repro/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/quote.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/compiled/unit.h"

static const unsigned char program_text[] = {
#include "repro.c.in.inc"
    0};

short_text operand_file_name(const problem *p, int32_t index) {
    const char *name = p->operands[index].name;
    int32_t ordinal = 0;
    while (problem_find(p, name, ordinal) != index)
        ordinal++;
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s", name);
    if (ordinal > 0)
        append_text(shown.text, sizeof shown.text, "_%d", ordinal);
    return shown;
}

static const char *role_word(const operand *o) {
    if (o->role == ROLE_INPUT)
        return o->is_setting ? "SETTING" : "INPUT";
    return o->role == ROLE_OUTPUT ? "OUTPUT" : "UPDATED";
}

static void put_operand(FILE *out, const stage *s, int32_t index) {
    static const char *const placements[] = {
        [PLACE_WITH_BACKEND] = "WITH_BACKEND", [PLACE_PAGEABLE] = "PAGEABLE", [PLACE_PINNED] = "PINNED"};
    const guarded *buffer = &s->buffers[index];
    const cvp_mat *view = &buffer->view;
    fputs("    {", out);
    put_c_string(out, operand_file_name(s->problem, index).text);
    fprintf(out, ", %s, %s, CVP_", role_word(buffer->source), placements[buffer->source->placement]);
    for (const char *letter = cvp_type_name(view->type); *letter; letter++)
        fputc(toupper((uint8_t)*letter), out);
    fprintf(out, ", .rows = %" PRId64 ", .row_bytes = %" PRId64 ", .pitch = %" PRId64 ",\n", view->rows,
            cvp_row_bytes(view), view->pitch);
    fprintf(out, "     .value_bytes = %d, .channels = %d, .offset = %" PRId64 ", .bytes = %" PRId64 "},\n",
            cvp_type_size(view->type), view->channels, guarded_view_offset(buffer), buffer->whole.cols);
}

/* The contract names the fields that users set. A suite may have set others, such as the arrays of a collection, so
 * the struct is read as it lies in memory. */
typedef struct argument_walk {
    FILE *out;
    const stage *stage;
    const uint8_t *args;
    int64_t size, at;
} argument_walk;

static const cvp_field *field_at(const argument_walk *w) {
    const cvp_field *field = w->stage->problem->c.suite->contract->fields;
    while (field->name && (w->at < field->offset || w->at >= field->offset + field->bytes))
        field++;
    return field->name ? field : NULL;
}

/* Writes a statement, and moves on by so many bytes. */
static bool put_member(argument_walk *w, const char *type, int64_t bytes, const char *value) {
    const cvp_field *field = field_at(w);
    const char *name = w->at == 0 ? "size" : "";
    name = field ? field->name : name;
    fprintf(w->out, "    SET(%s, %" PRId64 ", %s);%s%s\n", type, w->at, value, *name ? " // " : "", name);
    w->at += bytes;
    return true;
}

static bool lies_in(const void *address, const void *start, int64_t bytes) {
    return start && (uintptr_t)address - (uintptr_t)start <= (uintptr_t)bytes;
}

static bool put_address(argument_walk *w) {
    cvp_mat found = {0};
    if (w->at % (int64_t)sizeof found.data != 0)
        return false;
    memcpy(&found, w->args + w->at, (size_t)cvp_min(sizeof found, w->size - w->at));
    short_text value = {""};
    for (int32_t i = 0; i < w->stage->problem->count; i++) {
        const guarded *buffer = &w->stage->buffers[i];
        if (!lies_in(found.data, buffer->whole.data, buffer->whole.cols - 1) && found.data != buffer->view.data)
            continue;
        if (!found.data)
            return false;
        const int64_t offset = (const uint8_t *)found.data - (const uint8_t *)buffer->whole.data;
        if (found.type != buffer->view.type || found.channels != buffer->view.channels) {
            append_text(value.text, sizeof value.text, "operands[%d].data + %" PRId64, i, offset);
            return put_member(w, "void *", sizeof found.data, value.text);
        }
        append_text(value.text, sizeof value.text, "view(%d, %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ")", i,
                    offset, found.rows, found.cols, found.pitch);
        return put_member(w, "cvp_mat", sizeof found, value.text);
    }
    if (!lies_in(found.data, w->args, w->size))
        return false;
    append_text(value.text, sizeof value.text, "args + %td", (const uint8_t *)found.data - w->args);
    return put_member(w, "void *", sizeof found.data, value.text);
}

/* C has no literal for what is not finite, and would drop the sign of -0. */
static bool put_real(argument_walk *w, const char *type, int64_t bytes, double value) {
    return isfinite(value) && !(value == 0 && signbit(value)) && put_member(w, type, bytes, number_text(value).text);
}

static bool put_number(argument_walk *w) {
    const cvp_field *field = field_at(w);
    union {
        float f32;
        double f64;
        int32_t s32;
        int64_t s64;
    } found = {.s64 = 0};
    memcpy(&found, w->args + w->at, (size_t)cvp_min(sizeof found, w->size - w->at));
    const bool is_wide = field && w->at % (int64_t)sizeof found == 0;
    if (field && field->kind == CVP_FIELD_F32 && put_real(w, "float", sizeof found.f32, (double)found.f32))
        return true;
    if (is_wide && field->kind == CVP_FIELD_F64 && put_real(w, "double", sizeof found.f64, found.f64))
        return true;
    short_text value = {""};
    if (is_wide && field->kind == CVP_FIELD_S64 && found.s64 != INT64_MIN) {
        append_text(value.text, sizeof value.text, "%" PRId64, found.s64);
        return put_member(w, "int64_t", sizeof found.s64, value.text);
    }
    append_text(value.text, sizeof value.text, "%d", found.s32);
    const bool is_telling = found.s32 != 0 || (field && field->kind != CVP_FIELD_MATRIX);
    return is_telling && put_member(w, "int32_t", sizeof found.s32, value.text);
}

static void put_arguments(FILE *out, const stage *s) {
    argument_walk w = {out, s, s->args, bound_bytes(s->problem), 0};
    fprintf(out, "#define ARGS_BYTES %" PRId64 "\n\n", w.size);
    fprintf(out,
            "/* A cvp_%s_args, by offsets; the rest is zero. A view is (operand, offset, rows, columns, pitch). */\n"
            "static void set_arguments(char *args) {\n",
            s->problem->c.suite->name);
    while (w.at < w.size)
        if (!put_address(&w) && !put_number(&w))
            w.at += (int64_t)sizeof(int32_t);
    fputs("}\n", out);
}

static void put_case(FILE *out, const stage *s, const run_plan *plan) {
    const problem *p = s->problem;
    fputs("/* The call that " REPRO_SOURCE " makes. */\n#define CASE ", out);
    put_c_string(out, case_format(&p->c).text);
    fprintf(out, "\n#define ROUTINE \"%s\"\n#define MODE \"%s\"\n#define USES_CUDA %d\n#define IS_STRICT %d\n",
            p->c.suite->name, mode_name(plan->mode), is_cuda_platform(s->platform), p->profile == PROFILE_STRICT);
    fprintf(out, "#define OPERAND_COUNT %d\n\n/* With room for scratch memory. */\n", p->count);
    fputs("static operand operands[OPERAND_COUNT + 1] = {\n", out);
    for (int32_t i = 0; i < p->count; i++)
        put_operand(out, s, i);
    fputs("};\n\n", out);
    put_arguments(out, s);
    fputs("\n#define HAS_WRONG_OUTPUTS 0\n", out);
}

static cvp_status write_case(const stage *s, const run_plan *plan) {
    char *path = format_text("%s/" REPRO_CASE, plan->evidence);
    new_file file;
    const cvp_status opened = new_file_open(&file, path);
    free(path);
    CVP_TRY(opened);
    put_case(file.stream, s, plan);
    return new_file_commit(&file);
}

cvp_status write_repro(const problem *p, cvp_platform *platform, const run_plan *plan) {
    CVP_TRY(write_headers(plan->evidence));
    char *path = format_text("%s/" REPRO_SOURCE, plan->evidence);
    cvp_status status = write_text_file(path, (const char *)program_text);
    free(path);
    CVP_TRY(status);
    stage s;
    status = stage_open(&s, p, platform, plan->bare);
    if (status.code == CVP_OK)
        status = write_case(&s, plan);
    stage_close(&s);
    return status;
}

/* The file's last line is HAS_WRONG_OUTPUTS. */
cvp_status note_wrong_outputs(const run_plan *plan) {
    static const char ending[] = "1\n";
    char *path = format_text("%s/" REPRO_CASE, plan->evidence);
    FILE *stream = fopen(path, "r+be");
    bool is_done = stream && fseek(stream, -(long)strlen(ending), SEEK_END) == 0 && fputs(ending, stream) >= 0;
    is_done &= stream && fclose(stream) == 0;
    const cvp_status status = is_done ? cvp_ok() : io_failure("write", path);
    free(path);
    return status;
}

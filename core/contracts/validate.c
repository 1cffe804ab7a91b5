#include "core/contracts/validate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/types.h"

/* Far beyond any memory, and small enough that sums of offsets cannot overflow. */
#define MAX_SPAN_BYTES (INT64_C(1) << 56)

cvp_status cvp_load_args(void *to, size_t size, const void *from) {
    if (!from)
        return cvp_fail(CVP_BAD_ARGUMENT, "args: is NULL");
    uint32_t stated;
    memcpy(&stated, from, sizeof stated);
    if (stated != size)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "args.size: is %u, not %zu; start from the routine's CVP_..._DEFAULTS, and rebuild with "
                        "this library's headers",
                        stated, size);
    memcpy(to, from, size);
    return cvp_ok();
}

static const char *memory_name(cvp_memory memory) {
    return memory == CVP_HOST ? "host" : memory == CVP_DEVICE ? "device" : "unset or unknown";
}

cvp_status cvp_check_view(const char *name, const cvp_mat *view, cvp_memory memory) {
    if (!cvp_is_given(view))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is not given", name);
    const int64_t size = cvp_type_size(view->type);
    if (size == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: its type (%d) is unset or unknown", name, (int32_t)view->type);
    if (view->channels < 1 || view->channels > 4)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has %d channels, not 1 to 4", name, view->channels);
    if (view->rows < 0 || view->cols < 0 || view->rows > MAX_SPAN_BYTES || view->cols > MAX_SPAN_BYTES / 32)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: %" PRId64 " x %" PRId64 " is not a possible size", name, view->rows,
                        view->cols);
    if (view->reserved != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: its field `reserved` is %d, and must be 0", name, view->reserved);
    if (cvp_is_empty(view))
        return cvp_ok();

    if (view->memory != memory)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: its memory is %s, and this call needs %s", name,
                        memory_name(view->memory), memory_name(memory));
    if (!view->data)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: its data is NULL", name);
    if (view->pitch < cvp_row_bytes(view) || view->pitch > MAX_SPAN_BYTES / view->rows)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "%s: a pitch of %" PRId64 " bytes does not suit %" PRId64 " rows of %" PRId64 " bytes", name,
                        view->pitch, view->rows, cvp_row_bytes(view));
    if (view->pitch % size != 0 || (uintptr_t)view->data % (uintptr_t)size != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: its address and pitch must be multiples of %" PRId64 " for %s", name,
                        size, cvp_type_name(view->type));
    return cvp_ok();
}

cvp_status cvp_check_like(const char *name, const cvp_mat *view, cvp_mat wanted) {
    CVP_TRY(cvp_check_view(name, view, wanted.memory));
    if (view->type != wanted.type)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %s, and must be %s", name, cvp_type_name(view->type),
                        cvp_type_name(wanted.type));
    if (view->channels != wanted.channels)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has %d channels, and must have %d", name, view->channels,
                        wanted.channels);
    if (view->rows != wanted.rows || view->cols != wanted.cols)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %" PRId64 " x %" PRId64 ", and must be %" PRId64 " x %" PRId64, name,
                        view->rows, view->cols, wanted.rows, wanted.cols);
    return cvp_ok();
}

cvp_status cvp_check_apart(const char *name, const cvp_mat *view, const char *other_name, const cvp_mat *other) {
    return cvp_overlap(view, other) ? cvp_fail(CVP_BAD_ARGUMENT, "%s: overlaps %s", name, other_name) : cvp_ok();
}

cvp_status cvp_check_apart_or_in_place(const char *name, const cvp_mat *view, const char *other_name,
                                       const cvp_mat *other) {
    const bool in_place = view->data == other->data && cvp_row_bytes(view) == cvp_row_bytes(other) &&
                          (view->pitch == other->pitch || view->rows == 1);
    if (in_place || !cvp_overlap(view, other))
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "%s: overlaps %s without being the same elements", name, other_name);
}

typedef struct set_text {
    char text[80];
} set_text;

/* Such as "u8, u16 or f32", or "1, 3 or 4". */
static set_text members_of(uint32_t set, bool are_types) {
    set_text list = {""};
    char *end = list.text;
    for (; set; set &= set - 1) {
        const int32_t member = __builtin_ctz(set), later = __builtin_popcount(set) - 1;
        end += are_types ? sprintf(end, "%s", cvp_type_name((cvp_type)member)) : sprintf(end, "%d", member);
        if (later > 0)
            end = stpcpy(end, later > 1 ? ", " : " or ");
    }
    return list;
}

cvp_status cvp_check_format(const cvp_field *field, const cvp_mat *view) {
    if (!(field->types & CVP_BIT(view->type)))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %s, and must be %s", field->name, cvp_type_name(view->type),
                        members_of(field->types, true).text);
    if (!(field->channels & CVP_BIT(view->channels)))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has %d channels, and must have %s", field->name, view->channels,
                        members_of(field->channels, false).text);
    return cvp_ok();
}

cvp_status cvp_check_source(const cvp_contract *contract, const cvp_mat *view, cvp_memory memory) {
    CVP_TRY(cvp_check_view(contract->fields[0].name, view, memory));
    return cvp_check_format(&contract->fields[0], view);
}

cvp_status cvp_check_depth(const char *name, const cvp_mat *view, cvp_memory memory) {
    CVP_TRY(cvp_check_view(name, view, memory));
    return cvp_check_format(&(cvp_field){.name = name, .types = CVP_DEPTHS, .channels = CVP_ANY_CHANNELS}, view);
}

cvp_status cvp_check_mask(cvp_mat *mask, const cvp_mat *image, bool per_channel, cvp_memory memory) {
    if (!cvp_has_mask(mask)) {
        *mask = (cvp_mat){0};
        return cvp_ok();
    }
    const int32_t channels = per_channel && mask->channels != 1 ? image->channels : 1;
    return cvp_check_like("mask", mask, cvp_mat_view(NULL, image->rows, image->cols, channels, CVP_U8, memory));
}

cvp_status cvp_check_outputs_apart(const cvp_argument *arguments, int32_t count) {
    for (const cvp_argument *output = arguments; output < arguments + count; output++)
        for (const cvp_argument *other = arguments; output->is_output && other < output; other++)
            CVP_TRY(cvp_check_apart(output->name, output->view, other->name, other->view));
    return cvp_ok();
}

#include "harness/engine/calls/guarded.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/host_platform.h"

enum { ALIGNMENT = 256, LEAST_GUARD = 1024, MOST_GUARD = 1 << 20, COMPARED_AT_ONCE = 1 << 16 };

/* Beyond this, poisoning and uploading a whole buffer twice more for every variant would slow a check down. */
enum { MOST_REPOISONED_BYTES = 1 << 20 };

static layout layout_of_operand(layout shape, int32_t ordinal) {
    if (shape < LAYOUT_ROI_FIRST || shape > LAYOUT_ROI_THIRD)
        return shape;
    return ordinal % 3 == (int32_t)(shape - LAYOUT_ROI_FIRST) ? LAYOUT_ROI : LAYOUT_CONTIGUOUS;
}

enum { STRIP_PARENT_BYTES = 1 << 16, MOST_STRIP_ROWS = 24, SURFACE_ALIGNMENT = 512, MOST_SURFACE_ROWS = 2200 };

static int64_t pitch_for(const cvp_mat *mat, int64_t ordinal, layout shape) {
    const int64_t row = cvp_row_bytes(mat);
    if (shape == LAYOUT_SAME_PITCH)
        return cvp_round_up(row + 1, 64);
    const int64_t parent = mat->rows <= MOST_STRIP_ROWS ? STRIP_PARENT_BYTES : 0;
    if (shape == LAYOUT_STRIP && mat->rows <= MOST_SURFACE_ROWS)
        return parent + cvp_round_up(row + 1, SURFACE_ALIGNMENT) + SURFACE_ALIGNMENT * (ordinal % 3);
    if (shape == LAYOUT_PITCHED || shape == LAYOUT_STRIP)
        return cvp_round_up(row + 1, 32) + 32 * (ordinal % 7);
    return shape == LAYOUT_ROI ? row + cvp_type_size(mat->type) * (1 + 2 * (ordinal % 7)) : row;
}

int64_t guarded_view_offset(const guarded *buffer) {
    return (const uint8_t *)buffer->view.data - (const uint8_t *)buffer->whole.data;
}

/* The view's place within a host copy of the whole buffer. */
static cvp_mat view_within(const guarded *buffer, const cvp_mat *copy) {
    cvp_mat view = buffer->view;
    view.data = (uint8_t *)copy->data + guarded_view_offset(buffer);
    view.memory = CVP_HOST;
    return view;
}

/* The bits that make every value in a word a quiet NaN. */
static uint64_t nan_bits(cvp_type type) {
    return type == CVP_F64   ? UINT64_C(0x7ff8000000000000)
           : type == CVP_F32 ? UINT64_C(0x7fc000007fc00000)
           : type == CVP_F16 ? UINT64_C(0x7e007e007e007e00)
                             : 0;
}

/* Poison varies by place and operand: a constant would cancel in a difference, or pass for an answer such as -1. NaN
 * shows even through a product with zero. Writes bytes `begin` to `end` of `original`. */
static void write_poison(const guarded *buffer, int64_t begin, int64_t end) {
    const uint64_t key = random_bits(0, (uint64_t)buffer->ordinal);
    const bool is_second = buffer->poison == POISON_SECOND;
    const uint64_t flipped = is_second ? UINT64_MAX : 0, set = is_second ? nan_bits(buffer->view.type) : 0;
    uint8_t *bytes = buffer->original.data;
#pragma omp parallel for if (end - begin > PARALLEL_BYTES)
    for (int64_t at = begin - begin % 8; at < end; at += 8) {
        const uint64_t word = (random_bits(key, (uint64_t)at / 8) ^ flipped) | set;
        const int64_t first = cvp_max(at, begin), count = cvp_min(at + 8, end) - first;
        if (count == sizeof word)
            memcpy(bytes + at, &word, sizeof word);
        else
            memcpy(bytes + first, (const uint8_t *)&word + (first - at), (size_t)count);
    }
}

static int64_t view_end(const guarded *buffer) {
    return guarded_view_offset(buffer) + cvp_span_bytes(&buffer->view);
}

static void poison_guards(const guarded *buffer) {
    write_poison(buffer, 0, guarded_view_offset(buffer));
    write_poison(buffer, view_end(buffer), buffer->whole.cols);
}

static void write_original(const guarded *buffer) {
    const cvp_mat inside = view_within(buffer, &buffer->original);
    const bool has_values = buffer->source->role != ROLE_OUTPUT;
    if (has_values && inside.pitch == cvp_row_bytes(&inside))
        poison_guards(buffer);
    else
        write_poison(buffer, 0, buffer->whole.cols);
    if (has_values)
        copy_rows(&inside, &buffer->source->mat);
}

cvp_status guarded_open(guarded *buffer, cvp_platform *platform, const operand *source, int32_t ordinal, layout shape,
                        bool bare) {
    *buffer = (guarded){.platform = platform, .source = source, .view = source->mat, .ordinal = ordinal};
    cvp_mat *view = &buffer->view;
    shape = layout_of_operand(shape, ordinal);
    view->pitch = pitch_for(view, ordinal, shape);
    view->memory = platform->memory;
    if (bare) /* first, because it refuses a size that would overflow below */
        CVP_TRY(host_matrix(source->name, *view, &buffer->readback));

    const int64_t shift = source->shift + (shape == LAYOUT_ROI ? 1 + 2 * (ordinal % 8) : 0);
    const int64_t guard = bare ? 0 : cvp_round_up(cvp_min(LEAST_GUARD + 2 * view->pitch, MOST_GUARD), ALIGNMENT);
    const int64_t offset = guard + shift * cvp_type_size(view->type), end = offset + cvp_span_bytes(view);
    const cvp_mat whole =
        shape_of(1, bare ? end : cvp_round_up(end + guard + source->spare_bytes, ALIGNMENT), 1, CVP_U8);
    if (!bare) {
        CVP_TRY(host_matrix(source->name, whole, &buffer->original));
        CVP_TRY(host_matrix(source->name, whole, &buffer->readback));
    }
    void *data = NULL;
    CVP_TRY(platform->allocate(platform, whole.cols, &data));
    buffer->whole = cvp_mat_view(data, 1, whole.cols, 1, CVP_U8, platform->memory);
    view->data = data ? (uint8_t *)data + offset : NULL;

    if (!bare)
        write_original(buffer);
    return cvp_ok();
}

cvp_status guarded_pin(guarded *buffer, cvp_platform *device) {
    if (device->pin && buffer->whole.cols > 0) {
        CVP_TRY(device->pin(device, buffer->whole.data, buffer->whole.cols));
        buffer->pinner = device;
    }
    return cvp_ok();
}

static void release_memory(guarded *buffer) {
    if (buffer->pinner)
        buffer->pinner->unpin(buffer->pinner, buffer->whole.data);
    buffer->pinner = NULL;
    if (buffer->whole.data && !buffer->is_borrowed)
        buffer->platform->release(buffer->platform, buffer->whole.data, buffer->whole.cols);
}

void guarded_borrow(guarded *buffer, const guarded *lender) {
    if (buffer->source->placement != lender->source->placement || buffer->whole.cols != lender->whole.cols ||
        guarded_view_offset(buffer) != guarded_view_offset(lender))
        return;
    release_memory(buffer);
    buffer->whole.data = lender->whole.data;
    buffer->view.data = lender->view.data;
    buffer->is_borrowed = true;
}

static cvp_status publish_bytes(const guarded *buffer, int64_t begin, int64_t end) {
    const cvp_mat to =
        cvp_mat_view((uint8_t *)buffer->whole.data + begin, 1, end - begin, 1, CVP_U8, buffer->whole.memory);
    const cvp_mat from = cvp_mat_view((uint8_t *)buffer->original.data + begin, 1, end - begin, 1, CVP_U8, CVP_HOST);
    return buffer->platform->copy(buffer->platform, &to, &from);
}

bool guarded_keeps_padding(const guarded *buffer) {
    return buffer->whole.cols > MOST_REPOISONED_BYTES;
}

void guarded_assume_poison(guarded *buffer, poison kind) {
    if (buffer->poison == kind)
        return;
    buffer->poison = kind;
    if (guarded_keeps_padding(buffer))
        poison_guards(buffer);
    else
        write_original(buffer);
}

cvp_status guarded_publish_poison(const guarded *buffer) {
    if (!guarded_keeps_padding(buffer))
        return publish_bytes(buffer, 0, buffer->whole.cols);
    CVP_TRY(publish_bytes(buffer, 0, guarded_view_offset(buffer)));
    return publish_bytes(buffer, view_end(buffer), buffer->whole.cols);
}

cvp_status guarded_choose_poison(guarded *buffer, poison kind) {
    if (buffer->poison == kind || !buffer->original.data)
        return cvp_ok();
    guarded_assume_poison(buffer, kind);
    return buffer->source->role == ROLE_INPUT ? guarded_publish_poison(buffer) : cvp_ok();
}

cvp_status guarded_reset(const guarded *buffer) {
    cvp_platform *platform = buffer->platform;
    if (buffer->original.data)
        return platform->copy(platform, &buffer->whole, &buffer->original);
    if (buffer->source->role == ROLE_OUTPUT || cvp_is_empty(&buffer->view))
        return cvp_ok();
    return platform->copy(platform, &buffer->view, &buffer->source->mat);
}

cvp_status guarded_poison_bare_output(const guarded *buffer) {
    if (buffer->original.data || buffer->source->role != ROLE_OUTPUT || cvp_is_empty(&buffer->view))
        return cvp_ok();
    guarded values = *buffer;
    values.original = buffer->readback;
    write_poison(&values, 0, cvp_span_bytes(&buffer->readback));
    return buffer->platform->copy(buffer->platform, &buffer->view, &buffer->readback);
}

/* The first offset at which two buffers differ, or `bytes`. */
static int64_t first_difference(const uint8_t *a, const uint8_t *b, int64_t bytes) {
    int64_t first = bytes;
#pragma omp parallel for reduction(min : first) if (bytes > PARALLEL_BYTES)
    for (int64_t at = 0; at < bytes; at += COMPARED_AT_ONCE) {
        if (at < first && memcmp(a + at, b + at, (size_t)cvp_min(COMPARED_AT_ONCE, bytes - at)) != 0)
            for (first = at; a[first] == b[first];)
                first++;
    }
    return first;
}

/* `at` counts bytes from the start of a view. */
static void object_to_write(const char *name, const cvp_mat *view, int64_t at, finding *f) {
    const int64_t span = cvp_span_bytes(view), row_bytes = cvp_row_bytes(view);
    if (at < 0)
        finding_object(f, 0, 0, "%s: written to %" PRId64 " bytes before its start", name, -at);
    else if (at >= span)
        finding_object(f, 0, 0, "%s: written to %" PRId64 " bytes past its end", name, at - span + 1);
    else if (at % view->pitch >= row_bytes)
        finding_object(f, 0, 0, "%s: written to in the padding, %" PRId64 " bytes past the end of row %" PRId64, name,
                       at % view->pitch - row_bytes + 1, at / view->pitch);
    else
        finding_object(f, 0, 0, "%s: is an input, and was changed at row %" PRId64 ", column %" PRId64, name,
                       at / view->pitch, at % view->pitch / (row_bytes / view->cols));
}

static cvp_status collect_bare(const guarded *buffer, const cvp_mat *result, finding *f) {
    const operand *source = buffer->source;
    if (cvp_is_empty(&buffer->view))
        return cvp_ok();
    CVP_TRY(buffer->platform->copy(buffer->platform, source->role == ROLE_INPUT ? &buffer->readback : result,
                                   &buffer->view));
    if (source->role == ROLE_INPUT) {
        const int64_t bytes = cvp_span_bytes(&source->mat);
        const int64_t changed = first_difference(buffer->readback.data, source->mat.data, bytes);
        if (changed < bytes)
            object_to_write(source->name, &source->mat, changed, f);
    }
    return cvp_ok();
}

/* The first byte outside the view that changed, or the buffer's size. */
static int64_t first_stray_write(const guarded *buffer) {
    const uint8_t *before = buffer->original.data, *after = buffer->readback.data;
    const cvp_mat *view = &buffer->view;
    const int64_t offset = guarded_view_offset(buffer), width = cvp_row_bytes(view), size = buffer->whole.cols;
    const int64_t rows = cvp_is_empty(view) ? 0 : view->rows;
    /* Gap i lies before row i; the first and the last are the guard bands. */
    for (int64_t gap = 0; gap <= rows; gap++) {
        const int64_t begin = gap == 0 ? 0 : offset + (gap - 1) * view->pitch + width;
        const int64_t end = gap == rows ? size : offset + gap * view->pitch;
        if (memcmp(before + begin, after + begin, (size_t)(end - begin)) != 0)
            return begin + first_difference(before + begin, after + begin, end - begin);
    }
    return size;
}

cvp_status guarded_collect(const guarded *buffer, const cvp_mat *result, finding *f) {
    if (!buffer->original.data)
        return collect_bare(buffer, result, f);
    CVP_TRY(buffer->platform->copy(buffer->platform, &buffer->readback, &buffer->whole));
    const bool is_input = buffer->source->role == ROLE_INPUT;
    const int64_t changed = is_input
                                ? first_difference(buffer->original.data, buffer->readback.data, buffer->whole.cols)
                                : first_stray_write(buffer);
    if (changed < buffer->whole.cols)
        object_to_write(buffer->source->name, &buffer->view, changed - guarded_view_offset(buffer), f);
    if (!is_input) {
        const cvp_mat inside = view_within(buffer, &buffer->readback);
        copy_rows(result, &inside);
    }
    return cvp_ok();
}

cvp_status guarded_expect_unchanged(const guarded *buffer, finding *f) {
    CVP_TRY(buffer->platform->copy(buffer->platform, &buffer->readback, &buffer->whole));
    if (first_difference(buffer->original.data, buffer->readback.data, buffer->whole.cols) < buffer->whole.cols)
        finding_object(f, 0, 0, "%s: was written to", buffer->source->name);
    return cvp_ok();
}

bool guarded_is_untouched(const guarded *buffer) {
    return buffer->original.data && buffer->source->role == ROLE_OUTPUT && !cvp_is_empty(&buffer->view) &&
           memcmp(buffer->original.data, buffer->readback.data, (size_t)buffer->whole.cols) == 0;
}

void guarded_close(guarded *buffer) {
    release_memory(buffer);
    free(buffer->original.data);
    free(buffer->readback.data);
    *buffer = (guarded){0};
}

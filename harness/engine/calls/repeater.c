#include "harness/engine/calls/repeater.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"

enum { LONGEST_BATCH = 1024 };

static bool is_on_host(const watched_output *output) {
    return output->buffer->whole.memory == CVP_HOST;
}

static cvp_status copy_whole(const watched_output *output, void *to, const void *from) {
    cvp_platform *place = output->buffer->platform;
    return place->enqueue_copy(place, to, from, output->buffer->whole.cols);
}

/* The first `count` repeats' part of `found`, or of its counterpart on the device. */
static cvp_mat findings_view(const repeater *r, int32_t count, cvp_memory memory) {
    return cvp_mat_view(memory == CVP_HOST ? r->found : r->found_on_device.data, 1,
                        (int64_t)sizeof(cvp_difference) * count * r->output_count, 1, CVP_U8, memory);
}

static cvp_status clear_findings(const repeater *r) {
    const cvp_mat zeros = findings_view(r, r->longest_batch, CVP_HOST);
    memset(zeros.data, 0, (size_t)zeros.cols);
    cvp_platform *platform = r->stage->platform;
    return r->found_on_device.data ? platform->copy(platform, &r->found_on_device, &zeros) : cvp_ok();
}

cvp_status repeater_open(repeater *r, const stage *s) {
    *r = (repeater){
        .stage = s, .outputs = allocate(s->problem->count, sizeof(watched_output)), .longest_batch = LONGEST_BATCH};
    bool any_on_device = false;
    for (const guarded *buffer = s->buffers; buffer < s->buffers + s->problem->count; buffer++) {
        if (buffer->source->role == ROLE_INPUT)
            continue;
        watched_output *output = &r->outputs[r->output_count++];
        output->buffer = buffer;
        CVP_TRY(buffer->platform->allocate(buffer->platform, buffer->whole.cols, &output->before));
        CVP_TRY(buffer->platform->allocate(buffer->platform, buffer->whole.cols, &output->after));
        CVP_TRY(copy_whole(output, output->before, buffer->whole.data));
        any_on_device |= !is_on_host(output);
        if (is_on_host(output))
            r->longest_batch = 1;
    }
    r->found = allocate((int64_t)r->longest_batch * r->output_count, sizeof(cvp_difference));
    r->found_on_device = findings_view(r, r->longest_batch, CVP_DEVICE);
    if (any_on_device)
        CVP_TRY(s->platform->allocate(s->platform, r->found_on_device.cols, &r->found_on_device.data));
    return clear_findings(r);
}

cvp_status repeater_adopt(const repeater *r) {
    for (const watched_output *output = r->outputs; output < r->outputs + r->output_count; output++)
        CVP_TRY(copy_whole(output, output->after, output->buffer->whole.data));
    return cvp_ok();
}

static cvp_status enqueue_repeat(const repeater *r, const invocation *v, int64_t repeat) {
    cvp_platform *platform = r->stage->platform;
    for (const watched_output *output = r->outputs; output < r->outputs + r->output_count; output++)
        CVP_TRY(copy_whole(output, output->buffer->whole.data, output->before));
    CVP_TRY(invocation_run(v));
    cvp_difference *found = r->found_on_device.data;
    for (int32_t i = 0; i < r->output_count; i++) {
        const cvp_mat *whole = &r->outputs[i].buffer->whole;
        if (!is_on_host(&r->outputs[i]))
            CVP_TRY(platform->enqueue_compare(platform, whole->data, r->outputs[i].after, whole->cols,
                                              &found[repeat * r->output_count + i]));
    }
    return cvp_ok();
}

static cvp_status fetch_findings(const repeater *r, int32_t count) {
    cvp_platform *platform = r->stage->platform;
    CVP_TRY(platform->wait(platform));
    const cvp_mat to = findings_view(r, count, CVP_HOST), from = findings_view(r, count, CVP_DEVICE);
    if (from.data)
        CVP_TRY(platform->copy(platform, &to, &from));
    for (int32_t i = 0; i < r->output_count; i++) {
        const guarded *buffer = r->outputs[i].buffer;
        if (!is_on_host(&r->outputs[i]))
            continue;
        CVP_TRY(buffer->platform->enqueue_compare(buffer->platform, buffer->whole.data, r->outputs[i].after,
                                                  buffer->whole.cols, &r->found[i]));
    }
    return cvp_ok();
}

static void object_to_difference(const guarded *buffer, cvp_difference found, int64_t repeat, finding *f) {
    const cvp_mat *view = &buffer->view;
    const int64_t at = (int64_t)(found.last >> 8) - ((uint8_t *)view->data - (uint8_t *)buffer->whole.data);
    short_text place = {"outside the matrix"};
    if (at >= 0 && at < cvp_span_bytes(view) && at % view->pitch < cvp_row_bytes(view))
        snprintf(place.text, sizeof place.text, "at row %" PRId64 ", column %" PRId64, at / view->pitch,
                 at % view->pitch / (cvp_row_bytes(view) / view->cols));
    finding_object(
        f, 0, 0, "%s: repeat %" PRId64 " differs from the judged call in %" PRIu64 " byte%s, the last %s (bits 0x%02x)",
        buffer->source->name, repeat, found.bytes, found.bytes == 1 ? "" : "s", place.text, (uint8_t)found.last);
}

cvp_status repeater_run(repeater *r, const invocation *v, int32_t count, int64_t *differing, finding *f) {
    for (int32_t repeat = 0; repeat < count; repeat++)
        CVP_TRY(enqueue_repeat(r, v, repeat));
    CVP_TRY(fetch_findings(r, count));
    *differing = 0;
    const cvp_difference *found = r->found;
    for (int32_t repeat = 0; repeat < count; repeat++) {
        bool differs = false;
        r->calls++;
        for (int32_t i = 0; i < r->output_count; i++, found++) {
            differs |= found->bytes > 0;
            if (found->bytes > 0)
                object_to_difference(r->outputs[i].buffer, *found, r->calls, f);
        }
        *differing += differs;
    }
    return *differing > 0 ? clear_findings(r) : cvp_ok();
}

void repeater_close(repeater *r) {
    for (int32_t i = 0; i < r->output_count; i++) {
        const guarded *buffer = r->outputs[i].buffer;
        void *const copies[] = {r->outputs[i].before, r->outputs[i].after};
        for (int32_t copy = 0; copy < CVP_COUNT(copies); copy++)
            if (copies[copy])
                buffer->platform->release(buffer->platform, copies[copy], buffer->whole.cols);
    }
    if (r->found_on_device.data)
        r->stage->platform->release(r->stage->platform, r->found_on_device.data, r->found_on_device.cols);
    free(r->outputs);
    free(r->found);
    *r = (repeater){0};
}

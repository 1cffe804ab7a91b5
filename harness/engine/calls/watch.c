#include "harness/engine/calls/watch.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

typedef enum look { AFTER_SPAN, AFTER_ALL, LOOKS } look;

/* A held stream takes only so many launches, so the data of further operands arrive first. */
enum { MOST_QUEUED_OPERANDS = 64, DELAY_MICROSECONDS = 300, CACHE_LINE_BYTES = 64, REHEARSALS = 2 };

/* A kernel that fills the device makes the comparison wait for it, and so would seem to have ended in time. A glimpse
 * is a few pieces of an output, fetched by the copy engine, which waits for no kernel of another stream. */
enum { GLIMPSE_PIECES = 16, PIECE_BYTES = 16, GLIMPSE_BYTES = GLIMPSE_PIECES * PIECE_BYTES };

typedef struct watched_call {
    const watch *watch;
    const snapshot *data;
    bool counts, is_held;
} watched_call;

static int32_t operand_count(const watch *w) {
    return w->stage->problem->count;
}

static bool is_on_stream(const watch *w, int32_t index) {
    return w->stage->buffers[index].platform->delay != NULL;
}

static bool is_transferred(const watch *w, int32_t index) {
    return w->stage->platform->delay && !is_on_stream(w, index) && w->stage->buffers[index].whole.cols > 0;
}

static bool is_output(const watch *w, int32_t index) {
    return w->stage->problem->operands[index].role != ROLE_INPUT;
}

static int64_t slot_of(const watch *w, look when, int32_t index) {
    return (int64_t)when * operand_count(w) + index;
}

static cvp_mat findings_view(const watch *w, void *data, cvp_memory memory) {
    return cvp_mat_view(data, 1, (int64_t)sizeof(cvp_difference) * LOOKS * operand_count(w), 1, CVP_U8, memory);
}

static cvp_status clear_findings(const watch *w) {
    const cvp_mat zeros = findings_view(w, w->found, CVP_HOST);
    memset(zeros.data, 0, (size_t)zeros.cols);
    cvp_platform *platform = w->stage->platform;
    return w->found_on_stream.data ? platform->copy(platform, &w->found_on_stream, &zeros) : cvp_ok();
}

static cvp_status fetch_findings(const watch *w) {
    cvp_platform *platform = w->stage->platform;
    CVP_TRY(platform->wait(platform));
    if (!w->found_on_stream.data)
        return cvp_ok();
    cvp_difference *fetched = allocate((int64_t)LOOKS * operand_count(w), sizeof *fetched);
    const cvp_mat to = findings_view(w, fetched, CVP_HOST);
    const cvp_status status = platform->copy(platform, &to, &w->found_on_stream);
    for (int32_t slot = 0; slot < LOOKS * operand_count(w); slot++)
        if (is_on_stream(w, slot % operand_count(w)))
            w->found[slot] = fetched[slot];
    free(fetched);
    return status;
}

static cvp_status compare(const watch *w, const snapshot *data, look when, int32_t index) {
    cvp_difference *found = is_on_stream(w, index) ? w->found_on_stream.data : w->found;
    return snapshot_compare(data, index, &found[slot_of(w, when, index)]);
}

/* The pieces are evenly spread, and the last one ends the view. */
static cvp_status glimpse(const watch *w, look when, int32_t index) {
    const guarded *buffer = &w->stage->buffers[index];
    const int64_t span = cvp_span_bytes(&buffer->view);
    if (span == 0)
        return cvp_ok();
    cvp_mat from = cvp_mat_view(buffer->view.data, 1, span, 1, CVP_U8, buffer->view.memory);
    if (span > GLIMPSE_BYTES) {
        from.rows = GLIMPSE_PIECES;
        from.cols = PIECE_BYTES;
        from.pitch = (span - PIECE_BYTES) / (GLIMPSE_PIECES - 1);
        from.data = (uint8_t *)from.data + span - cvp_span_bytes(&from);
    }
    const cvp_mat to =
        cvp_mat_view(cvp_row(&w->glimpses, slot_of(w, when, index)), from.rows, from.cols, 1, CVP_U8, CVP_HOST);
    return buffer->platform->enqueue_fetch(buffer->platform, &to, &from);
}

static cvp_status look_after_span(const watch *w, const snapshot *data, bool on_stream) {
    for (int32_t i = 0; i < operand_count(w); i++)
        if (is_output(w, i) && is_on_stream(w, i) == on_stream)
            CVP_TRY(glimpse(w, AFTER_SPAN, i));
    for (int32_t i = 0; i < operand_count(w); i++)
        if (is_output(w, i) && is_on_stream(w, i) == on_stream)
            CVP_TRY(compare(w, data, AFTER_SPAN, i));
    return cvp_ok();
}

/* On a stream that is not held, data that arrive late would hide what the call costs on the host. */
static bool arrives_on_stream(const watched_call *call, int32_t index) {
    const bool has_room = index < MOST_QUEUED_OPERANDS || is_output(call->watch, index);
    return (call->is_held || !call->counts) && is_on_stream(call->watch, index) && has_room;
}

static cvp_status deliver(const watched_call *call, bool on_stream) {
    for (int32_t i = 0; i < operand_count(call->watch); i++)
        if (arrives_on_stream(call, i) == on_stream)
            CVP_TRY(snapshot_restore(call->data, i));
    return cvp_ok();
}

/* A large copy may pass the CPU's caches by, and a host backend's are to be warm. */
static void warm(const cvp_mat *whole) {
    for (int64_t at = 0; at < whole->cols; at += CACHE_LINE_BYTES)
        (void)((const volatile uint8_t *)whole->data)[at];
}

static cvp_status transfer(cvp_platform *platform, const cvp_mat *to, const cvp_mat *from) {
    CVP_TRY(platform->enqueue_fetch(platform, to, from));
    return platform->wait(platform);
}

/* A transfer's time depends much on what the CPU's caches hold, and writing the host's side afresh disturbs them. The
 * round trip takes pinned memory out of them, and the rehearsals leave them as a series of such transfers does. */
static cvp_status rehearse_transfer(const watch *w, int32_t index) {
    cvp_platform *platform = w->stage->platform;
    const cvp_mat *host = &w->stage->buffers[index].whole;
    const cvp_mat relay = cvp_mat_view(w->relay.data, 1, host->cols, 1, CVP_U8, platform->memory);
    CVP_TRY(transfer(platform, &relay, host));
    if (w->stage->buffers[index].pinner)
        CVP_TRY(transfer(platform, host, &relay));
    for (int32_t round = 0; round < REHEARSALS; round++)
        CVP_TRY(is_output(w, index) ? transfer(platform, host, &relay) : transfer(platform, &relay, host));
    return cvp_ok();
}

static cvp_status settle_host_buffers(const watch *w) {
    for (int32_t i = 0; i < operand_count(w); i++) {
        if (!w->stage->platform->delay && w->stage->platform->memory == CVP_HOST)
            warm(&w->stage->buffers[i].whole);
        else if (is_transferred(w, i))
            CVP_TRY(rehearse_transfer(w, i));
    }
    return cvp_ok();
}

static cvp_status enqueue_ahead(const void *context) {
    const watched_call *call = context;
    cvp_platform *platform = call->watch->stage->platform;
    if (!call->is_held && !call->counts && platform->delay)
        CVP_TRY(platform->delay(platform, DELAY_MICROSECONDS));
    return deliver(call, true);
}

/* A copy or a large kernel straight after the span makes it seem up to 2 us longer on an H100; a delay does not. */
static cvp_status enqueue_behind(const void *context) {
    const watched_call *call = context;
    cvp_platform *platform = call->watch->stage->platform;
    if (call->counts && platform->delay)
        CVP_TRY(platform->delay(platform, 1));
    return look_after_span(call->watch, call->data, true);
}

static cvp_status take_sample(const watched_call *call, const invocation *v, cvp_sample *sample) {
    cvp_platform *platform = call->watch->stage->platform;
    CVP_TRY(deliver(call, false));
    if (call->counts || !platform->delay)
        CVP_TRY(settle_host_buffers(call->watch));
    const cvp_errand ahead = {enqueue_ahead, call}, behind = {enqueue_behind, call};
    CVP_TRY(platform->start_sample(platform, call->watch->is_cold, call->is_held, &ahead));
    const cvp_status ran = invocation_run(v);
    const cvp_status finished = platform->finish_sample(platform, &behind, sample);
    CVP_TRY(ran);
    CVP_TRY(finished);
    return look_after_span(call->watch, call->data, false);
}

/* Only an output that differed is compared again. It may be right, and then differs in the same bytes. */
static bool has_changed_since_span(const watch *w, int32_t index) {
    const int64_t first = slot_of(w, AFTER_SPAN, index), second = slot_of(w, AFTER_ALL, index);
    return memcmp(cvp_row(&w->glimpses, first), cvp_row(&w->glimpses, second), GLIMPSE_BYTES) != 0 ||
           memcmp(&w->found[first], &w->found[second], sizeof *w->found) != 0;
}

static bool output_differed(const watch *w, int32_t index) {
    return w->found[slot_of(w, AFTER_SPAN, index)].bytes > 0;
}

static cvp_status look_after_all(const watch *w, const snapshot *data, bool *differs) {
    CVP_TRY(w->stage->platform->wait(w->stage->platform));
    for (int32_t i = 0; i < operand_count(w); i++)
        CVP_TRY(is_output(w, i) ? glimpse(w, AFTER_ALL, i) : compare(w, data, AFTER_ALL, i));
    CVP_TRY(fetch_findings(w));
    *differs = false;
    for (int32_t slot = 0; slot < LOOKS * operand_count(w); slot++)
        *differs |= w->found[slot].bytes > 0;
    for (int32_t i = 0; i < operand_count(w); i++)
        if (output_differed(w, i))
            CVP_TRY(compare(w, data, AFTER_ALL, i));
    return *differs ? fetch_findings(w) : cvp_ok();
}

cvp_status watch_call(const watch *w, const snapshot *data, const invocation *v, bool counts, sighting *seen,
                      finding *f) {
    CVP_TRY(clear_findings(w));
    const bool is_held = !w->stage->is_bare && !v->routine.synchronises && !w->stage->platform->info.serialises;
    CVP_TRY(take_sample(&(watched_call){w, data, counts, is_held}, v, &seen->sample));
    CVP_TRY(look_after_all(w, data, &seen->differs));
    for (int32_t i = 0; i < operand_count(w); i++)
        if (is_output(w, i) && has_changed_since_span(w, i))
            finding_object(f, 0, 0, "%s: was still being written when the call's time was taken",
                           w->stage->problem->operands[i].name);
    return cvp_ok();
}

cvp_status watch_open(watch *w, const stage *live, bool is_cold) {
    *w = (watch){.stage = live, .is_cold = is_cold};
    cvp_platform *platform = live->platform;
    const int64_t slots = (int64_t)LOOKS * operand_count(w);
    w->found = allocate(slots, sizeof *w->found);
    w->found_on_stream = findings_view(w, NULL, platform->memory);
    if (platform->delay)
        CVP_TRY(platform->allocate(platform, w->found_on_stream.cols, &w->found_on_stream.data));
    for (int32_t i = 0; i < operand_count(w); i++)
        if (is_transferred(w, i))
            w->relay.cols = cvp_max(w->relay.cols, live->buffers[i].whole.cols);
    if (w->relay.cols > 0)
        CVP_TRY(platform->allocate(platform, w->relay.cols, &w->relay.data));
    w->glimpses = cvp_mat_view(NULL, slots, GLIMPSE_BYTES, 1, CVP_U8, CVP_HOST);
    CVP_TRY(live->host->allocate(live->host, cvp_span_bytes(&w->glimpses), &w->glimpses.data));
    if (platform->pin)
        CVP_TRY(platform->pin(platform, w->glimpses.data, cvp_span_bytes(&w->glimpses)));
    w->is_pinned = platform->pin != NULL;
    /* A first comparison or copy may have to load code, which cannot be done while the stream is held. */
    void *any = w->found_on_stream.data;
    if (any)
        CVP_TRY(platform->enqueue_compare(platform, any, any, 1, any));
    for (int32_t i = 0; i < operand_count(w); i++)
        if (is_output(w, i))
            CVP_TRY(glimpse(w, AFTER_SPAN, i));
    return platform->wait(platform);
}

void watch_close(watch *w) {
    if (!w->stage)
        return;
    cvp_platform *platform = w->stage->platform, *host = w->stage->host;
    if (w->found_on_stream.data)
        platform->release(platform, w->found_on_stream.data, w->found_on_stream.cols);
    if (w->relay.data)
        platform->release(platform, w->relay.data, w->relay.cols);
    if (w->is_pinned)
        platform->unpin(platform, w->glimpses.data);
    if (w->glimpses.data)
        host->release(host, w->glimpses.data, cvp_span_bytes(&w->glimpses));
    free(w->found);
    *w = (watch){0};
}

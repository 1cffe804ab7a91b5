#include "harness/engine/calls/mirror.h"

#include <stdlib.h>

#include "harness/base/memory.h"

/* A mirror takes up to three times the stage's memory, and must leave a large case the rest. */
enum { DEVICE_SHARE = 64 };

typedef struct kept_buffer {
    void *poisoned[2];
    void *answer; /* NULL for an input */
} kept_buffer;

static int32_t count_of(const mirror *m) {
    return m->stage->problem->count;
}

static bool can_be_mirrored(const stage *s) {
    bool is_on_platform = s->platform->enqueue_overlays != NULL && !s->is_bare;
    int64_t bytes = 0;
    for (int32_t i = 0; i < s->problem->count; i++) {
        is_on_platform &= s->buffers[i].platform == s->platform;
        bytes += s->buffers[i].whole.cols;
    }
    return is_on_platform && bytes <= s->platform->info.memory_bytes / DEVICE_SHARE;
}

static cvp_status allocate_copies(const mirror *m) {
    cvp_platform *platform = m->stage->platform;
    for (int32_t i = 0; i < count_of(m); i++) {
        const guarded *buffer = &m->stage->buffers[i];
        CVP_TRY(platform->allocate(platform, buffer->whole.cols, &m->kept[i].poisoned[POISON_FIRST]));
        CVP_TRY(platform->allocate(platform, buffer->whole.cols, &m->kept[i].poisoned[POISON_SECOND]));
        if (buffer->source->role != ROLE_INPUT)
            CVP_TRY(platform->allocate(platform, buffer->whole.cols, &m->kept[i].answer));
    }
    return cvp_ok();
}

void mirror_open(mirror *m, stage *live) {
    *m = (mirror){0};
    if (!can_be_mirrored(live))
        return;
    const int32_t count = live->problem->count;
    *m = (mirror){live, allocate(count, sizeof(kept_buffer)), .overlays = allocate(count, sizeof(cvp_overlay))};
    if (allocate_copies(m).code != CVP_OK)
        mirror_close(m);
}

static cvp_overlay overlay_on(const guarded *buffer, void *target, const void *around, const void *within) {
    const cvp_mat *view = &buffer->view;
    return (cvp_overlay){.target = target,
                         .around = around,
                         .within = within,
                         .bytes = buffer->whole.cols,
                         .begin = guarded_view_offset(buffer),
                         .end = guarded_view_offset(buffer) + cvp_span_bytes(view),
                         .pitch = view->pitch,
                         .row_bytes = cvp_row_bytes(view)};
}

/* Of a large buffer's second poison only the guard bands are uploaded, since the rest is as with the first. */
static cvp_status upload(const mirror *m, int32_t index, poison kind) {
    guarded *buffer = &m->stage->buffers[index];
    const kept_buffer *kept = &m->kept[index];
    guarded_assume_poison(buffer, kind);
    guarded copy = *buffer;
    copy.whole.data = kept->poisoned[kind];
    copy.view.data = (uint8_t *)copy.whole.data + guarded_view_offset(buffer);
    if (kind == POISON_FIRST)
        return guarded_reset(&copy);
    if (guarded_keeps_padding(buffer))
        CVP_TRY(buffer->platform->enqueue_copy(buffer->platform, copy.whole.data, kept->poisoned[POISON_FIRST],
                                               buffer->whole.cols));
    return guarded_publish_poison(&copy);
}

static cvp_status reset(mirror *m, poison kind, bool hides_data) {
    for (int32_t i = 0; i < count_of(m); i++) {
        if (!m->has_poison[kind])
            CVP_TRY(upload(m, i, kind));
        const guarded *buffer = &m->stage->buffers[i];
        const void *before = m->kept[i].poisoned[kind];
        const bool is_hidden = hides_data && stage_hides(buffer->source);
        m->overlays[i] = overlay_on(buffer, buffer->whole.data, before, is_hidden ? NULL : before);
    }
    m->has_poison[kind] = true;
    m->poison = kind;
    return m->stage->platform->enqueue_overlays(m->stage->platform, m->overlays, count_of(m));
}

cvp_status mirror_reset(mirror *m, poison kind) {
    return reset(m, kind, false);
}

cvp_status mirror_reset_without_data(mirror *m) {
    return reset(m, POISON_FIRST, true);
}

cvp_status mirror_show_data(const mirror *m) {
    int32_t hidden = 0;
    for (int32_t i = 0; i < count_of(m); i++) {
        const guarded *buffer = &m->stage->buffers[i];
        void *live = buffer->whole.data;
        if (stage_hides(buffer->source))
            m->overlays[hidden++] = overlay_on(buffer, live, live, m->kept[i].poisoned[POISON_FIRST]);
    }
    return m->stage->platform->enqueue_overlays(m->stage->platform, m->overlays, hidden);
}

cvp_status mirror_matches(const mirror *m, bool *matches) {
    *matches = false;
    if (!m->has_answer)
        return cvp_ok();
    for (int32_t i = 0; i < count_of(m); i++) {
        const guarded *buffer = &m->stage->buffers[i];
        const void *before = m->kept[i].poisoned[m->poison], *answer = m->kept[i].answer;
        m->overlays[i] = overlay_on(buffer, buffer->whole.data, before, answer ? answer : before);
    }
    return m->stage->platform->match_overlays(m->stage->platform, m->overlays, count_of(m), matches);
}

cvp_status mirror_collect(const mirror *m, finding *f) {
    for (int32_t i = 0; i < count_of(m); i++)
        guarded_assume_poison(&m->stage->buffers[i], m->poison);
    return stage_collect_stream(m->stage, f);
}

cvp_status mirror_adopt(mirror *m) {
    int32_t outputs = 0;
    for (int32_t i = 0; i < count_of(m); i++) {
        const guarded *buffer = &m->stage->buffers[i];
        if (m->kept[i].answer)
            m->overlays[outputs++] = overlay_on(buffer, m->kept[i].answer, buffer->whole.data, buffer->whole.data);
    }
    m->has_answer = true;
    return m->stage->platform->enqueue_overlays(m->stage->platform, m->overlays, outputs);
}

void mirror_close(mirror *m) {
    for (int32_t i = 0; m->stage && i < count_of(m); i++) {
        const kept_buffer *kept = &m->kept[i];
        void *const copies[] = {kept->poisoned[POISON_FIRST], kept->poisoned[POISON_SECOND], kept->answer};
        for (int32_t copy = 0; copy < CVP_COUNT(copies); copy++)
            if (copies[copy])
                m->stage->platform->release(m->stage->platform, copies[copy], m->stage->buffers[i].whole.cols);
    }
    free(m->kept);
    free(m->overlays);
    *m = (mirror){0};
}

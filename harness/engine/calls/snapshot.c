#include "harness/engine/calls/snapshot.h"

#include <stdlib.h>

#include "harness/base/memory.h"

static bool is_input(const guarded *buffer) {
    return buffer->source->role == ROLE_INPUT;
}

static cvp_status copy_whole(const guarded *buffer, void *to, const void *from) {
    return buffer->platform->enqueue_copy(buffer->platform, to, from, buffer->whole.cols);
}

cvp_status snapshot_open(snapshot *s, stage *live) {
    const int32_t count = live->problem->count;
    *s = (snapshot){live, (void **)allocate(count, sizeof(void *)), (void **)allocate(count, sizeof(void *))};
    for (int32_t i = 0; i < count; i++) {
        const guarded *buffer = &live->buffers[i];
        CVP_TRY(buffer->platform->allocate(buffer->platform, buffer->whole.cols, &s->before[i]));
        if (is_input(buffer))
            s->after[i] = s->before[i];
        else
            CVP_TRY(buffer->platform->allocate(buffer->platform, buffer->whole.cols, &s->after[i]));
    }
    CVP_TRY(snapshot_adopt(s));
    CVP_TRY(stage_reset(live));
    for (int32_t i = 0; i < count; i++) {
        CVP_TRY(guarded_poison_bare_output(&live->buffers[i]));
        CVP_TRY(copy_whole(&live->buffers[i], s->before[i], live->buffers[i].whole.data));
    }
    return live->platform->wait(live->platform);
}

cvp_status snapshot_adopt(const snapshot *s) {
    for (int32_t i = 0; i < s->stage->problem->count; i++) {
        const guarded *buffer = &s->stage->buffers[i];
        if (!is_input(buffer))
            CVP_TRY(copy_whole(buffer, s->after[i], buffer->whole.data));
    }
    return cvp_ok();
}

cvp_status snapshot_restore(const snapshot *s, int32_t operand_index) {
    const guarded *buffer = &s->stage->buffers[operand_index];
    return copy_whole(buffer, buffer->whole.data, s->before[operand_index]);
}

cvp_status snapshot_compare(const snapshot *s, int32_t operand_index, cvp_difference *found) {
    const guarded *buffer = &s->stage->buffers[operand_index];
    return buffer->platform->enqueue_compare(buffer->platform, buffer->whole.data, s->after[operand_index],
                                             buffer->whole.cols, found);
}

void snapshot_close(snapshot *s) {
    for (int32_t i = 0; s->stage && i < s->stage->problem->count; i++) {
        const guarded *buffer = &s->stage->buffers[i];
        if (s->before[i])
            buffer->platform->release(buffer->platform, s->before[i], buffer->whole.cols);
        if (s->after[i] && !is_input(buffer))
            buffer->platform->release(buffer->platform, s->after[i], buffer->whole.cols);
    }
    free((void *)s->before);
    free((void *)s->after);
    *s = (snapshot){0};
}

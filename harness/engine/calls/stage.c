#include "harness/engine/calls/stage.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/suite.h"

/* Beyond this, two more uploads for every variant would slow a check down. */
enum { MOST_HIDDEN_BYTES = 1 << 20 };

cvp_status host_views_open(const problem *p, cvp_mat **views) {
    *views = allocate(p->count, sizeof(cvp_mat));
    for (int32_t i = 0; i < p->count; i++) {
        const operand *source = &p->operands[i];
        if (source->role == ROLE_INPUT) {
            (*views)[i] = source->mat;
            continue;
        }
        CVP_TRY(host_matrix(source->name, source->mat, &(*views)[i]));
        if (source->role != ROLE_OUTPUT)
            copy_rows(&(*views)[i], &source->mat);
    }
    return cvp_ok();
}

void host_views_free(const problem *p, cvp_mat *views) {
    for (int32_t i = 0; views && i < p->count; i++)
        if (p->operands[i].role != ROLE_INPUT)
            free(views[i].data);
    free(views);
}

cvp_mat *stage_views(const stage *s) {
    cvp_mat *views = allocate(s->problem->count, sizeof(cvp_mat));
    for (int32_t i = 0; i < s->problem->count; i++)
        views[i] = s->buffers[i].view;
    return views;
}

static void bind_arguments(stage *s) {
    cvp_mat *views = stage_views(s);
    free(s->args);
    s->args = problem_bind(s->problem, views);
    free(views);
}

cvp_status stage_open(stage *s, const problem *p, cvp_platform *platform, bool bare) {
    *s = (stage){.problem = p,
                 .platform = platform,
                 .host = open_host_platform(),
                 .buffers = allocate(p->count, sizeof(guarded)),
                 .is_bare = bare};
    CVP_TRY(host_views_open(p, &s->got));
    for (int32_t i = 0; i < p->count; i++) {
        const operand *source = &p->operands[i];
        cvp_platform *place = source->placement == PLACE_WITH_BACKEND ? platform : s->host;
        CVP_TRY(guarded_open(&s->buffers[i], place, source, i, p->c.layout, bare));
        if (source->placement == PLACE_PINNED)
            CVP_TRY(guarded_pin(&s->buffers[i], platform));
    }
    bind_arguments(s);
    return cvp_ok();
}

cvp_status stage_in_place_of(stage *s, const problem *p, const stage *lender) {
    if (s->problem)
        return cvp_ok();
    const cvp_status opened = stage_open(s, p, lender->platform, lender->is_bare);
    if (opened.code != CVP_OK) {
        stage_close(s);
        return opened;
    }
    for (int32_t i = 0; i < cvp_min(p->count, lender->problem->count); i++)
        guarded_borrow(&s->buffers[i], &lender->buffers[i]);
    bind_arguments(s);
    return cvp_ok();
}

cvp_status stage_choose_poison(stage *s, poison kind) {
    for (int32_t i = 0; i < s->problem->count; i++)
        CVP_TRY(guarded_choose_poison(&s->buffers[i], kind));
    return cvp_ok();
}

cvp_status stage_reset(stage *s) {
    for (int32_t i = 0; i < s->problem->count; i++)
        if (!s->inputs_intact || s->problem->operands[i].role != ROLE_INPUT)
            CVP_TRY(guarded_reset(&s->buffers[i]));
    s->inputs_intact = false;
    return cvp_ok();
}

bool stage_hides(const operand *source) {
    return operand_is_data(source) && cvp_span_bytes(&source->mat) <= MOST_HIDDEN_BYTES;
}

static cvp_status write_data(const stage *s, bool hides) {
    static uint8_t zeros[MOST_HIDDEN_BYTES];
    for (const guarded *buffer = s->buffers; buffer < s->buffers + s->problem->count; buffer++) {
        cvp_mat values = buffer->source->mat;
        if (!stage_hides(buffer->source))
            continue;
        if (hides)
            values.data = zeros;
        CVP_TRY(buffer->platform->copy(buffer->platform, &buffer->view, &values));
    }
    return cvp_ok();
}

cvp_status stage_hide_data(const stage *s) {
    return write_data(s, true);
}

cvp_status stage_show_data(const stage *s) {
    return write_data(s, false);
}

static cvp_status collect_from(stage *s, const cvp_platform *place, finding *f) {
    for (int32_t i = 0; i < s->problem->count; i++)
        if (s->buffers[i].platform == place)
            CVP_TRY(guarded_collect(&s->buffers[i], &s->got[i], f));
    return cvp_ok();
}

/* The platform's copies wait for its stream, so what stays on the host comes last. */
cvp_status stage_collect_stream(stage *s, finding *f) {
    CVP_TRY(collect_from(s, s->platform, f));
    CVP_TRY(collect_from(s, s->host, f));
    s->inputs_intact = !f->wrong;
    return cvp_ok();
}

cvp_status stage_collect(stage *s, finding *f) {
    CVP_TRY(s->platform->wait(s->platform));
    return stage_collect_stream(s, f);
}

static uint64_t digest_of(const uint8_t *bytes, int64_t count, uint64_t key) {
    uint64_t sum = 0, tail = 0;
#pragma omp parallel for reduction(+ : sum) if (count > PARALLEL_BYTES)
    for (int64_t i = 0; i < count / 8; i++) {
        uint64_t word;
        memcpy(&word, bytes + 8 * i, sizeof word);
        sum += random_bits(word ^ key, (uint64_t)i);
    }
    memcpy(&tail, bytes + count - count % 8, (size_t)(count % 8));
    return random_bits(sum, tail);
}

uint64_t stage_digest(const stage *s) {
    uint64_t digest = 0;
    for (int32_t i = 0; i < s->problem->count; i++)
        if (s->problem->operands[i].role != ROLE_INPUT)
            digest += digest_of(s->got[i].data, cvp_span_bytes(&s->got[i]), random_bits(0, (uint64_t)i));
    return digest;
}

void stage_close(stage *s) {
    if (!s->problem)
        return;
    for (int32_t i = 0; i < s->problem->count; i++)
        guarded_close(&s->buffers[i]);
    host_views_free(s->problem, s->got);
    s->host->close(s->host);
    free(s->buffers);
    free(s->args);
    *s = (stage){0};
}

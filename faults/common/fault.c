#include "faults/common/fault.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/contracts/validate.h"
#include "faults/common/values.h"

/* Long enough that a call on another thread arrives meanwhile. */
enum { SHARED_MICROSECONDS = 200 };

typedef struct scratch_block {
    struct scratch_block *earlier;
    max_align_t data[];
} scratch_block;

void *scratch(planted *p, int64_t bytes) {
    scratch_block *block = calloc(1, sizeof *block + (size_t)bytes);
    if (!block) {
        fprintf(stderr, "cvparity: the planted fault %s ran out of memory\n", p->fault->name);
        abort();
    }
    block->earlier = p->blocks;
    p->blocks = block;
    return block->data;
}

cvp_mat scratch_copy(planted *p, const cvp_mat *view) {
    cvp_mat copy = *view;
    copy.pitch = cvp_row_bytes(view);
    copy.data = scratch(p, cvp_span_bytes(&copy));
    copy_view(&copy, view);
    return copy;
}

void map_copy(planted *p, cvp_mat *view, double (*map)(double value)) {
    *view = scratch_copy(p, view);
    map_values(view, map);
}

static const cvp_backend_routine *reference_row(const char *routine) {
    const cvp_backend_routine *row = cvp_ref_backend()->routines;
    while (strcmp(row->name, routine) != 0)
        row++;
    return row;
}

cvp_status run_reference(const planted *p) {
    return reference_row(p->call->routine)->run(p->call, p->args);
}

/* The lock keeps each access whole; the flaw is the time between the two. */
void pass_through_global(void *value, size_t size) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint8_t global[MOST_FIELD_BYTES];
    size = size < sizeof global ? size : sizeof global;
    pthread_mutex_lock(&lock);
    memcpy(global, value, size);
    pthread_mutex_unlock(&lock);
    usleep(SHARED_MICROSECONDS);
    pthread_mutex_lock(&lock);
    memcpy(value, global, size);
    pthread_mutex_unlock(&lock);
}

bool has_shape_of_first_input(const planted *p) {
    const cvp_mat *now = p->input, *first = &p->state->first_input;
    return now->rows == first->rows && now->cols == first->cols && now->channels == first->channels &&
           now->type == first->type;
}

static void reuse_first_field(const planted *p, args_field field) {
    uint8_t *value = (uint8_t *)p->args + field.offset;
    const size_t size = field.size < MOST_FIELD_BYTES ? field.size : MOST_FIELD_BYTES;
    if (p->state->calls == 0)
        memcpy(p->state->first_field, value, size);
    else if (has_shape_of_first_input(p))
        memcpy(value, p->state->first_field, size);
}

static void alter_arguments(planted *p) {
    const fault *f = p->fault;
    if (f->shared.size > 0)
        pass_through_global((uint8_t *)p->args + f->shared.offset, f->shared.size);
    if (f->cached.size > 0)
        reuse_first_field(p, f->cached);
    if (f->input_map)
        map_copy(p, p->input, f->input_map);
    if (f->mask_map && cvp_has_mask(p->mask))
        map_copy(p, p->mask, f->mask_map);
    if (f->unread) {
        *p->input = scratch_copy(p, p->input);
        const cvp_mat missed = f->unread(p->input);
        clear_view(&missed);
    }
    if (f->before)
        f->before(p);
}

static cvp_status run_hooks(planted *p) {
    const fault *f = p->fault;
    if (f->when && !f->when(p))
        return run_reference(p);
    alter_arguments(p);
    const cvp_mat skipped = f->unwritten ? f->unwritten(p->output) : (cvp_mat){0};
    const cvp_mat held = scratch_copy(p, &skipped);
    CVP_TRY(f->instead ? f->instead(p) : run_reference(p));
    copy_view(&skipped, &held);
    if (f->after)
        f->after(p);
    if (f->output_map)
        map_values(p->output, f->output_map);
    return cvp_ok();
}

static cvp_status copy_arguments(planted *p, const void *args) {
    const size_t size = reference_row(p->call->routine)->args_size;
    const subject *s = p->fault->subject;
    uint8_t *copy = scratch(p, (int64_t)size);
    CVP_TRY(cvp_load_args(copy, size, args));
    p->args = copy;
    p->input = (cvp_mat *)(copy + s->input);
    p->output = (cvp_mat *)(copy + s->output);
    p->mask = s->mask ? (cvp_mat *)(copy + s->mask) : scratch(p, sizeof(cvp_mat));
    return cvp_ok();
}

static cvp_status run_on_copy(planted *p, const void *args) {
    CVP_TRY(copy_arguments(p, args));
    const cvp_status validity = cvp_validate(p->call->routine, p->args, CVP_HOST);
    if (validity.code != CVP_OK)
        return p->fault->refused ? p->fault->refused(p, validity) : validity;
    if (p->state->calls == 0)
        p->state->first_input = *p->input;
    const cvp_status status = run_hooks(p);
    p->state->calls++;
    return status;
}

cvp_status open_planted(const cvp_call *call, void **state) {
    (void)call;
    *state = calloc(1, sizeof(planted_state));
    return *state ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no memory for a planted backend's state");
}

void join_helper(planted_state *state) {
    if (state->has_helper)
        pthread_join(state->helper, NULL);
    state->has_helper = false;
}

void close_planted(void *state) {
    join_helper(state);
    free(((planted_state *)state)->cache.data);
    free(state);
}

static void free_scratch(planted *p) {
    while (p->blocks) {
        scratch_block *block = p->blocks;
        p->blocks = block->earlier;
        free(block);
    }
}

cvp_status run_planted(const fault *f, const cvp_call *call, const void *args) {
    if (!f || strcmp(f->subject->routine, call->routine) != 0)
        return reference_row(call->routine)->run(call, args);
    planted p = {.fault = f, .call = call, .state = call->state};
    const cvp_status status = run_on_copy(&p, args);
    free_scratch(&p);
    return status;
}

cvp_status prepare_planted(const fault *f, const cvp_call *call, const void *args) {
    CVP_TRY(cvp_validate(call->routine, args, CVP_HOST));
    planted p = {.fault = f, .call = call, .state = call->state};
    const cvp_status copied = copy_arguments(&p, args);
    const cvp_status status = copied.code == CVP_OK ? f->prepare(&p) : copied;
    free_scratch(&p);
    return status;
}

#include "faults/generic.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/validate.h"

#define MOST_BLOCKS INT64_C(65535)
enum { WORD = 4 };

bool input_is_u8(const planted *p) {
    return p->input->type == CVP_U8;
}

bool input_is_s32(const planted *p) {
    return p->input->type == CVP_S32;
}

bool input_is_f32(const planted *p) {
    return p->input->type == CVP_F32;
}

bool input_is_empty(const planted *p) {
    return cvp_is_empty(p->input);
}

bool input_is_misaligned(const planted *p) {
    return !input_is_empty(p) && (uintptr_t)p->input->data % WORD != 0;
}

bool is_in_place(const planted *p) {
    return !input_is_empty(p) && p->input->data == p->output->data;
}

bool has_mask(const planted *p) {
    return cvp_has_mask(p->mask);
}

bool on_every_second_call(const planted *p) {
    (void)p;
    static atomic_uint calls;
    return calls++ % 2 == 1;
}

cvp_mat everything(const cvp_mat *view) {
    return *view;
}

cvp_mat first_column(const cvp_mat *view) {
    return columns_of(view, 0, 1);
}

cvp_mat last_odd_row(const cvp_mat *view) {
    return rows_of(view, cvp_max(view->rows - view->rows % 2, 1), view->rows);
}

cvp_mat vector_tail(const cvp_mat *view) {
    return columns_of(view, view->cols - (view->cols > 16 && view->cols % 16 == 1), view->cols);
}

cvp_mat rows_past_grid(const cvp_mat *view) {
    return rows_of(view, MOST_BLOCKS, view->rows);
}

cvp_mat rows_past_tall_grid(const cvp_mat *view) {
    return rows_of(view, MOST_BLOCKS * 16, view->rows);
}

cvp_mat columns_past_grid(const cvp_mat *view) {
    return columns_of(view, MOST_BLOCKS * 256, view->cols);
}

void rounds_pitch_down(planted *p) {
    p->input->pitch = cvp_max(p->input->pitch / WORD * WORD, cvp_row_bytes(p->input));
}

void takes_input_as_dense(planted *p) {
    p->input->pitch = cvp_row_bytes(p->input);
}

void drops_all_zero_mask(planted *p) {
    for (int64_t row = 0; row < p->mask->rows; row++)
        for (int64_t i = 0; i < cvp_row_bytes(p->mask); i++)
            if (value_at(p->mask, row, i) != 0)
                return;
    *p->mask = (cvp_mat){0};
}

void caches_input_by_shape(planted *p) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static cvp_mat cached;
    static const void *address;
    const cvp_mat *in = p->input;
    pthread_mutex_lock(&lock);
    if (cached.data && address == in->data && cached.rows == in->rows && cached.cols == in->cols &&
        cached.channels == in->channels && cached.type == in->type) {
        *p->input = scratch_copy(p, &cached);
    } else if (!cvp_is_empty(in)) {
        free(cached.data);
        cached = cvp_mat_view(malloc((size_t)cvp_span_bytes(in)), in->rows, in->cols, in->channels, in->type, CVP_HOST);
        address = in->data;
        if (cached.data)
            copy_view(&cached, in);
    }
    pthread_mutex_unlock(&lock);
}

cvp_status ignores_call(planted *p) {
    (void)p;
    return cvp_ok();
}

cvp_status ignores_call_with_empty_mask(planted *p) {
    return cvp_is_given(p->mask) && !has_mask(p) ? cvp_ok() : run_reference(p);
}

/* Leaves neither a core file nor a sanitizer's report. */
cvp_status dies_of_misalignment(planted *p) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGBUS, SIG_DFL);
    raise(SIGBUS);
    return run_reference(p);
}

/* Sleeps until the supervisor kills the worker. */
cvp_status never_returns(planted *p) {
    while (pause() < 0)
        continue;
    return run_reference(p);
}

void writes_whole_words(planted *p) {
    const int64_t bytes = cvp_row_bytes(p->output);
    const int64_t extra = cvp_min(cvp_round_up(bytes, WORD), p->output->pitch) - bytes;
    for (int64_t row = 0; extra > 0 && row + 1 < p->output->rows; row++)
        memset((uint8_t *)cvp_row(p->output, row) + bytes, 0, (size_t)extra);
}

void writes_byte_past_end(planted *p) {
    if (!cvp_is_empty(p->output))
        ((uint8_t *)p->output->data)[cvp_span_bytes(p->output)] = 0;
}

void writes_byte_before_start(planted *p) {
    if (!cvp_is_empty(p->output))
        ((uint8_t *)p->output->data)[-1] = 0;
}

void changes_input(planted *p) {
    if (!input_is_empty(p))
        set_value(p->input, p->input->rows - 1, p->input->cols * p->input->channels - 1, 0);
}

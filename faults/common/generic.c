#include "faults/common/generic.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/contracts/validate.h"

#define MOST_BLOCKS INT64_C(65535)
enum { WORD = 4 };

bool input_is_u8(const planted *p) {
    return p->input->type == CVP_U8;
}

bool input_is_u16(const planted *p) {
    return p->input->type == CVP_U16;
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
    return p->state->calls % 2 == 1;
}

bool on_every_256th_call(const planted *p) {
    return p->state->calls % 256 == 255;
}

cvp_mat everything(const cvp_mat *view) {
    return *view;
}

cvp_mat first_column(const cvp_mat *view) {
    return columns_of(view, 0, 1);
}

cvp_mat last_column(const cvp_mat *view) {
    return columns_of(view, view->cols - 1, view->cols);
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

void caches_input_by_address(planted *p) {
    cvp_mat *cache = &p->state->cache;
    const int64_t bytes = cvp_span_bytes(p->input);
    if (cache->data && has_shape_of_first_input(p) && p->input->data == p->state->first_input.data) {
        *p->input = *cache;
    } else if (p->state->calls == 0 && bytes > 0) {
        *cache = *p->input;
        cache->data = malloc((size_t)bytes);
        if (cache->data)
            copy_view(cache, p->input);
    }
}

void keeps_first_scratch_size(planted *p) {
    *p->input = scratch_copy(p, p->input);
    const cvp_mat beyond = rows_of(p->input, p->state->first_input.rows, p->input->rows);
    clear_view(&beyond);
}

cvp_status reports_pending_error(planted *p) {
    const bool is_pending = p->state->has_pending_error;
    p->state->has_pending_error = false;
    return is_pending ? cvp_fail(CVP_BAD_ARGUMENT, "invalid argument") : run_reference(p);
}

cvp_status ignores_call(planted *p) {
    (void)p;
    return cvp_ok();
}

cvp_status ignores_call_with_empty_mask(planted *p) {
    return cvp_is_given(p->mask) && !has_mask(p) ? cvp_ok() : run_reference(p);
}

cvp_status rounds_results_up(planted *p) {
    const cvp_mat dst = *p->output;
    *p->output = cvp_mat_view(NULL, dst.rows, dst.cols, dst.channels, CVP_F32, CVP_HOST);
    p->output->data = scratch(p, cvp_span_bytes(p->output));
    const cvp_status status = run_reference(p);
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < dst.cols * dst.channels; i++)
            set_value(&dst, row, i, half_up(value_at(p->output, row, i)));
    *p->output = dst;
    return status;
}

/* Leaves neither a core file nor a sanitizer's report. */
cvp_status crashes(planted *p) {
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

void shares_output_buffer(planted *p) {
    if (!cvp_is_empty(p->output))
        pass_through_global(p->output->data, (size_t)cvp_row_bytes(p->output));
}

cvp_status leaves_error_pending(planted *p, cvp_status refusal) {
    p->state->has_pending_error = true;
    return refusal;
}

static bool is_sound(const cvp_mat *view) {
    return cvp_check_view("", view, CVP_HOST).code == CVP_OK && !cvp_is_empty(view);
}

cvp_status accepts_overlap(planted *p, cvp_status refusal) {
    if (!is_sound(p->input) || !is_sound(p->output) || !cvp_overlap(p->input, p->output))
        return refusal;
    *p->input = scratch_copy(p, p->input);
    return run_reference(p);
}

cvp_status accepts_short_pitch(planted *p, cvp_status refusal) {
    if (p->input->pitch >= cvp_row_bytes(p->input))
        return refusal;
    takes_input_as_dense(p);
    return run_reference(p);
}

cvp_status accepts_taller_mask(planted *p, cvp_status refusal) {
    if (p->mask->rows <= p->input->rows)
        return refusal;
    p->mask->rows = p->input->rows;
    return run_reference(p);
}

cvp_status writes_before_checking(planted *p, cvp_status refusal) {
    if (is_sound(p->output) && !is_sound(p->input))
        set_value(p->output, 0, 0, 0);
    return refusal;
}

cvp_status crashes_on_null(planted *p, cvp_status refusal) {
    return !p->input->data && !input_is_empty(p) ? crashes(p) : refusal;
}

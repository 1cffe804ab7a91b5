/* Hooks that suit any routine: they act on the input, output and mask that its `subject` names. */
#ifndef FAULTS_COMMON_GENERIC_H
#define FAULTS_COMMON_GENERIC_H

#include "faults/common/fault.h"
#include "faults/common/values.h"

/* For `when`. */
bool input_is_u8(const planted *p);
bool input_is_u16(const planted *p);
bool input_is_s32(const planted *p);
bool input_is_f32(const planted *p);
bool input_is_empty(const planted *p);
bool input_is_misaligned(const planted *p); /* its address is no multiple of 4 */
bool is_in_place(const planted *p);
bool has_mask(const planted *p);
bool on_every_second_call(const planted *p);
bool on_every_256th_call(const planted *p);

/* For `unread` and `unwritten`. */
cvp_mat everything(const cvp_mat *view);
cvp_mat first_column(const cvp_mat *view);
cvp_mat last_column(const cvp_mat *view);
cvp_mat last_odd_row(const cvp_mat *view);        /* of an odd number above 1 */
cvp_mat vector_tail(const cvp_mat *view);         /* the one pixel after a multiple of 16 */
cvp_mat rows_past_grid(const cvp_mat *view);      /* 65,535 blocks of one row */
cvp_mat rows_past_tall_grid(const cvp_mat *view); /* 65,535 blocks of 16 rows */
cvp_mat columns_past_grid(const cvp_mat *view);   /* 65,535 blocks of 256 columns */

/* For `before`. */
void rounds_pitch_down(planted *p); /* the input's, to whole words */
void takes_input_as_dense(planted *p);
void drops_all_zero_mask(planted *p);
void caches_input_by_address(planted *p);
void keeps_first_scratch_size(planted *p); /* input rows beyond those of the first call read as 0 */

/* For `instead`. */
cvp_status reports_pending_error(planted *p);
cvp_status ignores_call(planted *p);
cvp_status ignores_call_with_empty_mask(planted *p);
cvp_status rounds_results_up(planted *p); /* their ties; for a routine that can also give f32 */
cvp_status crashes(planted *p);
cvp_status never_returns(planted *p);

/* For `after`. */
void writes_whole_words(planted *p); /* zeros up to the end of each output row's last word */
void writes_byte_past_end(planted *p);
void writes_byte_before_start(planted *p);
void changes_input(planted *p);
void shares_output_buffer(planted *p); /* the start of the output travels through a global */

/* For `refused`. */
cvp_status leaves_error_pending(planted *p, cvp_status refusal);
cvp_status accepts_overlap(planted *p, cvp_status refusal);
cvp_status accepts_short_pitch(planted *p, cvp_status refusal);
cvp_status accepts_taller_mask(planted *p, cvp_status refusal);
cvp_status writes_before_checking(planted *p, cvp_status refusal);
cvp_status crashes_on_null(planted *p, cvp_status refusal);

#endif

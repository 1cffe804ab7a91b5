/* Brings a job's rows into the form that its kernels read: an image table, and packed rows where they are needed. */
#ifndef GPU_MATCH_INPUTS_H
#define GPU_MATCH_INPUTS_H

#include "gpu/match/describe.h"
#include "gpu/match/launch.h"
#include "gpu/runtime/arena.h"

/* Takes room for the job's image table alone, and leaves both sides in place. */
cvp_packing cvp_lay_out_images(const cvp_match_call *call, cvp_match_job *job, cvp_arena *scratch);

/* Takes room for that table, and for each side that cannot be read in place. Train rows of several images
 * never can, nor can elements that the metric reads in another form. With `whole_vectors`, nor can rows whose address,
 * pitch or size is no multiple of 16. */
cvp_packing cvp_lay_out_inputs(const cvp_match_call *call, cvp_match_job *job, bool whole_vectors, cvp_arena *scratch);

/* Fills the table and packs. The job then reads the packed rows. */
void cvp_enqueue_inputs(cudaStream_t stream, const cvp_match_call *call, cvp_match_job *job, cvp_packing packing);

#endif

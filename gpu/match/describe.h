/* Turns a validated matcher call into what the kernels read. */
#ifndef GPU_MATCH_DESCRIBE_H
#define GPU_MATCH_DESCRIBE_H

#include "core/contracts/match.h"
#include "gpu/match/job.h"

/* The job reads the caller's query and first image in place, and has no image table yet. */
cvp_match_job cvp_match_job_of(const cvp_match_call *call);

cvp_train_image cvp_describe_image(const cvp_match_call *call, int64_t image, int64_t first_position);

/* The bits of a 32-bit word to flip so that the call's metric can read its elements as unsigned. */
uint32_t cvp_sign_bits(const cvp_match_call *call);

#endif

/* SURF's detector, as the whole pipeline and the stage routines enqueue it. */
#ifndef GPU_SURF_DETECT_H
#define GPU_SURF_DETECT_H

#include "cvparity/surf_stages.h"
#include "gpu/reduce/integral.h"
#include "gpu/runtime/chain.h"
#include "gpu/runtime/context.h"
#include "gpu/surf/variants.h"

/* A whole keypoint or candidate, packed so that its list ascends by these 128 bits. */
typedef struct __attribute__((aligned(16))) cvp_sort_key {
    uint64_t high, low;
} cvp_sort_key;

/* Kernels append keys in any order, and the sort writes them out as `list` and `count`. */
typedef struct cvp_sort_job {
    int64_t most; /* keys that can ever be appended */
    uint32_t *appended;
    cvp_sort_key *keys, *spare;
    cvp_mat list; /* keypoints if f32, else candidates */
    cvp_mat count;
} cvp_sort_job;

/* Each kernel uses the views that its routine has. */
typedef struct cvp_detect_job {
    cvp_surf_settings settings;
    int32_t rows, cols; /* of the image */
    int32_t tile_rows, threads;
    cvp_mat integral;
    cvp_mat mask, mask_counts; /* the second is the integral that counts the first */
    cvp_mat responses, traces;
    cvp_mat candidates, candidate_count;
    cvp_sort_job sort;
} cvp_detect_job;

typedef void cvp_detect_launcher(cvp_chain chain, const cvp_detect_job *job);

/* A search is a kernel that appends keys, with all that comes before and after it. */
typedef struct cvp_search {
    cvp_detect_job job;
    cvp_detect_launcher *launch;
    cvp_integral_job mask_counts;
} cvp_search;

/* Needs the job's settings, size, mask and candidates. */
CVP_INTERNAL void cvp_lay_out_search(cvp_search *search, cvp_arena *scratch);
CVP_INTERNAL void cvp_enqueue_search(const cvp_gpu_context *context, cvp_chain chain, const cvp_search *search);

/* Integral to keypoints in one kernel. The integral's rows must follow each other without padding. */
CVP_INTERNAL void cvp_launch_detector(cvp_chain chain, const cvp_detect_job *job);

CVP_INTERNAL void cvp_launch_hessian(cudaStream_t stream, const cvp_detect_job *job);
CVP_INTERNAL void cvp_launch_maxima(cvp_chain chain, const cvp_detect_job *job);
CVP_INTERNAL void cvp_launch_refine(cvp_chain chain, const cvp_detect_job *job);
CVP_INTERNAL void cvp_launch_clear_keys(cvp_chain chain, const cvp_sort_job *job);
CVP_INTERNAL void cvp_launch_sort(cvp_chain chain, const cvp_sort_job *job, int32_t multiprocessors);
CVP_INTERNAL void cvp_launch_ratio_test(cudaStream_t stream, const cvp_surf_match_args *call);

#endif

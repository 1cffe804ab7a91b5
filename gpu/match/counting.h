/* What the counts of the matchers' operations share. Every number in them is a size in a kernel; what an operation
 * costs is in the card's dispatch table. */
#ifndef GPU_MATCH_COUNTING_H
#define GPU_MATCH_COUNTING_H

#include <math.h>

#include "gpu/match/variants.h"

static const double WARP_LANES = 32, SCHEDULERS = 4;

/* The problem in the terms that the counts use. */
typedef struct job_size {
    cvp_match_problem problem;
    double queries, rows, bytes, keep, multiprocessors;
    double sorted, matched; /* `keep` for the nearest, or for a radius, which turns most rows away; else 0 */
    bool has_wide_scores;   /* 64 bits */
} job_size;

/* A kernel, whose operations are counted for one warp. */
typedef struct kernel {
    cvp_terms *terms;
    cvp_pass pass;
    double waves; /* rounds of warps that follow each other */
    double load;  /* warps per scheduler, on the busiest multiprocessor */
} kernel;

/* How a sliced kernel's work falls on the device. */
typedef struct division {
    kernel k;
    double tiles, rows; /* in a slice */
    double blocks;      /* on the busiest multiprocessor */
} division;

static inline void count_apart(kernel k, cvp_operation operation, double in_chain, double issued) {
    if (in_chain > 0 || issued > 0)
        k.terms->items[k.terms->count++] = (cvp_term){k.pass, operation, {in_chain, issued}};
}

static inline void count(kernel k, cvp_operation operation, double times) {
    count_apart(k, operation, times * k.waves, times * k.load);
}

/* What no other work hides. */
static inline void count_serial(cvp_terms *terms, cvp_operation operation, double times) {
    count((kernel){terms, CVP_PASS_LAUNCH, 1, 0}, operation, times);
}

static inline double pieces(double whole, double piece) {
    return ceil(whole / piece);
}

static inline double power_of_two_above(double number) {
    return exp2(ceil(log2(number)));
}

/* Of random candidates that come in batches, how often a place in a full list changes hands. */
static inline double replacements(double candidates, double batch) {
    return log(fmax(candidates / batch, 1));
}

/* Those past a warp's width, which are written even if no row fills them. */
static inline void further_slots(kernel k, job_size job, double lists) {
    count(k, CVP_OP_further_slots, lists * (pieces((double)job.problem.slots, WARP_LANES) - 1));
}

CVP_INTERNAL void cvp_count_packing(job_size job, bool needs_whole_vectors, cvp_terms *terms);

/* The second pass: a warp per query ranks the lists of so many slices, or with 0 the scores of all rows. */
CVP_INTERNAL void cvp_count_selection(job_size job, double slices, cvp_terms *terms);

CVP_INTERNAL division cvp_divide_slices(job_size job, cvp_tensor_grid grid, double slices, double warp_queries,
                                        cvp_terms *terms);

/* For the families tensor and thin. */
CVP_INTERNAL void cvp_count_products(const cvp_match_shape *shape, job_size job, cvp_terms *terms);

#endif

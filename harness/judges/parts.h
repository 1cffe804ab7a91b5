/* Judging rows on all threads, with the same finding as on one. */
#ifndef HARNESS_JUDGES_PARTS_H
#define HARNESS_JUDGES_PARTS_H

#include "core/base/pieces.h"
#include "harness/base/finding.h"

/* Judges rows `begin` to `end` - 1 in order, and may stop at the first fault. */
typedef void (*part_judge)(const void *context, int64_t begin, int64_t end, finding *f);

/* Reports the first fault in row order. `steps`, the rough cost of all rows, keeps small jobs on one thread. */
void judge_in_parts(part_judge judge, const void *context, int64_t rows, double steps, finding *f);

/* The same over the pieces of a matrix. */
void judge_pieces(part_judge judge, const void *context, const cvp_mat *mat, finding *f);

#endif

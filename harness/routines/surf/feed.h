/* The inputs of SURF's stages, made by running the reference on the stages before. */
#ifndef HARNESS_ROUTINES_SURF_FEED_H
#define HARNESS_ROUTINES_SURF_FEED_H

#include "harness/engine/cases/suite.h"

/* How a stage's input list is altered. fewer: its count is halved, so entries follow that must not be read. more: half
 * of the entries are cut off, and the count stays. stray: some candidates lie where none can. */
typedef enum feed_kind { FEED_ALL, FEED_FEWER, FEED_MORE, FEED_STRAY } feed_kind;
extern const char *const feed_names[];

cvp_mat stack_shape(const test_case *c, int64_t image_rows, int64_t image_cols);

/* The `generate` of all five stages. */
cvp_status feed_stage(problem *p);

#endif

/* The layers of a pyramid. docs/routines/geometry.md derives the bounds. */
#ifndef HARNESS_JUDGES_PYRAMID_H
#define HARNESS_JUDGES_PYRAMID_H

#include "cvparity/mat.h"
#include "harness/judges/finding.h"
#include "harness/judges/profile.h"

/* `got` holds the means of 2 x 2 pixels of `source`. */
void judge_halved(const char *name, const cvp_mat *got, const cvp_mat *source, profile rules, finding *f);

/* `got` is `source` resized bilinearly, with the corner pixels aligned. */
void judge_shrunk(const cvp_mat *got, const cvp_mat *source, finding *f);

#endif

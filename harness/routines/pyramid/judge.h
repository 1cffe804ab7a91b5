/* The layers of a pyramid. docs/routines/geometry.md derives the bounds. */
#ifndef HARNESS_ROUTINES_PYRAMID_JUDGE_H
#define HARNESS_ROUTINES_PYRAMID_JUDGE_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `got` holds the means of 2 x 2 pixels of `source`. */
void judge_halved(const char *name, const cvp_mat *got, const cvp_mat *source, profile rules, finding *f);

/* `got` is `source` resized bilinearly, with the corner pixels aligned. */
void judge_shrunk(const cvp_mat *got, const cvp_mat *source, finding *f);

#endif

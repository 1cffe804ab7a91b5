/* .fvecs, .bvecs and .ivecs: each row is its length, as a little-endian s32, and then its values. */
#ifndef HARNESS_FORMATS_VECS_H
#define HARNESS_FORMATS_VECS_H

#include <stdio.h>

#include "core/base/view.h"

/* From a regular file, a contiguous host matrix. Messages do not name the file. Free the data whatever this returns. */
cvp_status vecs_read_stream(FILE *file, cvp_type type, cvp_mat *mat);

#endif

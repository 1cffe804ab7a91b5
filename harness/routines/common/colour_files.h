/* For `cvparity run`: routines that read pictures in colour, and write one. */
#ifndef HARNESS_ROUTINES_COMMON_COLOUR_FILES_H
#define HARNESS_ROUTINES_COMMON_COLOUR_FILES_H

#include "harness/engine/cases/suite.h"

/* Writes dst.npy, and dst.png if a PNG can hold it. */
cvp_status save_with_picture(const problem *p, const cvp_mat *got, bool is_blue_first, output_files *out);

/* The `picture_colours` and `save` of a routine that treats all channels alike. */
picture_colours own_colours(const test_case *c);
cvp_status save_in_own_colours(const problem *p, const cvp_mat *got, output_files *out);

#endif

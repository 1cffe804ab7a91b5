/* What `cvparity run` reads and writes for SURF. */
#ifndef HARNESS_ROUTINES_SURF_FILES_H
#define HARNESS_ROUTINES_SURF_FILES_H

#include "cvparity/surf.h"
#include "harness/formats/array.h"
#include "harness/formats/matrix_keys.h"
#include "harness/formats/outputs.h"

/* Pictures for images and masks, CSV or .npy for keypoints, and .npy for the rest. */
cvp_status load_surf_file(const char *name, const char *path, const matrix_keys *keys, array *a);

/* The used rows, as PREFIXkeypoints.csv, PREFIXdescriptors.npy if there are any, and PREFIXkeypoints.png. */
cvp_status save_features(output_files *out, const char *prefix, const cvp_mat *image, const cvp_surf_features *found);

/* Both images' features, matches.csv and matches.png. */
cvp_status save_matches(output_files *out, const cvp_surf_match_args *job);

#endif

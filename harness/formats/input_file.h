/* A matrix in any format that users have: .npy, vecs, CSV or a picture. See docs/your-files.md. */
#ifndef HARNESS_FORMATS_INPUT_FILE_H
#define HARNESS_FORMATS_INPUT_FILE_H

#include "harness/formats/matrix_keys.h"
#include "harness/formats/picture.h"

/* All zero gives 8-bit grey pictures, and CSV that needs no key. */
typedef struct reading {
    picture_use picture;
    matrix_keys keys;
    picture_colours colours;
} reading;

/* `path` may start with fvecs:, bvecs: or ivecs:. After a failure there is nothing to free. */
cvp_status input_file_read(const char *path, const reading *how, array *a);

#endif

/* A matrix in any format that users have: .npy, vecs, CSV or a picture. See docs/your-files.md. */
#ifndef HARNESS_FORMATS_INPUT_FILE_H
#define HARNESS_FORMATS_INPUT_FILE_H

#include "harness/formats/array.h"

/* `path` may start with fvecs:, bvecs: or ivecs:. After a failure there is nothing to free. */
cvp_status input_file_read(const char *path, bool is_mask, array *a);

#endif

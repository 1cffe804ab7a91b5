/* NumPy arrays: rows x columns, or rows x columns x channels. A one-dimensional array is one row. */
#ifndef HARNESS_FORMATS_NPY_H
#define HARNESS_FORMATS_NPY_H

#include <stdio.h>

#include "harness/formats/array.h"

/* Gives a contiguous host matrix; free its data. Refuses uint64, which no matrix holds. */
cvp_status npy_read(const char *path, cvp_mat *mat);

/* Its messages do not name the file. Free the data whatever this returns. */
cvp_status npy_read_stream(FILE *file, array *a);

cvp_status npy_write(const char *path, const cvp_mat *mat);

#endif

/* The shipped matrices that suites read. */
#ifndef HARNESS_ROUTINES_COMMON_FILES_H
#define HARNESS_ROUTINES_COMMON_FILES_H

#include "core/base/view.h"

typedef cvp_status (*matrix_reader)(const char *path, cvp_mat *mat);

/* Reads the file in datasets/ that the format names; free its data. After a failure the matrix is all zero. */
cvp_status read_dataset(matrix_reader reader, cvp_mat *mat, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, but read once a process, from any thread. The data are shared: never write to them or free them. */
cvp_status share_dataset(matrix_reader reader, cvp_mat *mat, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif

/* A matrix as CSV: a row of numbers for each descriptor. */
#ifndef HARNESS_FORMATS_MATRIX_CSV_H
#define HARNESS_FORMATS_MATRIX_CSV_H

#include <stdio.h>

#include "core/base/view.h"

/* Gives a contiguous host matrix of f64; free its data. The message of a failure names the file as `path`. */
cvp_status matrix_csv_read_stream(FILE *file, const char *path, cvp_mat *mat);

#endif

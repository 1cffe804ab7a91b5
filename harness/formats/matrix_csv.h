/* A matrix as CSV: a row of numbers for each descriptor. */
#ifndef HARNESS_FORMATS_MATRIX_CSV_H
#define HARNESS_FORMATS_MATRIX_CSV_H

#include <stdio.h>

#include "harness/formats/array.h"
#include "harness/formats/matrix_keys.h"

/* Gives f64 values; free their data. The message of a failure names the file as `path`. */
cvp_status matrix_csv_read_stream(FILE *file, const char *path, const matrix_keys *keys, array *a);

#endif

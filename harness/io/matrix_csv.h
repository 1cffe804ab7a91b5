/* A matrix as CSV: a row of numbers for each descriptor. */
#ifndef HARNESS_IO_MATRIX_CSV_H
#define HARNESS_IO_MATRIX_CSV_H

#include "core/view.h"

/* Gives a contiguous host matrix of f64; free its data. The message of a failure names the file. */
cvp_status matrix_csv_read(const char *path, cvp_mat *mat);

#endif

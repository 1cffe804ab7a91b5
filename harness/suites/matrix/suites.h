/* Transfers, fills, copies and conversions. Their parameters are described in docs/routines/matrices.md. */
#ifndef HARNESS_SUITES_MATRIX_SUITES_H
#define HARNESS_SUITES_MATRIX_SUITES_H

#include "harness/engine/suite.h"

extern const suite upload_suite, download_suite, set_to_suite, copy_to_suite, convert_to_suite, convert_fp16_suite;

#endif

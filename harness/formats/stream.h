/* What the readers of the user's files ask of a stream, which may be a pipe. */
#ifndef HARNESS_FORMATS_STREAM_H
#define HARNESS_FORMATS_STREAM_H

#include <stdio.h>

#include "core/base/base.h"

/* For reading. A failure is the user's, so CVP_BAD_ARGUMENT. */
cvp_status stream_open(const char *path, FILE **file);

/* -1 unless it is a regular file. */
int64_t stream_bytes_left(FILE *file);

/* Whether it is known to end before that many more bytes. */
bool stream_lacks(FILE *file, double bytes);

/* Reads the rest into a regular file without a name. Close `*copy` if it is not NULL, whatever this returns. */
cvp_status stream_copy(FILE *file, FILE **copy);

/* Gives a reader's failure the file's name, and the system's own cause if the stream has failed. */
cvp_status name_read_failure(cvp_status status, FILE *file, const char *path);

#endif

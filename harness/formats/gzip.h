/* Text files that gzip has compressed. */
#ifndef HARNESS_FORMATS_GZIP_H
#define HARNESS_FORMATS_GZIP_H

#include "core/base/base.h"

#define GZIP_ENDING ".gz"

/* As cvp_text_read. The limit is on the unpacked text. */
cvp_status gzip_text_read(const char *path, int32_t most_mib, char **text);

#endif

/* What the compiler reads besides the user's own files. All of it is part of the program, so nothing is looked for. */
#ifndef HARNESS_ENGINE_COMPILED_UNIT_H
#define HARNESS_ENGINE_COMPILED_UNIT_H

#include "harness/base/tunables.h"

typedef struct kernel_source {
    const char *path; /* as the user gave it */
    char *text;
    bool is_cuda;
    const tunables *tuned;
} kernel_source;

/* Writes the public headers into FOLDER/cvparity. */
cvp_status write_headers(const char *folder);

/* Writes the source for one combination of the tunables, between the declarations and the glue that make it loadable.
 * The compiler's messages name the user's file and lines. */
cvp_status write_unit(const kernel_source *source, int32_t combination, const char *path);

#endif

/* The files that one call of a routine writes. They wait in a folder within the user's until all are complete. */
#ifndef HARNESS_FORMATS_OUTPUTS_H
#define HARNESS_FORMATS_OUTPUTS_H

#include "core/base/view.h"
#include "harness/base/text.h"

typedef struct output_file {
    char *staged_path;
    const char *name; /* within that path */
    short_text shape; /* printed after it */
} output_file;

typedef struct output_files {
    const char *folder;
    char *staging;
    output_file *files;
    int32_t count;
} output_files;

/* The folder exists. Close the outputs whatever this returns, which discards all that is still waiting. */
cvp_status outputs_open(output_files *out, const char *folder);
void outputs_close(output_files *out);

/* Where to write the file of that name. */
const char *outputs_add(output_files *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the file that was added last, and notes its shape. */
cvp_status outputs_write_npy(output_files *out, const char *path, const cvp_mat *mat);

#endif

/* The files that one call of a routine leaves in a folder. They appear once all are complete, and replace nothing:
 * what an earlier call wrote is set aside, and any other file in the way is refused. */
#ifndef HARNESS_FORMATS_OUTPUTS_H
#define HARNESS_FORMATS_OUTPUTS_H

#include <sys/stat.h>

#include "core/base/view.h"
#include "harness/base/text.h"

typedef struct output_file {
    char *staged_path;
    const char *name; /* within that path */
    short_text shape; /* printed after it */
} output_file;

typedef struct output_files {
    const char *folder, *routine;
    char *staging;
    output_file *files;
    struct stat *inputs;
    int32_t count, input_count;
} output_files;

/* The folder exists. Close the outputs whatever this returns, which discards all that was not published. */
cvp_status outputs_open(output_files *out, const char *folder, const char *routine);
void outputs_close(output_files *out);

/* Names an input of the call, which stays where it is, under any of its names. */
void outputs_spare(output_files *out, const char *path);

/* Where to write the file of that name. */
const char *outputs_add(output_files *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the file that was added last, and notes its shape. */
cvp_status outputs_write_npy(output_files *out, const char *path, const cvp_mat *mat);

/* Prints each path, and where earlier results went. */
cvp_status outputs_publish(const output_files *out);

#endif

#include "harness/routines/common/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/paths.h"

cvp_status read_dataset(matrix_reader reader, cvp_mat *mat, const char *format, ...) {
    char name[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    char *path = dataset_path(name);
    const cvp_status status = reader(path, mat);
    free(path);
    if (status.code != CVP_OK)
        *mat = (cvp_mat){0};
    return status;
}

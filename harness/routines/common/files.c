#include "harness/routines/common/files.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"

typedef struct shared_file {
    matrix_reader reader;
    char *path;
    cvp_mat mat;
} shared_file;

static pthread_mutex_t shared_lock = PTHREAD_MUTEX_INITIALIZER;
static shared_file *shared_files;
static int64_t shared_count;

__attribute__((format(printf, 1, 0))) static char *path_of(const char *format, va_list arguments) {
    char name[256];
    vsnprintf(name, sizeof name, format, arguments);
    return dataset_path(name);
}

cvp_status read_dataset(matrix_reader reader, cvp_mat *mat, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *path = path_of(format, arguments);
    va_end(arguments);
    const cvp_status status = reader(path, mat);
    free(path);
    if (status.code != CVP_OK)
        *mat = (cvp_mat){0};
    return status;
}

static cvp_status find_or_read(matrix_reader reader, const char *path, cvp_mat *mat) {
    for (int64_t i = 0; i < shared_count; i++) {
        if (shared_files[i].reader == reader && strcmp(shared_files[i].path, path) == 0) {
            *mat = shared_files[i].mat;
            return cvp_ok();
        }
    }
    CVP_TRY(reader(path, mat));
    shared_files = grow(shared_files, shared_count, sizeof *shared_files);
    shared_files[shared_count++] = (shared_file){reader, format_text("%s", path), *mat};
    return cvp_ok();
}

cvp_status share_dataset(matrix_reader reader, cvp_mat *mat, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *path = path_of(format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&shared_lock);
    const cvp_status status = find_or_read(reader, path, mat);
    pthread_mutex_unlock(&shared_lock);
    free(path);
    if (status.code != CVP_OK)
        *mat = (cvp_mat){0};
    return status;
}

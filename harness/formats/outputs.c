#include "harness/formats/outputs.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/formats/npy.h"

cvp_status outputs_open(output_files *out, const char *folder) {
    *out = (output_files){.folder = folder, .staging = format_text("%s/.partial-XXXXXX", folder)};
    if (mkdtemp(out->staging))
        return cvp_ok();
    const cvp_status status = io_failure("write in", folder);
    free(out->staging);
    out->staging = NULL;
    return status;
}

void outputs_close(output_files *out) {
    if (out->staging)
        remove_tree(out->staging);
    for (int32_t i = 0; i < out->count; i++)
        free(out->files[i].staged_path);
    free(out->staging);
    free(out->files);
}

const char *outputs_add(output_files *out, const char *format, ...) {
    short_text name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    char *path = format_text("%s/%s", out->staging, name.text);
    out->files = grow(out->files, out->count, sizeof(output_file));
    out->files[out->count++] = (output_file){.staged_path = path, .name = strrchr(path, '/') + 1};
    return path;
}

cvp_status outputs_write_npy(output_files *out, const char *path, const cvp_mat *mat) {
    short_text *shape = &out->files[out->count - 1].shape;
    append_text(shape->text, sizeof shape->text, ": %" PRId64 " x %" PRId64, mat->rows, mat->cols);
    if (mat->channels > 1)
        append_text(shape->text, sizeof shape->text, " x %d", mat->channels);
    append_text(shape->text, sizeof shape->text, " %s", cvp_type_name(mat->type));
    return npy_write(path, mat);
}

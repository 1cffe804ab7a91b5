#include "harness/engine/compiled/unit.h"

#include <stdlib.h>

#include "core/routines.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/quote.h"

static const struct {
    const char *name;
    const unsigned char *text;
} headers[] = {
#include "public_headers.inc"
};

static const unsigned char cuda_glue[] = {
#include "glue.cu.inc"
    0};

#define NAME(routine, variants) #routine,
static const char *const routines[] = {CVP_ROUTINES(NAME)};

cvp_status write_headers(const char *folder) {
    char *inner = format_text("%s/cvparity", folder);
    cvp_status status = make_folder(inner);
    for (int32_t i = 0; i < CVP_COUNT(headers) && status.code == CVP_OK; i++) {
        char *path = format_text("%s/%s", inner, headers[i].name);
        status = write_text_file(path, (const char *)headers[i].text);
        free(path);
    }
    free(inner);
    return status;
}

static void put_declarations(FILE *out, bool is_cuda) {
    fputs("#line 1 \"<cvparity>\"\n#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n#include <cvparity/kernel.h>\n",
          out);
    for (const char *const *name = routines; name < routines + CVP_COUNT(routines); name++) {
        fprintf(out, "CVP_API cvp_status cvp_kernel_%s(const cvp_call *, const cvp_%s_args *);\n", *name, *name);
        fprintf(out, "CVP_API int64_t cvp_scratch_%s(const cvp_%s_args *);\n", *name, *name);
    }
    fputs(is_cuda ? (const char *)cuda_glue : "", out);
}

/* nvcc copies the name into PTX as it is, and PTX has no escapes. */
static void put_origin(FILE *out, const kernel_source *source) {
    char *name = format_text("%s", source->path);
    for (char *c = name; source->is_cuda && *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            *c = '_';
    fputs("#line 1 ", out);
    put_c_string(out, name);
    fputc('\n', out);
    free(name);
}

/* The tunables come after CUDA's headers, in which a name such as T or N has a meaning. */
cvp_status write_unit(const kernel_source *source, int32_t combination, const char *path) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    put_declarations(file.stream, source->is_cuda);
    for (int32_t i = 0; i < source->tuned->count; i++)
        fprintf(file.stream, "#define %s %s\n", source->tuned->items[i].name,
                tunables_value(source->tuned, combination, i));
    put_origin(file.stream, source);
    fprintf(file.stream, "%s\n\n#ifdef CVP_SYNCHRONISES\nCVP_API void cvp_glue_synchronises(void) {}\n#endif\n",
            source->text);
    return new_file_commit(&file);
}

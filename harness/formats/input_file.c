#include "harness/formats/input_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text/text_file.h"
#include "harness/formats/matrix_csv.h"
#include "harness/formats/npy.h"
#include "harness/formats/stream.h"
#include "harness/formats/vecs.h"

enum { HEAD_BYTES = 8 };

typedef struct head {
    char bytes[HEAD_BYTES + 1];
    size_t count;
} head;

/* The vecs formats have no signature. Gives CVP_TYPE_UNSET for other names, and takes a prefix off the path. */
static cvp_type vecs_type_of(const char **path) {
    static const char *const names[] = {[CVP_U8] = "bvecs", [CVP_S32] = "ivecs", [CVP_F32] = "fvecs"};
    const char *dot = strrchr(*path, '.');
    cvp_type by_ending = CVP_TYPE_UNSET;
    for (cvp_type type = CVP_U8; type <= CVP_F32; type++) {
        const char *name = names[type];
        if (name && strncmp(*path, name, strlen(name)) == 0 && (*path)[strlen(name)] == ':') {
            *path += strlen(name) + 1;
            return type;
        }
        if (name && dot && strcasecmp(dot + 1, name) == 0)
            by_ending = type;
    }
    return by_ending;
}

/* Leaves the bytes unread. C promises to take back one byte, and glibc and musl take these eight. */
static cvp_status peek(FILE *file, head *h) {
    h->count = fread(h->bytes, 1, HEAD_BYTES, file);
    for (size_t i = h->count; i-- > 0;)
        if (ungetc((uint8_t)h->bytes[i], file) == EOF)
            return cvp_fail(CVP_IO_ERROR, "its first bytes cannot be read twice");
    return h->count > 0 ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "it is empty");
}

static bool starts(const head *h, const char *signature) {
    return strncmp(h->bytes, signature, strlen(signature)) == 0;
}

static bool is_picture(const head *h) {
    const bool is_netpbm =
        h->bytes[0] == 'P' && isdigit((uint8_t)h->bytes[1]) && (isspace((uint8_t)h->bytes[2]) || h->bytes[2] == '#');
    return is_netpbm || starts(h, "\x89PNG") || starts(h, "\xFF\xD8");
}

static bool is_text(const head *h) {
    return cvp_has_utf16_mark(h->bytes) || !memchr(h->bytes, '\0', h->count);
}

static cvp_status refuse_other_formats(const head *h) {
    static const struct {
        const char *signature, *cause;
    } others[] = {
        {"PK\3\4", "it is a zip archive, as .npz and .xlsx files are; unzip an .npz and give one of its .npy files, "
                   "or save a sheet as CSV"},
        {"\x1F\x8B", "it is compressed with gzip; unpack it"},
        {"\x89HDF", "it is an HDF5 file; write the array that you need with numpy.save()"},
    };
    for (int32_t i = 0; i < CVP_COUNT(others); i++)
        if (starts(h, others[i].signature))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s", others[i].cause);
    if (starts(h, "\x80") && h->bytes[1] >= 2 && h->bytes[1] <= 5) /* its protocol */
        return cvp_fail(CVP_BAD_ARGUMENT, "it is a Python pickle, which is never loaded; use numpy.save()");
    if (is_text(h))
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "it is not .npy, CSV, PNG, JPEG or PGM; a vecs file needs the ending .fvecs, "
                    ".bvecs or .ivecs, or a prefix as in fvecs:/dev/stdin; UTF-16 needs a byte-order mark");
}

/* These formats do not state their size, so a pipe is read to its end first. */
static cvp_status read_vecs_or_csv(FILE *file, const char *path, cvp_type vecs_type, const reading *how, array *a) {
    FILE *copy = NULL;
    cvp_status status = stream_bytes_left(file) < 0 ? stream_copy(file, &copy) : cvp_ok();
    if (status.code == CVP_OK && vecs_type != CVP_TYPE_UNSET)
        status = vecs_read_stream(copy ? copy : file, vecs_type, &a->mat);
    status = name_read_failure(status, file, path);
    if (status.code == CVP_OK && vecs_type == CVP_TYPE_UNSET)
        status = matrix_csv_read_stream(copy ? copy : file, path, &how->keys, a);
    if (copy)
        fclose(copy);
    return status;
}

static cvp_status read_by_contents(FILE *file, const char *path, const reading *how, array *a) {
    head h = {0};
    CVP_TRY(name_read_failure(peek(file, &h), file, path));
    if (starts(&h, "\x93NUMPY"))
        return name_read_failure(npy_read_stream(file, a), file, path);
    if (is_picture(&h))
        return name_read_failure(picture_read_stream(file, how->picture, how->colours, a), file, path);
    CVP_TRY(name_read_failure(refuse_other_formats(&h), file, path));
    return read_vecs_or_csv(file, path, CVP_TYPE_UNSET, how, a);
}

cvp_status input_file_read(const char *path, const reading *how, array *a) {
    *a = (array){0};
    const cvp_type vecs_type = vecs_type_of(&path);
    FILE *file = NULL;
    CVP_TRY(stream_open(path, &file));
    const cvp_status status = vecs_type != CVP_TYPE_UNSET ? read_vecs_or_csv(file, path, vecs_type, how, a)
                                                          : read_by_contents(file, path, how, a);
    fclose(file);
    if (status.code != CVP_OK) {
        free(a->mat.data);
        *a = (array){0};
    }
    return status;
}

#include "harness/io/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/engine/memory.h"
#include "harness/engine/param.h"
#include "harness/io/paths.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are read and written as they lie in memory");

static const char magic[] = "\x93NUMPY";
static const char *const type_codes[] = {
    [CVP_U8] = "u1",  [CVP_S8] = "i1",  [CVP_U16] = "u2", [CVP_S16] = "i2", [CVP_S32] = "i4",
    [CVP_F32] = "f4", [CVP_F64] = "f8", [CVP_F16] = "f2", [CVP_S64] = "i8", [CVP_U32] = "u4"};
enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 16384, WRITTEN_HEADER_BYTES = 128 };

typedef struct array_header {
    cvp_mat shape;
    bool big_endian, column_major;
} array_header;

/* What follows `'key':` in the header's dictionary, or "" if the key is absent. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static cvp_status parse_type(const char *code, array_header *header) {
    const size_t length = strcspn(code, "'\"");
    if (length == 3 && strchr("<>|=", code[0])) {
        header->big_endian = code[0] == '>';
        for (cvp_type type = CVP_U8; type <= CVP_U32; type++)
            if (strncmp(code + 1, type_codes[type], 2) == 0)
                header->shape.type = type;
        if (strncmp(code + 1, "b1", 2) == 0) /* masks are often boolean */
            header->shape.type = CVP_U8;
    }
    if (header->shape.type != CVP_TYPE_UNSET)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "its type '%.*s' is not bool, uint8, int8, uint16, int16, int32, int64 or a float; "
                    "convert it with astype()",
                    (int32_t)cvp_min((int64_t)length, 16), code);
}

static cvp_status parse_shape(const char *text, cvp_mat *shape) {
    int64_t sides[3] = {1, 1, 1};
    int32_t count = 0;
    if (*text++ != '(')
        return cvp_fail(CVP_BAD_ARGUMENT, "its header has no shape");
    for (char *end = NULL; isdigit((uint8_t)*text) && count < 3; text = end + strspn(end, "L, "))
        sides[count++] = strtoll(text, &end, 10);
    if (*text != ')' || count == 0 || sides[2] < 1 || sides[2] > 4)
        return cvp_fail(CVP_BAD_ARGUMENT, "its shape is not (columns), (rows, columns) or (rows, columns, 1 to 4)");
    *shape = cvp_mat_view(NULL, count == 1 ? 1 : sides[0], sides[count > 1], (int32_t)sides[2], shape->type, CVP_HOST);
    return cvp_ok();
}

static cvp_status read_header(FILE *file, array_header *header) {
    uint8_t start[MAGIC_BYTES + 2];
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, magic, MAGIC_BYTES) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "it is not a NumPy .npy file");
    const uint8_t version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return cvp_fail(CVP_BAD_ARGUMENT, "its format version is %d, not 1 to 3", version);

    uint32_t length = 0;
    char dictionary[MAX_HEADER_BYTES + 1] = "";
    if (fread(&length, version == 1 ? 2 : 4, 1, file) != 1 || length > MAX_HEADER_BYTES ||
        fread(dictionary, 1, length, file) != length)
        return cvp_fail(CVP_BAD_ARGUMENT, "its header is cut short or too long");
    header->column_major = strncmp(value_of(dictionary, "fortran_order"), "True", 4) == 0;
    CVP_TRY(parse_type(value_of(dictionary, "descr"), header));
    return parse_shape(value_of(dictionary, "shape"), &header->shape);
}

/* Copies values as the file stores them into row-major order and this machine's byte order. */
static void rearrange(const array_header *header, const uint8_t *stored, const cvp_mat *mat) {
    const int64_t size = cvp_type_size(mat->type), count = cvp_span_bytes(mat) / size;
    for (int64_t i = 0; i < count; i++) {
        const int64_t channel = i % mat->channels, col = i / mat->channels % mat->cols;
        const int64_t row = i / mat->channels / mat->cols;
        const int64_t from = header->column_major ? (channel * mat->cols + col) * mat->rows + row : i;
        for (int64_t byte = 0; byte < size; byte++)
            ((uint8_t *)mat->data)[i * size + byte] =
                stored[from * size + (header->big_endian ? size - 1 - byte : byte)];
    }
}

cvp_status npy_read_stream(FILE *file, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    array_header header = {0};
    CVP_TRY(read_header(file, &header));
    const cvp_mat shape = header.shape;
    const double claimed = (double)shape.rows * (double)shape.cols * shape.channels * cvp_type_size(shape.type);
    struct stat found;
    if (fstat(fileno(file), &found) == 0 && S_ISREG(found.st_mode) && claimed > (double)(found.st_size - ftello(file)))
        return cvp_fail(CVP_BAD_ARGUMENT, "its header claims %.0f bytes of data, and it holds %" PRId64, claimed,
                        (int64_t)(found.st_size - ftello(file)));
    if (shape.rows > INT64_C(1) << 48 || shape.cols > INT64_C(1) << 48)
        return cvp_fail(CVP_BAD_ARGUMENT, "its shape is too large");

    CVP_TRY(host_matrix("the array", shape, mat));
    if (fread(mat->data, 1, (size_t)claimed, file) != (size_t)claimed)
        return cvp_fail(CVP_BAD_ARGUMENT, "its data are cut short");
    if (!header.big_endian && !header.column_major)
        return cvp_ok();
    uint8_t *stored = mat->data;
    const cvp_status status = host_matrix("the array", shape, mat);
    if (status.code == CVP_OK)
        rearrange(&header, stored, mat);
    free(stored);
    return status;
}

cvp_status npy_read(const char *path, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s", io_failure("read", path).message);
    const cvp_status status = npy_read_stream(file, mat);
    fclose(file);
    if (status.code == CVP_OK)
        return status;
    free(mat->data);
    *mat = (cvp_mat){0};
    return cvp_fail(status.code, "cannot read '%s': %s", path, status.message);
}

cvp_status npy_write(const char *path, const cvp_mat *mat) {
    char dictionary[WRITTEN_HEADER_BYTES] = "";
    append_text(dictionary, sizeof dictionary,
                "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64,
                cvp_type_size(mat->type) == 1 ? '|' : '<', type_codes[mat->type], mat->rows, mat->cols);
    if (mat->channels > 1)
        append_text(dictionary, sizeof dictionary, ", %d", mat->channels);
    append_text(dictionary, sizeof dictionary, "), }");

    new_file file;
    CVP_TRY(new_file_open(&file, path));
    const int32_t length = WRITTEN_HEADER_BYTES - MAGIC_BYTES - 4;
    fprintf(file.stream, "%s%c%c%c%c%-*s\n", magic, 1, 0, length, 0, length - 1, dictionary);
    for (int64_t row = 0; row < mat->rows && mat->cols > 0; row++)
        fwrite(cvp_row(mat, row), 1, (size_t)cvp_row_bytes(mat), file.stream);
    return new_file_commit(&file);
}

#include "harness/formats/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/text.h"
#include "harness/formats/stream.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are read and written as they lie in memory");

static const char magic[] = "\x93NUMPY";
static const char *const type_codes[] = {
    [CVP_U8] = "u1",  [CVP_S8] = "i1",  [CVP_U16] = "u2", [CVP_S16] = "i2", [CVP_S32] = "i4",
    [CVP_F32] = "f4", [CVP_F64] = "f8", [CVP_F16] = "f2", [CVP_S64] = "i8", [CVP_U32] = "u4"};
enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 65535, WRITTEN_HEADER_BYTES = 128, MOST_DIMENSIONS = 4 };

#define SPACE " \t\r\n"

typedef struct array_header {
    cvp_mat shape;
    array_kind kind;
    bool big_endian, column_major;
} array_header;

/* What follows `'key':` in the header's dictionary, or "" if the key is absent. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\":" SPACE) : "";
}

static cvp_status parse_type(const char *text, array_header *header) {
    const size_t length = strcspn(text, "'\""), order_length = strspn(text, "<>|=") > 0;
    const char *code = text + order_length;
    if (*code == '[')
        return cvp_fail(CVP_BAD_ARGUMENT, "it is a structured array; save one field, as in numpy.save(path, a[name])");
    if (*code == 'O')
        return cvp_fail(CVP_BAD_ARGUMENT, "it holds pickled Python objects, which are never loaded; "
                                          "make them one array of numbers, as numpy.vstack() does");
    header->big_endian = *text == '>';
    if (length == order_length + 2) {
        for (cvp_type type = CVP_U8; type <= CVP_U32; type++)
            if (strncmp(code, type_codes[type], 2) == 0)
                header->shape.type = type;
        if (strncmp(code, "b1", 2) == 0) /* masks are often boolean */
            header->shape.type = CVP_U8;
        if (strncmp(code, "u8", 2) == 0)
            header->shape.type = CVP_S64, header->kind = ARRAY_U64;
    }
    if (header->shape.type != CVP_TYPE_UNSET)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "its type '%.*s' is not bool, an integer or a float of up to 64 bits; convert it with astype()",
                    (int32_t)cvp_min((int64_t)length, 16), text);
}

static cvp_status parse_shape(const char *text, cvp_mat *shape) {
    if (*text != '(')
        return cvp_fail(CVP_BAD_ARGUMENT, "its header has no shape");
    int64_t given[MOST_DIMENSIONS] = {0};
    int32_t count = 0;
    const char *at = text + 1 + strspn(text + 1, SPACE);
    for (char *end = NULL; isdigit((uint8_t)*at) && count < MOST_DIMENSIONS; at = end + strspn(end, "L," SPACE))
        given[count++] = strtoll(at, &end, 10);

    /* Networks give a batch of one: (1, rows, length) or (1, rows, columns, channels). */
    const bool is_batch = given[0] == 1 && (count == 4 || (count == 3 && given[2] > 4));
    const int64_t *sides = given + is_batch;
    count -= is_batch;
    const int64_t channels = count == 3 ? sides[2] : 1;
    if (*at != ')' || count == 0 || count > 3 || channels < 1 || channels > 4)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "its shape %.*s is not (columns,), (rows, columns) or (rows, columns, 1 to 4)",
                        (int32_t)cvp_min((int64_t)strcspn(text, ")") + 1, 60), text);
    const int64_t rows = count == 1 ? sides[0] > 0 : sides[0];
    *shape = cvp_mat_view(NULL, rows, sides[count > 1], (int32_t)channels, shape->type, CVP_HOST);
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
    CVP_TRY(parse_type(value_of(dictionary, "descr"), header));
    const char *order = value_of(dictionary, "fortran_order");
    header->column_major = strncmp(order, "True", 4) == 0;
    if (*order && !header->column_major && strncmp(order, "False", 5) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "its fortran_order is neither True nor False");
    return parse_shape(value_of(dictionary, "shape"), &header->shape);
}

static void swap_bytes(const cvp_mat *mat) {
    const int32_t size = cvp_type_size(mat->type);
    uint8_t *const end = (uint8_t *)mat->data + cvp_span_bytes(mat);
    for (uint8_t *value = mat->data; value < end; value += size)
        for (uint8_t *low = value, *high = value + size - 1; low < high; low++, high--) {
            const uint8_t byte = *low;
            *low = *high, *high = byte;
        }
}

static cvp_status make_row_major(cvp_mat *mat) {
    uint8_t *stored = mat->data;
    const int64_t size = cvp_type_size(mat->type);
    const cvp_status status = host_matrix("the array", *mat, mat);
    uint8_t *to = mat->data;
    for (int64_t row = 0; status.code == CVP_OK && row < mat->rows; row++)
        for (int64_t col = 0; col < mat->cols; col++)
            for (int64_t channel = 0; channel < mat->channels; channel++, to += size)
                memcpy(to, stored + ((channel * mat->cols + col) * mat->rows + row) * size, (size_t)size);
    free(stored);
    return status;
}

cvp_status npy_read_stream(FILE *file, array *a) {
    *a = (array){0};
    array_header header = {0};
    CVP_TRY(read_header(file, &header));
    const cvp_mat shape = header.shape;
    const double claimed = matrix_bytes(&shape);
    if (stream_lacks(file, claimed))
        return cvp_fail(CVP_BAD_ARGUMENT, "its header claims %.0f bytes of data, and it holds %" PRId64, claimed,
                        stream_bytes_left(file));
    /* Neither the file's size nor memory bounds these. */
    if (claimed == 0 && cvp_max(shape.rows, shape.cols) > INT32_MAX)
        return cvp_fail(CVP_BAD_ARGUMENT, "it is empty, and yet claims a side of more than %d", INT32_MAX);

    a->kind = header.kind;
    CVP_TRY(host_matrix("the array", shape, &a->mat));
    if (fread(a->mat.data, 1, (size_t)claimed, file) != (size_t)claimed)
        return cvp_fail(CVP_BAD_ARGUMENT, "its data are cut short");
    if (getc(file) != EOF)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "more follows the %.0f bytes of its array, as after a second numpy.save() to one file; "
                        "save one array, which numpy.vstack() makes of several",
                        claimed);
    if (header.big_endian)
        swap_bytes(&a->mat);
    return header.column_major && claimed > 0 ? make_row_major(&a->mat) : cvp_ok();
}

cvp_status npy_read(const char *path, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    FILE *file = NULL;
    CVP_TRY(stream_open(path, &file));
    array a;
    cvp_status status = npy_read_stream(file, &a);
    if (status.code == CVP_OK && a.kind == ARRAY_U64)
        status = cvp_fail(CVP_BAD_ARGUMENT, "it holds uint64; convert it with astype()");
    status = name_read_failure(status, file, path);
    fclose(file);
    if (status.code == CVP_OK)
        *mat = a.mat;
    else
        free(a.mat.data);
    return status;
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

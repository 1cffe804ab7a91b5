/* Descriptors that were read from CSV read the same when printed plainly, and their f32 values count as f32. */
#include <math.h>

#include "core/text/csv_table.h"
#include "harness/base/memory.h"
#include "harness/formats/array.h"
#include "harness/formats/matrix_csv.h"
#include "tests/fuzz/fuzz.h"

static cvp_status read_bytes(const void *data, size_t size, const matrix_keys *keys, cvp_mat *mat) {
    FILE *file = fopen(scratch_file("a.csv", data, size), "rbe");
    EXPECT(file);
    array a;
    const cvp_status status = matrix_csv_read_stream(file, "a.csv", keys, &a);
    *mat = a.mat;
    fclose(file);
    return status;
}

static cvp_mat reread(const cvp_mat *mat, int32_t digits, bool as_f32) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    for (int64_t col = 0; col < mat->cols; col++)
        fprintf(stream, "%sd%d", col ? "," : "", (int32_t)col);
    for (int64_t i = 0; i < mat->rows * mat->cols; i++) {
        const double value = ((const double *)mat->data)[i];
        const bool is_rounded = as_f32 && fabs(value) < 1e38;
        fprintf(stream, "%c%.*e", i % mat->cols ? ',' : '\n', digits - 1,
                is_rounded ? (double)(float)value
                : as_f32   ? 0
                           : value);
    }
    fclose(stream);
    cvp_mat again;
    EXPECT(accepted(read_bytes(text, size, &(matrix_keys){.header = HEADER_ONCE}, &again)));
    EXPECT(again.rows == mat->rows && again.cols == mat->cols);
    free(text);
    return again;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cvp_mat mat;
    static const matrix_keys ways[] = {{.header = HEADER_UNSAID},
                                       {.header = HEADER_NO, .empty = EMPTY_NAN, .columns = "all"},
                                       {.header = HEADER_REPEATED, .empty = EMPTY_SKIP, .columns = "2..,sorted"},
                                       {.decimal_mark = ',', .skip = "2"},
                                       {.separator = CVP_CSV_ONE_COLUMN}};
    if (!accepted(read_bytes(data, size, &ways[size % CVP_COUNT(ways)], &mat)))
        return 0;
    EXPECT(mat.type == CVP_F64 && mat.rows * mat.cols <= (int64_t)size);
    if (!cvp_is_empty(&mat)) {
        const cvp_mat same = reread(&mat, 17, false);
        for (int64_t i = 0; i < mat.rows * mat.cols; i++) {
            const double before = ((const double *)mat.data)[i], after = ((const double *)same.data)[i];
            EXPECT(before == after || (isnan(before) && isnan(after)));
        }
        const array printed = {.mat = reread(&mat, 1 + (int32_t)(size % 19), true), .kind = ARRAY_TEXT};
        EXPECT(array_first_change(&printed, CVP_F32, KEEP_DIGITS) < 0);
        free(same.data);
        free(printed.mat.data);
    }
    free(mat.data);
    return 0;
}

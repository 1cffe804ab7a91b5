#include "harness/routines/surf/keypoints.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "cvparity/surf.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/csv.h"

static const char *const names[CVP_KEYPOINT_COLUMNS] = {"x", "y", "size", "angle", "response", "octave", "laplacian"};
static const float defaults[CVP_KEYPOINT_COLUMNS] = {0, 0, 0, -1, 0, 0, 0};

static cvp_status read_value(const csv_table *table, int64_t row, const char *column, empty_key empty, float *value) {
    double number = (double)NAN;
    if (empty != EMPTY_NAN || *csv_text(table, row, column))
        CVP_TRY(csv_number(table, row, column, &number));
    *value = (float)number;
    if (isinf(*value) && !isinf(number))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is %g, which is too large for f32", column, number);
    return cvp_ok();
}

/* pandas leaves a row of NaN empty, and without it every later keypoint would have another index. */
static cvp_status settle_empty_rows(csv_table *table, const matrix_keys *keys) {
    int64_t kept = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        const cvp_csv_span span = cvp_csv_row(table, row);
        if (span.count == 0 && (span.fields < table->cols || keys->empty == EMPTY_SKIP))
            continue;
        if (span.count == 0 && keys->empty == EMPTY_UNSAID)
            return cvp_csv_blame(table, row,
                                 cvp_fail(CVP_BAD_ARGUMENT,
                                          "the empty cells may be NaN or blank; add %sempty=nan or %sempty=skip",
                                          keys->address, keys->address));
        table->spans[++kept] = span; /* after the header's */
    }
    table->rows = kept;
    return cvp_ok();
}

static cvp_status read_rows(const char *path, csv_table *table, const matrix_keys *keys, cvp_mat *list) {
    CVP_TRY(settle_empty_rows(table, keys));
    CVP_TRY(host_matrix(path, cvp_mat_view(NULL, table->rows, CVP_KEYPOINT_COLUMNS, 1, CVP_F32, CVP_HOST), list));
    for (int64_t row = 0; row < table->rows; row++) {
        float *values = cvp_row(list, row);
        for (int32_t col = 0; col < CVP_KEYPOINT_COLUMNS; col++) {
            values[col] = defaults[col];
            if (csv_cell(table, row, names[col]))
                CVP_TRY(cvp_csv_blame(table, row, read_value(table, row, names[col], keys->empty, &values[col])));
        }
    }
    return cvp_ok();
}

cvp_status keypoints_read(const char *path, cvp_mat *list) {
    return keypoints_read_with(path, &(matrix_keys){0}, list);
}

cvp_status keypoints_read_with(const char *path, const matrix_keys *keys, cvp_mat *list) {
    *list = (cvp_mat){0};
    csv_table table;
    const cvp_csv_form form = {
        .needed = (const char *const[]){"x", "y", "size", NULL}, .keeps_empty_rows = true, .may_have_gaps = true};
    cvp_status status = csv_read_form(path, form, &table);
    if (status.code == CVP_OK)
        status = read_rows(path, &table, keys, list);
    csv_free_table(&table);
    if (status.code != CVP_OK) {
        free(list->data);
        *list = (cvp_mat){0};
    }
    return status;
}

cvp_status keypoints_write(const char *path, const cvp_mat *list) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    csv_row line = {.stream = file.stream};
    for (int32_t col = 0; col < CVP_KEYPOINT_COLUMNS; col++)
        csv_put_text(&line, names[col]);
    csv_end_row(&line);
    for (int64_t row = 0; row < list->rows; row++) {
        const float *values = cvp_row(list, row);
        for (int32_t col = 0; col < CVP_KEYPOINT_COLUMNS; col++)
            if (isnan(values[col]))
                csv_put_text(&line, "nan");
            else
                csv_put_number(&line, (double)values[col], FLT_DECIMAL_DIG);
        csv_end_row(&line);
    }
    return new_file_commit(&file);
}

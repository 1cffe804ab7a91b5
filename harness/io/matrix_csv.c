#include "harness/io/matrix_csv.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/engine/memory.h"
#include "harness/io/csv.h"

static cvp_status read_rows(const char *path, const csv_table *table, cvp_mat *mat) {
    if (table->cols == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds no numbers", path);
    double last = 0;
    const int64_t first = csv_number_in(table, table->cells[table->cols - 1], "", &last).code == CVP_OK ? 0 : 1;
    CVP_TRY(host_matrix(path, cvp_mat_view(NULL, table->rows + 1 - first, table->cols, 1, CVP_F64, CVP_HOST), mat));
    for (int64_t i = first * table->cols; i < (table->rows + 1) * table->cols; i++) {
        const cvp_status status =
            csv_number_in(table, table->cells[i], "a value", (double *)mat->data + i - first * table->cols);
        if (status.code != CVP_OK)
            return cvp_fail(status.code, "'%s', line %" PRId64 ": %s", path, table->lines[i / table->cols],
                            status.message);
    }
    return cvp_ok();
}

cvp_status matrix_csv_read(const char *path, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    csv_table table;
    cvp_status status = csv_read_cells(path, &table);
    status = status.code == CVP_OK ? read_rows(path, &table, mat) : cvp_with_code(CVP_BAD_ARGUMENT, status);
    csv_free_table(&table);
    if (status.code != CVP_OK) {
        free(mat->data);
        *mat = (cvp_mat){0};
    }
    return status;
}

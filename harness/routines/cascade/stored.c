#include "harness/routines/cascade/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/csv.h"

/* The stored cases are of two photographs, so the seed changes nothing. */
static case_id plain_id(const test_case *c) {
    test_case plain = case_defaults(c->suite);
    memcpy(plain.values, c->values, sizeof plain.values);
    case_set(&plain, "capacity", (double)NAN);
    return case_format(&plain);
}

static cvp_status collect(const csv_table *table, const char *id, cvp_cascade_object **objects, int32_t *count) {
    for (int64_t row = 0; row < table->rows; row++) {
        if (strcmp(csv_cell(table, row, "case"), id) != 0)
            continue;
        double values[CVP_CASCADE_OBJECT_COLUMNS];
        for (int32_t i = 0; i < CVP_CASCADE_OBJECT_COLUMNS; i++)
            CVP_TRY(csv_number(table, row, object_columns[i], &values[i]));
        *objects = grow(*objects, *count, sizeof **objects);
        (*objects)[(*count)++] = (cvp_cascade_object){(int32_t)values[0], (int32_t)values[1], (int32_t)values[2],
                                                      (int32_t)values[3], (int32_t)values[4]};
    }
    return cvp_ok();
}

static bool has_columns(const csv_table *table) {
    bool has_all = csv_cell(table, -1, "case");
    for (int32_t i = 0; i < CVP_CASCADE_OBJECT_COLUMNS; i++)
        has_all = has_all && csv_cell(table, -1, object_columns[i]);
    return has_all;
}

static cvp_status read_stored(const test_case *c, cvp_cascade_object **objects, int32_t *count) {
    const char *image = case_choice(c, "image");
    if (strcmp(image, "astronaut") != 0 && strcmp(image, "text") != 0)
        return cvp_ok();
    char *path = dataset_path("cascade/opencv.csv");
    csv_table table = {0};
    cvp_status status = csv_read_table(path, &table);
    if (status.code == CVP_OK)
        status = has_columns(&table) ? collect(&table, plain_id(c).text, objects, count)
                                     : cvp_fail(CVP_BAD_ARGUMENT, "%s: lacks a column", path);
    csv_free_table(&table);
    free(path);
    return status;
}

/* True also if the file is unreadable, so that the judge reports it. */
bool has_stored_objects(const test_case *c) {
    cvp_cascade_object *objects = NULL;
    int32_t count = 0;
    const cvp_status status = read_stored(c, &objects, &count);
    free(objects);
    return status.code != CVP_OK || count > 0;
}

void judge_against_stored_objects(const test_case *c, const object_list *got, finding *f) {
    cvp_cascade_object *objects = NULL;
    int32_t count = 0;
    const cvp_status status = read_stored(c, &objects, &count);
    if (status.code != CVP_OK)
        finding_object(f, 0, 0, "%s", status.message);
    else if (count > 0)
        judge_objects_in_any_order(got, &(object_list){objects, count, count}, "OpenCV", false, f);
    free(objects);
}

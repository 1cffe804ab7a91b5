#include "gpu/dispatch/table_set.h"

#include <stdlib.h>
#include <string.h>

static void set_user_table(cvp_table_set *set, cvp_table *table) {
    cvp_table_free(set->user);
    free(set->path);
    free(set->text);
    set->path = set->text = NULL;
    set->user = table;
}

static cvp_status blame_variable(cvp_status status) {
    return cvp_fail(status.code, CVP_TABLE_VARIABLE ": %s", status.message);
}

cvp_status cvp_tables_from_environment(cvp_table_set *set) {
    const char *path = getenv(CVP_TABLE_VARIABLE);
    if (!path || !*path)
        return cvp_ok();
    set->path = strdup(path);
    const cvp_status status = set->path ? cvp_table_text(path, &set->text, &set->size)
                                        : cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for its path");
    if (status.code == CVP_OK)
        return status;
    set_user_table(set, NULL);
    return blame_variable(status);
}

cvp_status cvp_tables_load(cvp_table_set *set, const char *path) {
    cvp_table *table = NULL;
    if (path)
        CVP_TRY(cvp_table_read(path, cvp_is_gpu_variant, NULL, &table));
    set_user_table(set, table);
    return cvp_ok();
}

cvp_status cvp_tables_prepare(cvp_table_set *set, int32_t architecture) {
    if (set->path) {
        cvp_table *table = NULL;
        const cvp_status status = cvp_table_parse(set->text, set->size, set->path, cvp_is_gpu_variant, NULL, &table);
        if (status.code != CVP_OK)
            return blame_variable(status);
        set_user_table(set, table);
    }
    return set->built_in ? cvp_ok() : cvp_built_in_table(architecture, &set->built_in);
}

void cvp_tables_free(cvp_table_set *set) {
    set_user_table(set, NULL);
    cvp_table_free(set->built_in);
    *set = (cvp_table_set){0};
}

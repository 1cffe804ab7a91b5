/* The rules of a dispatch table that fit a problem come in the file's order, and name known variants. */
#include "core/dispatch/table.h"
#include "tests/fuzz/fuzz.h"

static bool is_known(const void *context, const char *routine, const char *variant) {
    (void)context;
    return (strcmp(routine, "knn") == 0 || strcmp(routine, "match") == 0) && (!variant || variant[0] == 't');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cvp_table *table = NULL;
    if (!accepted(cvp_table_parse((const char *)data, size, "table.csv", is_known, NULL, &table)))
        return 0;
    cvp_features features = {.routine = "knn",
                             .count = 5,
                             .items = {{.key = "type", .text = "f32"},
                                       {.key = "len", .number = 128},
                                       {.key = "nq", .number = 1000},
                                       {.key = "nt", .number = 1000},
                                       {.key = "k", .number = 2}}};
    cvp_derive_features(&features);
    int64_t line = 1;
    for (const cvp_rule *rule = NULL; (rule = cvp_table_next(table, &features, rule)) != NULL; line = rule->line) {
        EXPECT(rule->line >= line && rule->line <= (int64_t)size && rule->condition);
        EXPECT(is_known(NULL, "knn", rule->variant) || strcmp(rule->variant, "auto") == 0);
    }
    cvp_table_free(table);
    return 0;
}

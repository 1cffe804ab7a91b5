/* Dispatch tables: which kernel variant a problem gets. Nothing here needs a device.
 *
 * A table is CSV with the columns `routine` and `variant`; every other column is a key. A cell is empty (anything), a
 * value such as f32 or 128, or a range of numbers with both ends included: 65..128, ..64 or 129... A routine cell may
 * name several, as "match knn". The first rule that fits the problem, and whose variant can run it, decides. A rule
 * that names a key which the problem lacks does not fit. A row with an `operation` is no rule: it gives that
 * operation's `latency_ns` and `issue_ns`. */
#ifndef CORE_DISPATCH_TABLE_H
#define CORE_DISPATCH_TABLE_H

#include "core/contracts/features.h"
#include "core/dispatch/costs.h"

typedef struct cvp_table cvp_table;

/* Whether a routine exists and has that variant; with a NULL variant, only the former. */
typedef bool (*cvp_variant_test)(const void *context, const char *routine, const char *variant);

/* A fault is reported with `source` and its line. */
CVP_INTERNAL cvp_status cvp_table_parse(const char *text, size_t size, const char *source, cvp_variant_test is_known,
                                        const void *context, cvp_table **table);
CVP_INTERNAL cvp_status cvp_table_read(const char *path, cvp_variant_test is_known, const void *context,
                                       cvp_table **table);
CVP_INTERNAL void cvp_table_free(cvp_table *table);

/* A file's bytes, to be parsed later. Free `text` whatever this returns. */
CVP_INTERNAL cvp_status cvp_table_text(const char *path, char **text, size_t *size);

/* The column of an operation's name, and those of its costs. */
#define CVP_OPERATION_COLUMN "operation"
CVP_INTERNAL const char *cvp_cost_column(cvp_limit limit);

typedef struct cvp_rule {
    const char *variant;
    const char *source;
    const char *condition; /* in words, such as "type=f32 len=65..128" */
    int64_t line;
} cvp_rule;

/* The first rule after `previous` (NULL: from the top) that fits, or NULL. A NULL table has no rules. */
CVP_INTERNAL const cvp_rule *cvp_table_next(const cvp_table *table, const cvp_features *features,
                                            const cvp_rule *previous);

#endif

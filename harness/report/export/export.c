#include "harness/report/export/export.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/results/stored_names.h"

/* Returns the name if this is its first use. */
static const char *claim_name(exported_run *e, const stored_row *row) {
    const char *variant = own_variant(row->variant);
    char *name = format_text("%s/backend=%s%s%s", row->id, row->backend, *variant ? "/variant=" : "", variant);
    const int64_t known = e->names.count;
    const char *kept = text_pool_keep(&e->names, name);
    free(name);
    return e->names.count > known ? kept : NULL;
}

static void claim_names_of_faults(exported_run *e, const stored_table *table) {
    for (int64_t i = 0; table->rows && i < table->count; i++)
        if (is_fault(table->rows[i].verdict) || table->rows[i].verdict == VERDICT_WAIVED)
            claim_name(e, &table->rows[i]);
}

exported_run exported_run_of(const stored_run *run) {
    exported_run e = {.run = run,
                      .shard = run_file_value(&run->facts, "shard"),
                      .times = allocate(run->times.count, sizeof(named_time))};
    e.verdict = judge_run(run, (verdict_request){0});
    e.is_whole = e.verdict.reasons[REASON_UNFINISHED].count + e.verdict.reasons[REASON_DAMAGED].count == 0;
    for (table_id id = 0; id < TABLE_COUNT; id++)
        claim_names_of_faults(&e, &run->tables[id]);
    for (int64_t i = 0; i < run->times.count; i++) {
        const stored_row *row = &run->times.rows[i];
        const char *name = row->verdict == VERDICT_PASS ? claim_name(&e, row) : NULL;
        if (name)
            e.times[e.time_count++] = (named_time){name, row};
    }
    return e;
}

void exported_run_free(exported_run *e) {
    comparison_free(&e->comparison);
    text_pool_free(&e->names);
    free(e->times);
}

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

static void take_verdicts(exported_run *e, const stored_table *table, int64_t verdicts[VERDICT_COUNT]) {
    for (int64_t i = 0; i < table->count; i++) {
        verdicts[table->rows[i].verdict]++;
        if (is_fault(table->rows[i].verdict) || table->rows[i].verdict == VERDICT_WAIVED)
            claim_name(e, &table->rows[i]);
    }
}

exported_run exported_run_of(const stored_run *run) {
    exported_run e = {.run = run,
                      .shard = run_file_value(&run->facts, "shard"),
                      .times = allocate(run->times.count, sizeof(named_time))};
    take_verdicts(&e, &run->checks, e.check_verdicts);
    take_verdicts(&e, &run->times, e.bench_verdicts);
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

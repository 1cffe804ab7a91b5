#include "harness/results/junit.h"

#include <stdlib.h>

#include "harness/report/export/export.h"
#include "harness/report/rerun.h"

static void add_table(junit *j, const stored_run *run, const char *command, const stored_table *table) {
    recorded_call call = rerun_read(&run->facts, command);
    for (int64_t i = 0; i < table->count; i++) {
        const stored_row *row = &table->rows[i];
        char *repro = row->verdict == VERDICT_PASS ? NULL : rerun_line(&call, row);
        junit_add_stored(j, table == &run->times ? "bench." : "", row, repro);
        free(repro);
    }
    rerun_free(&call);
}

void export_junit(FILE *out, const exported_run *e) {
    junit j;
    junit_begin(&j, e->shard);
    add_table(&j, e->run, "check", &e->run->checks);
    add_table(&j, e->run, "bench", &e->run->times);
    if (!e->run->is_finished)
        junit_add_error(&j, "the run is unfinished");
    else if (!*e->shard && exported_count(e, VERDICT_PASS) + exported_faults(e) == 0)
        junit_add_error(&j, "nothing was checked");
    junit_write(&j, out);
}

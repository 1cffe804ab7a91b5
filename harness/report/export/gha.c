/* The `customSmallerIsBetter` input of github-action-benchmark: a median per case. */
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/report/export/export.h"

void export_gha(FILE *out, const exported_run *e) {
    const char *device = exported_fact(e, "device"), *driver = exported_fact(e, "driver");
    char *extra = format_text("%s%s%s%s%s, run %s%s", *device ? device : exported_fact(e, "cpu"),
                              *driver ? ", driver " : "", driver, *e->shard ? ", only shard " : "", e->shard,
                              outcome_name(e->verdict.outcome), tolerance_text(&e->verdict.scope).text);
    fputc('[', out);
    for (int64_t i = 0; i < e->time_count; i++) {
        const stored_row *row = e->times[i].row;
        fprintf(out, "%s\n  {\"name\": ", i ? "," : "");
        put_json_string(out, e->times[i].name);
        fprintf(out, ", \"value\": %.15g, \"unit\": \"ns\"", row->median_ns);
        if (isfinite(row->low_ns) && isfinite(row->high_ns))
            fprintf(out, ", \"range\": \"± %.15g\"", fmax(row->high_ns - row->median_ns, row->median_ns - row->low_ns));
        fputs(", \"extra\": ", out);
        put_json_string(out, extra);
        fputc('}', out);
    }
    fputs("\n]\n", out);
    free(extra);
}

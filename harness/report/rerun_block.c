#include "harness/report/rerun_block.h"

#include <stdlib.h>

#include "harness/report/html.h"
#include "harness/results/stored_names.h"

void put_rerun(FILE *out, const recorded_call *call, const stored_row *row) {
    char *line = rerun_line(call, row);
    html(out, "<pre>%s</pre>", line);
    free(line);
}

void put_plain_rerun(FILE *out, const recorded_call *call, const char *id, const char *backend, const char *variant) {
    put_rerun(out, call, &(stored_row){.id = id, .backend = backend, .variant = variant, .mode = "", .profile = ""});
}

void put_explained(FILE *out, const recorded_call *call, const stored_row *row) {
    html(out, "<p>");
    put_badge(out, tone_of(row->verdict), verdict_name(row->verdict));
    html(out, " <strong>%s %s</strong>", row->backend, row->variant);
    if (has_own_mode(row))
        html(out, " in mode %s", row->mode);
    html(out, "%s%s%s</p>", *row->detail ? ": " : "", row->detail, steadiness_remark(row->again).text);
    put_rerun(out, call, row);
}

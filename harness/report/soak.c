/* The soak's cases that did not pass. A run without a soak has no such section. */
#include "harness/report/page.h"
#include "harness/report/rerun_block.h"

static bool is_mishap(const stored_row *row) {
    return row->verdict != VERDICT_PASS && row->verdict != VERDICT_UNSUPPORTED;
}

static void put_mishaps(const page *p) {
    recorded_call call = rerun_read(&p->run.facts, "soak");
    begin_list(p->out, "soaked", "soaked cases");
    begin_rows(p->out);
    for (int64_t i = 0; i < p->run.soak.count; i++) {
        const stored_row *row = &p->run.soak.rows[i];
        if (!is_mishap(row))
            continue;
        html(p->out, "<tr>");
        begin_case(p->out, row->id, verdict_name(row->verdict), false);
        put_explained(p->out, &call, row);
        end_case(p->out);
        html(p->out, "</tr>\n");
    }
    end_list(p->out);
    rerun_free(&call);
}

void put_soak(const page *p) {
    if (!p->run.soak.exists)
        return;
    int64_t mishaps = 0;
    for (int64_t i = 0; i < p->run.soak.count; i++)
        mishaps += is_mishap(&p->run.soak.rows[i]);
    html(p->out,
         "<section id=\"soak\"><h2>Soak</h2>\n<p>%s under sustained load; %s failed or had to be skipped.</p>\n",
         counted_text(p->run.soak.count, "result").text, count_text(mishaps).text);
    if (mishaps > 0)
        put_mishaps(p);
    html(p->out, "</section>\n");
}

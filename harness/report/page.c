#include "harness/report/page.h"

#include <inttypes.h>
#include <string.h>

#include "cvparity/version.h"
#include "harness/report/history_plot.h"
#include "harness/results/machine.h"

static const uint8_t style[] = {
#include "report.css.inc"
};

static const uint8_t script[] = {
#include "report.js.inc"
};

const char *page_fact(const page *p, const char *key) {
    return run_file_value(&p->run.facts, key);
}

const char *page_machine(const page *p) {
    if (p->history)
        return p->history->cards[p->card].name;
    const char *name = page_fact(p, *page_fact(p, "device") ? "device" : "cpu");
    return *name ? name : "an unnamed machine";
}

const char *way_to_files(const page *p) {
    return p->number == 0 ? REPORT_FILES "/" : "";
}

short_text page_link(const page *from, const page *to) {
    short_text link = {""};
    if (to->number == 0)
        append_text(link.text, sizeof link.text, "../index.html");
    else
        append_text(link.text, sizeof link.text, "%spage-%d.html", way_to_files(from), to->number);
    return link;
}

short_text picture_link(const page *p, const char *album, int64_t panel) {
    short_text link = {""};
    append_text(link.text, sizeof link.text, "%s%s-%" PRId64 ".svg", way_to_files(p), album, panel + 1);
    return link;
}

void put_drawing_failure(const page *p) {
    if (p->drawing.code != CVP_OK)
        html(p->out, "<p class=\"notice\">There are no plots: %s.</p>\n", p->drawing.message);
}

void put_head(FILE *out, const char *headline, const char *subject, const char *remark) {
    html(out,
         "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">" REPORT_MARK "\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><link rel=\"icon\" href=\"data:,\">\n"
         "<title>%s: %s%s - cvparity</title>\n<style>\n",
         headline, subject, remark);
    fwrite(style, 1, sizeof style, out);
    html(out, "</style>\n<script>\n");
    fwrite(script, 1, sizeof script, out);
    html(out, "</script></head><body>\n");
}

static void put_navigation(const page *p) {
    html(p->out, "<nav aria-label=\"Sections\"><div><strong>cvparity%s</strong><a href=\"#verdict\">Verdict</a>",
         p->is_foreign ? ", recorded elsewhere" : "");
    if (p->history)
        html(p->out, "<a href=\"#over-time\">Over time</a>");
    html(p->out, "<a href=\"#regressions\">Regressions</a><a href=\"#conformance\">Conformance</a>"
                 "<a href=\"#speed\">Speed</a><a href=\"#sweep\">Sweep</a>");
    if (p->run.soak.exists)
        html(p->out, "<a href=\"#soak\">Soak</a>");
    html(p->out, "<a href=\"#history\">History</a></div></nav>\n");
}

static void put_page_links(const page *p) {
    html(p->out, "<ul class=\"pages\" aria-label=\"Machines\">");
    for (const page *other = p->pages; other < p->pages + p->page_count; other++) {
        if (other == p)
            html(p->out, "<li><a aria-current=\"page\">");
        else
            html(p->out, "<li><a href=\"%s\">", page_link(p, other).text);
        html(p->out, "%s<small>", page_machine(other));
        const page_verdict standing = verdict_of(other);
        if (other->is_foreign)
            html(p->out, "Recorded elsewhere, not on this machine");
        else
            put_badge(p->out, standing.tone, standing.headline);
        html(p->out, "</small></a></li>");
    }
    html(p->out, "</ul>\n");
}

void put_page(page *p) {
    draw_history_plots(p);
    put_head(p->out, verdict_of(p).headline, page_machine(p), p->is_foreign ? " (recorded elsewhere)" : "");
    put_navigation(p);
    html(p->out, "<main>\n");
    if (p->pages[p->page_count - 1].is_foreign) /* the strip links the others */
        put_page_links(p);
    put_verdict(p);
    put_troubles(p);
    put_regressions(p);
    put_conformance(p);
    put_speed(p);
    put_sweep(p);
    put_soak(p);
    put_history(p);
    html(p->out, "</main><footer>Written by cvparity %s (%s) from %s</footer></body></html>\n", CVP_VERSION,
         build_commit(), p->run.folder);
}

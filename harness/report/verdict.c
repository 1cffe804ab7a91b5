/* The first section: how the run stands, why, and where it was made. */
#include <ctype.h>
#include <stdlib.h>

#include "harness/report/changes.h"
#include "harness/report/page.h"
#include "harness/results/results.h"

typedef struct judgement {
    page_verdict first;
    FILE *out; /* for the reasons, or NULL */
} judgement;

/* The sentence is in three parts. */
static void add_line(judgement *j, tone t, const char *headline, const char *before, const char *text,
                     const char *after) {
    if (!j->first.headline)
        j->first = (page_verdict){t, headline};
    if (j->out)
        html(j->out, "<li class=\"%s\"><span>%s%s%s</span></li>", tone_class(t), before, text, after);
}

static void add_count(judgement *j, tone t, const char *headline, int64_t count, const char *noun, const char *after) {
    if (count > 0)
        add_line(j, t, headline, "", counted_text(count, noun).text, after);
}

static const char *headline_for(reason_kind kind) {
    static const char *const headlines[] = {
        [RUN_INCOMPLETE] = "Incomplete", [RUN_NOT_CONFORMANT] = "Not conformant", [RUN_FAILED] = "Failed"};
    return kind == REASON_UNFINISHED ? "Unfinished" : headlines[reason_outcome(kind)];
}

static void add_run_reasons(judgement *j, const run_verdict *v, run_outcome which) {
    for (reason_kind kind = 0; kind < REASON_KINDS; kind++) {
        if (v->reasons[kind].count == 0 || reason_outcome(kind) != which)
            continue;
        char *text = reason_text(v, kind);
        *text = (char)toupper((uint8_t)*text);
        add_line(j, which == RUN_INCOMPLETE ? TONE_CAUTION : TONE_BAD, headline_for(kind), "", text, ".");
        free(text);
    }
}

/* The run's own verdict, and what its history and its scope add. The gravest comes first, and gives the headline. */
static page_verdict judge(const page *p, FILE *out) {
    const run_verdict *v = &p->verdict;
    judgement j = {.out = out};
    add_run_reasons(&j, v, RUN_FAILED);
    add_run_reasons(&j, v, RUN_NOT_CONFORMANT);
    add_count(&j, TONE_BAD, "Regressed", regression_count(&p->comparison), "case",
              " broke, slowed down or went missing since the earlier run.");
    add_run_reasons(&j, v, RUN_INCOMPLETE);
    if (p->later_run)
        add_line(&j, TONE_CAUTION, "Out of date", "A later run, ", p->later_run->name,
                 ", is unfinished or unreadable. This is the last whole one.");
    add_count(&j, TONE_CAUTION, "Slowed down", open_slowdowns(p), "case", " recently became slower, and stayed so.");
    if (!v->scope.on_gpu && v->scope.on_host)
        add_line(&j, TONE_CAUTION, "GPU not tested",
                 "The GPU was not tested: only the CPU reference or a host plug-in ran.", "", "");
    int64_t waived = 0;
    for (table_id id = 0; id < TABLE_COUNT; id++)
        waived += v->counts[id][VERDICT_WAIVED];
    add_count(&j, TONE_CAUTION, "Passed with waivers", waived, "result", " failed under a waiver.");
    if (!j.first.headline)
        add_count(&j, TONE_GOOD, "Passed", v->scope.cases, "case", " passed, and none failed.");
    if (v->outcome == RUN_PASSED && v->must_pass.is_asked_for)
        add_line(&j, TONE_GOOD, "Passed", "It conforms to the must-pass list ", v->must_pass.name.text, ".");
    return j.first;
}

page_verdict verdict_of(const page *p) {
    return judge(p, NULL);
}

static void put_counts(const page *p) {
    const run_verdict *v = &p->verdict;
    const struct {
        const char *anchor, *name;
        const int64_t *counts;
    } sources[] = {{"conformance", "Checks", v->counts[TABLE_CHECK]},
                   {"speed", "Benchmark", v->counts[TABLE_BENCH]},
                   {"speed", "Its peers", v->peer_counts},
                   {"sweep", "Sweep", v->counts[TABLE_SWEEP]},
                   {"soak", "Soak", v->counts[TABLE_SOAK]}};
    static const verdict columns[] = {VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIPPED, VERDICT_WAIVED, VERDICT_UNSUPPORTED};
    html(p->out,
         "<div class=\"scroll\"><table class=\"figures\"><caption>A result is one variant on one case.</caption>"
         "<tr><td></td><th>Passed</th><th>Failed</th><th>Skipped</th><th>Waived</th>"
         "<th>Unsup&shy;ported</th></tr>");
    for (int32_t from = 0; from < CVP_COUNT(sources); from++) {
        const int64_t *counts = sources[from].counts;
        if (count_results(counts) == 0)
            continue;
        html(p->out, "<tr><th><a href=\"#%s\">%s</a></th>", sources[from].anchor, sources[from].name);
        for (int32_t i = 0; i < CVP_COUNT(columns); i++) {
            const int64_t count = columns[i] == VERDICT_FAIL ? count_faults(counts) : counts[columns[i]];
            html(p->out, "<td>");
            if (count > 0 && columns[i] != VERDICT_PASS && columns[i] != VERDICT_UNSUPPORTED)
                put_badge(p->out, tone_of(columns[i]), count_text(count).text);
            else
                html(p->out, "%s", count_text(count).text);
            html(p->out, "</td>");
        }
        html(p->out, "</tr>");
    }
    html(p->out, "</table></div>\n");
}

static void put_fact(const page *p, const char *name, const char *value) {
    if (*value)
        html(p->out, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static void put_facts(const page *p) {
    static const char *const facts[][2] = {{"Driver", "driver"},
                                           {"Toolkit", "toolkit"},
                                           {"Processor", "cpu"},
                                           {"Version", "version"},
                                           {"Commit", "commit"}};
    html(p->out, "<dl>");
    put_fact(p, "Card", *page_fact(p, "device") ? page_fact(p, "device") : "none");
    for (int32_t i = 0; i < CVP_COUNT(facts); i++)
        put_fact(p, facts[i][0], page_fact(p, facts[i][1]));
    put_fact(p, "Started", date_text(page_fact(p, "started"), true).text);
    html(p->out, "</dl>\n");
}

void put_verdict(const page *p) {
    const page_verdict standing = judge(p, NULL);
    html(p->out, "<section id=\"verdict\">");
    if (p->is_foreign)
        html(p->out,
             "<p class=\"notice\"><strong>Recorded elsewhere, not on this machine.</strong> This page shows a stored "
             "run on %s. It says nothing of <a href=\"../index.html\">your own run</a>.</p>",
             page_machine(p));
    html(p->out, "<div class=\"verdict is-%s\"><h1>", tone_class(standing.tone));
    put_badge(p->out, standing.tone, standing.headline);
    html(p->out, " <small>on %s", page_machine(p));
    if (p->verdict.outcome == RUN_PASSED)
        html(p->out, ": %s", scope_text(&p->verdict.scope).text);
    else
        html(p->out, "%s", tolerance_text(&p->verdict.scope).text);
    html(p->out, "</small></h1><ul>");
    judge(p, p->out);
    html(p->out, "</ul></div>\n<div class=\"beside\">");
    put_facts(p);
    put_counts(p);
    html(p->out, "</div><details><summary>All that run.csv records</summary><dl>");
    for (int64_t i = 0; i < p->run.facts.count; i++)
        put_fact(p, p->run.facts.entries[i].key, p->run.facts.entries[i].value);
    html(p->out, "</dl></details></section>\n");
}

/* The first section: how the run stands, why, and where it was made. */
#include <ctype.h>
#include <stdlib.h>

#include "harness/report/changes.h"
#include "harness/report/history_marks.h"
#include "harness/report/second_look.h"
#include "harness/results/tally.h"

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

static void add_troubles(judgement *j, const page *p) {
    const history *h = p->history;
    const trouble *worst = NULL;
    for (int64_t i = 0; !worst && i < h->trouble_count && is_standing(h->troubles[i].state); i++)
        worst = h->troubles[i].card == p->card ? &h->troubles[i] : NULL;
    if (worst && p->verdict.outcome <= RUN_INCOMPLETE)
        add_line(j, TONE_BAD, worst->is_loss ? "Coverage lost" : "Not fixed",
                 "Neither mended nor accepted: ", standing_tally(h, p->card).text, ".");
}

/* A card that has only such runs has no page of its own to say so. */
static void add_later_runs(judgement *j, const page *p) {
    const history *h = p->history;
    for (int32_t card = 0; card < h->card_count && h->own_card < 0; card++)
        if (h->cards[card].later_run && (card == p->card || h->cards[card].last_run < 0))
            add_line(j, TONE_CAUTION, "Out of date", "A later run, ", h->cards[card].later_run,
                     ", is unfinished or unreadable. This page shows the one before.");
}

/* The run's own verdict, and what its history and its scope add. The gravest comes first, and gives the headline. */
static page_verdict judge(const page *p, FILE *out) {
    const run_verdict *v = &p->verdict;
    judgement j = {.out = out};
    add_run_reasons(&j, v, RUN_FAILED);
    add_run_reasons(&j, v, RUN_NOT_CONFORMANT);
    add_count(&j, TONE_BAD, "Regressed", regression_count(&p->comparison), "case",
              " broke, slowed down or went missing since the earlier run.");
    if (regression_count(&p->comparison) == 0)
        add_count(&j, TONE_BAD, "Regressed", confirmed_slowdowns(&p->run), "case",
                  " took longer than on most of the nights before, in two measurements.");
    if (p->history && p->history->accepting.code != CVP_OK)
        add_line(&j, TONE_BAD, "Faulty list", "", p->history->accepting.message, "");
    if (p->history)
        add_troubles(&j, p);
    add_run_reasons(&j, v, RUN_INCOMPLETE);
    if (p->history)
        add_later_runs(&j, p);
    add_count(&j, TONE_CAUTION, "Slowed down", open_slowdowns(p), "case", " recently became slower, and stayed so.");
    if (p->history && *p->slow_siblings[p->card].text)
        add_line(&j, TONE_CAUTION, "Slow card", "It is slower than others of its model.", "", "");
    if (!v->scope.on_gpu && v->scope.on_host)
        add_line(&j, TONE_CAUTION, "GPU not tested",
                 "The GPU was not tested: only the CPU reference or a plug-in on the CPU ran.", "", "");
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

void begin_counts(FILE *out) {
    html(out, "<div class=\"scroll\"><table class=\"figures\"><caption>A result is one variant on one case.</caption>"
              "<tr><td></td><th>Passed</th><th>Failed</th><th>Skipped</th><th>Waived</th>"
              "<th>Unsup&shy;ported</th></tr>");
}

void end_counts_row(FILE *out, const int64_t counts[VERDICT_COUNT]) {
    static const verdict columns[] = {VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIPPED, VERDICT_WAIVED, VERDICT_UNSUPPORTED};
    for (int32_t i = 0; i < CVP_COUNT(columns); i++) {
        const int64_t count = columns[i] == VERDICT_FAIL ? count_faults(counts) : counts[columns[i]];
        html(out, "<td>");
        if (count > 0 && columns[i] != VERDICT_PASS && columns[i] != VERDICT_UNSUPPORTED)
            put_badge(out, tone_of(columns[i]), count_text(count).text);
        else
            html(out, "%s", count_text(count).text);
        html(out, "</td>");
    }
    html(out, "</tr>");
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
    begin_counts(p->out);
    for (int32_t from = 0; from < CVP_COUNT(sources); from++) {
        const int64_t *counts = sources[from].counts;
        if (count_results(counts) == 0)
            continue;
        html(p->out, "<tr><th><a href=\"#%s\">%s</a></th>", sources[from].anchor, sources[from].name);
        end_counts_row(p->out, counts);
    }
    html(p->out, "</table></div>\n");
}

static void put_fact(const page *p, const char *name, const char *value) {
    if (*value)
        html(p->out, "<dt>%s</dt><dd>%s</dd>", name, value);
}

void put_facts(const page *p, const run_file *facts) {
    static const char *const shown[][2] = {{"Card", "device"},
                                           {"UUID", "uuid"},
                                           {"Bus", "bus_id"},
                                           {"Driver", "driver"},
                                           {"Toolkit", "toolkit"},
                                           {"Processor", "cpu"},
                                           {"Backend", "check.backends"},
                                           {"Version", "version"},
                                           {"Commit", "commit"}};
    html(p->out, "<dl>");
    for (int32_t i = 0; i < CVP_COUNT(shown); i++) {
        const char *value = run_file_value(facts, shown[i][1]);
        if (i > 0 && !*value)
            continue;
        html(p->out, "<dt>%s</dt><dd>", shown[i][0]);
        put_fact_value(p, shown[i][1], value);
        html(p->out, "</dd>");
    }
    put_fact(p, "Started", date_text(run_file_value(facts, "started"), true).text);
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
    html(p->out, "</ul>");
    put_findings(p);
    html(p->out, "</div>\n");
    if (p->history)
        put_strip(p);
    html(p->out, "<div class=\"beside\">");
    put_facts(p, &p->run.facts);
    put_counts(p);
    html(p->out, "</div><details><summary>All that run.csv records</summary><dl>");
    for (int64_t i = 0; i < p->run.facts.count; i++)
        put_fact(p, p->run.facts.entries[i].key, p->run.facts.entries[i].value);
    html(p->out, "</dl></details></section>\n");
}

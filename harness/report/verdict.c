/* The first section: how the run stands, why, and where it was made. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/report/changes.h"
#include "harness/report/page.h"

typedef enum source { SOURCE_CHECK, SOURCE_BENCH, SOURCE_PEERS, SOURCE_SWEEP, SOURCE_SOAK, SOURCE_COUNT } source;

typedef struct census {
    int64_t rows[SOURCE_COUNT], counts[SOURCE_COUNT][VERDICT_COUNT];
    bool has_gpu, has_plugin;
} census;

static void count_row(census *c, source from, const char *backend, verdict v) {
    c->rows[from]++;
    c->counts[from][is_fault(v) ? VERDICT_FAIL : v]++;
    c->has_gpu |= strcmp(backend, "gpu") == 0;
    c->has_plugin |= strcmp(backend, "gpu") != 0 && strcmp(backend, "ref") != 0;
}

static census census_of(const page *p) {
    census c = {0};
    const char *subject = page_subject(p);
    for (int64_t i = 0; i < p->run.checks.count; i++)
        count_row(&c, SOURCE_CHECK, p->run.checks.rows[i].backend, p->run.checks.rows[i].verdict);
    for (int64_t i = 0; i < p->run.times.count; i++) {
        const stored_row *row = &p->run.times.rows[i];
        count_row(&c, strcmp(row->backend, subject) == 0 ? SOURCE_BENCH : SOURCE_PEERS, row->backend, row->verdict);
    }
    for (int64_t i = 0; i < p->sweep.count; i++)
        count_row(&c, SOURCE_SWEEP, p->sweep.rows[i].backend, p->sweep.rows[i].verdict);
    for (int64_t i = 0; i < p->run.soak.count; i++)
        count_row(&c, SOURCE_SOAK, p->run.soak.rows[i].backend, p->run.soak.rows[i].verdict);
    return c;
}

/* Without the peers. */
static int64_t total(const census *c, verdict v) {
    return c->counts[SOURCE_CHECK][v] + c->counts[SOURCE_BENCH][v] + c->counts[SOURCE_SWEEP][v] +
           c->counts[SOURCE_SOAK][v];
}

/* A must-pass run also fails on an unsupported case, which only verdict.txt tells. Empty for any other run. */
static short_text conformance_line(const page *p) {
    char *path = format_text("%s/verdict.txt", p->run.folder);
    FILE *stream = fopen(path, "re");
    free(path);
    short_text last = {""};
    for (short_text line; stream && fgets(line.text, sizeof line.text, stream);)
        last = line;
    if (stream)
        fclose(stream);
    last.text[strstr(last.text, "CONFORMANT") ? strcspn(last.text, "\n") : 0] = '\0';
    return last;
}

static bool lacks_rows(const page *p, const char *key, int64_t count) {
    return strtod(page_fact(p, key), NULL) > (double)count;
}

typedef struct judgement {
    page_verdict first;
    FILE *out; /* for the reasons, or NULL */
} judgement;

/* The sentence is in three parts. */
static void add_reason(judgement *j, tone t, const char *headline, const char *before, const char *text,
                       const char *after) {
    if (!j->first.headline)
        j->first = (page_verdict){t, headline};
    if (j->out)
        html(j->out, "<li class=\"%s\"><span>%s%s%s</span></li>", tone_class(t), before, text, after);
}

static void add_count(judgement *j, tone t, const char *headline, int64_t count, const char *noun, const char *after) {
    if (count > 0)
        add_reason(j, t, headline, "", counted_text(count, noun).text, after);
}

/* The gravest reason comes first, and gives the headline. */
static page_verdict judge(const page *p, const census *c, FILE *out) {
    judgement j = {.out = out};
    const short_text conformance = conformance_line(p);
    const bool conforms = strncmp(conformance.text, "NOT", 3) != 0;
    add_count(&j, TONE_BAD, "Failed", total(c, VERDICT_FAIL), "result", " failed, crashed or timed out.");
    if (p->new_ecc_errors > 0)
        add_reason(&j, TONE_BAD, "Failed", "The card reported uncorrected ECC errors during the soak.", "", "");
    if (!conforms)
        add_reason(&j, TONE_BAD, "Not conformant", "The must-pass list: ", conformance.text, ".");
    add_count(&j, TONE_BAD, "Regressed", regression_count(&p->comparison), "case",
              " broke, slowed down or went missing since the earlier run.");
    if (!p->run.is_finished)
        add_reason(&j, TONE_CAUTION, "Unfinished", "The run is unfinished, so results are missing.", "", "");
    if (p->later_run)
        add_reason(&j, TONE_CAUTION, "Out of date", "A later run, ", p->later_run->name,
                   ", is unfinished or unreadable. This is the last whole one.");
    if (*page_fact(p, "shard"))
        add_reason(&j, TONE_CAUTION, "Incomplete", "This is only shard ", page_fact(p, "shard"), " of a run.");
    if (lacks_rows(p, "check.rows", p->run.checks.count) || lacks_rows(p, "bench.rows", p->run.times.count) ||
        lacks_rows(p, "sweep.rows", p->sweep.count))
        add_reason(&j, TONE_CAUTION, "Incomplete", "Its tables have fewer rows than run.csv says were written.", "",
                   "");
    if (p->sweep_status.code != CVP_OK)
        add_reason(&j, TONE_CAUTION, "Incomplete", "The sweep cannot be read: ", p->sweep_status.message, ".");
    if (p->telemetry_status.code != CVP_OK)
        add_reason(&j, TONE_CAUTION, "Incomplete", "The soak's telemetry cannot be read: ", p->telemetry_status.message,
                   ".");
    add_count(&j, TONE_CAUTION, "Incomplete", total(c, VERDICT_SKIPPED), "result", " had to be skipped.");
    if (total(c, VERDICT_PASS) == 0)
        add_reason(&j, TONE_CAUTION, "Incomplete", "Nothing passed.", "", "");
    add_count(&j, TONE_CAUTION, "Slowed down", open_slowdowns(p), "case", " recently became slower, and stayed so.");
    if (!c->has_gpu && !c->has_plugin && total(c, VERDICT_PASS) + total(c, VERDICT_FAIL) > 0)
        add_reason(&j, TONE_CAUTION, "GPU not tested", "The GPU was not tested: only the CPU reference ran.", "", "");
    else if (!c->has_gpu && !*page_fact(p, "device"))
        add_reason(&j, TONE_CAUTION, "GPU not tested", "The GPU was not tested: the run names no card.", "", "");
    add_count(&j, TONE_CAUTION, "Passed, but a peer failed", c->counts[SOURCE_PEERS][VERDICT_FAIL], "result",
              " of the backends timed beside it failed, crashed or timed out.");
    add_count(&j, TONE_CAUTION, "Passed with waivers", total(c, VERDICT_WAIVED), "result", " failed under a waiver.");
    if (!j.first.headline)
        add_count(&j, TONE_GOOD, "Passed", total(c, VERDICT_PASS), "result", " passed, and none failed.");
    if (*conformance.text && conforms)
        add_reason(&j, TONE_GOOD, "Passed", "The must-pass list: ", conformance.text, ".");
    return j.first;
}

page_verdict verdict_of(const page *p) {
    const census c = census_of(p);
    return judge(p, &c, NULL);
}

static void put_counts(const page *p, const census *c) {
    static const char *const names[SOURCE_COUNT][2] = {{"conformance", "Checks"},
                                                       {"speed", "Benchmark"},
                                                       {"speed", "Its peers"},
                                                       {"sweep", "Sweep"},
                                                       {"soak", "Soak"}};
    static const verdict columns[] = {VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIPPED, VERDICT_WAIVED, VERDICT_UNSUPPORTED};
    html(p->out,
         "<div class=\"scroll\"><table class=\"figures\"><caption>A result is one variant on one case.</caption>"
         "<tr><td></td><th>Passed</th><th>Failed</th><th>Skipped</th><th>Waived</th>"
         "<th>Unsup&shy;ported</th></tr>");
    for (source from = 0; from < SOURCE_COUNT; from++) {
        if (c->rows[from] == 0)
            continue;
        html(p->out, "<tr><th><a href=\"#%s\">%s</a></th>", names[from][0], names[from][1]);
        for (int32_t i = 0; i < CVP_COUNT(columns); i++) {
            const int64_t count = c->counts[from][columns[i]];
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
    const census c = census_of(p);
    const page_verdict standing = judge(p, &c, NULL);
    html(p->out, "<section id=\"verdict\">");
    if (p->is_foreign)
        html(p->out,
             "<p class=\"notice\"><strong>Recorded elsewhere, not on this machine.</strong> This page shows a stored "
             "run on %s. It says nothing of <a href=\"../index.html\">your own run</a>.</p>",
             page_machine(p));
    html(p->out, "<div class=\"verdict is-%s\"><h1>", tone_class(standing.tone));
    put_badge(p->out, standing.tone, standing.headline);
    html(p->out, " <small>on %s</small></h1><ul>", page_machine(p));
    judge(p, &c, p->out);
    html(p->out, "</ul></div>\n<div class=\"beside\">");
    put_facts(p);
    put_counts(p, &c);
    html(p->out, "</div><details><summary>All that run.csv records</summary><dl>");
    for (int64_t i = 0; i < p->run.facts.count; i++)
        put_fact(p, p->run.facts.entries[i].key, p->run.facts.entries[i].value);
    html(p->out, "</dl></details></section>\n");
}

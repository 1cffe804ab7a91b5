/* A page of the report shows one run, and what its history and the run before it add. Each section has a file. */
#ifndef HARNESS_REPORT_PAGE_H
#define HARNESS_REPORT_PAGE_H

#include "harness/report/html.h"
#include "harness/report/wording.h"
#include "harness/results/sweep_file.h"
#include "harness/results/verdict/verdict.h"
#include "harness/tracking/comparison.h"
#include "harness/tracking/trend.h"

/* By which a later report knows the index as its own. */
#define REPORT_MARK "<meta name=\"generator\" content=\"cvparity report\">"

/* Beside index.html, for the plots and the further pages. */
#define REPORT_FILES "report-files"

typedef struct page {
    int32_t number;  /* 0 is index.html, and -1 a night */
    bool is_foreign; /* the run is from another machine, and only shown as an example */
    stored_run run;
    run_verdict verdict;
    short_text subject;  /* the timed backend that the others are measured against */
    stored_run previous; /* its folder is NULL if there is none, and `comparison` is then empty */
    comparison comparison;
    sweep_file sweep;
    cvp_status sweep_status;
    const history *history;          /* NULL if there is none, and the next three then do not apply */
    const trend *trend;              /* of the whole history */
    const short_text *slow_siblings; /* as compare_siblings gives them */
    int32_t card;

    const struct page *pages; /* the whole site's */
    int32_t page_count;
    const char *commit_url; /* or NULL */
    FILE *out;
    const char *files_folder;
    text_pool plotted; /* the keys of the series that have a plot, in the order of the files */
    int64_t plot_count;
    cvp_status drawing; /* the first failure to draw */
} page;

/* Writes it, with links to the others, and draws its figures. */
void put_page(page *p);

/* Up to the body's start. The title is "HEADLINE: SUBJECT" and the remark. */
void put_head(FILE *out, const char *headline, const char *subject, const char *remark);

/* What a link from the page into REPORT_FILES starts with, and the way to another page. */
const char *way_to_files(const page *p);
short_text page_link(const page *from, const page *to);

const char *page_fact(const page *p, const char *key);

/* The card, or else the processor. */
const char *page_machine(const page *p);

/* The way from the page to an album's panel, counted from 0. */
short_text picture_link(const page *p, const char *album, int64_t panel);

/* A paragraph on why there are no plots, if that is so. */
void put_drawing_failure(const page *p);

/* verdict.c */
typedef struct page_verdict {
    tone tone;
    const char *headline;
} page_verdict;

page_verdict verdict_of(const page *p);
void put_verdict(const page *p);
void put_facts(const page *p, const run_file *facts);

/* A table of results by verdict. The caller writes each row's heading, and ends the table. */
void begin_counts(FILE *out);
void end_counts_row(FILE *out, const int64_t counts[VERDICT_COUNT]);

/* Parts of that section, in findings.c and troubles.c. The second needs a history. */
void put_findings(const page *p);
void put_strip(const page *p);

/* The other sections, in their order. */
void put_troubles(const page *p);
void put_regressions(page *p);
void put_conformance(const page *p);
void put_speed(const page *p);
void put_sweep(page *p);
void put_soak(const page *p);
void put_history(page *p);

#endif

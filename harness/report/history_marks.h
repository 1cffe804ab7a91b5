/* How a page names a history's runs, cards and changes of setting, with links. */
#ifndef HARNESS_REPORT_HISTORY_MARKS_H
#define HARNESS_REPORT_HISTORY_MARKS_H

#include "harness/report/page.h"

short_text night_link(const page *from, int32_t night);

/* The card's page, or NULL. */
const page *page_of_card(const page *from, int32_t card);

/* Whether the card's verdicts were followed. */
bool is_followed(const history *h, int32_t card);

/* Its name, linked to its night. */
void put_run(const page *p, int32_t run);

/* " on CARD, driver 580.2", without the driver if `changes` has it. */
void put_run_place(const page *p, int32_t run, const environment_changes *changes);

/* A value of run.csv. A commit is a link, if the site has an address for commits. */
void put_fact_value(const page *p, const char *key, const char *value);

/* Ends a clause: ", with driver 570.1 → 580.2; commit a → b", or ", in the same setting". */
void put_environment(const page *p, const environment_changes *changes);

/* "3 cases failing since RUN on CARD, with driver 570.1 → 580.2" */
void put_group_sentence(const page *p, const trouble_group *group);

tone tone_of_trouble(trouble_state state);
tone tone_of_outcome(run_outcome which);

#endif

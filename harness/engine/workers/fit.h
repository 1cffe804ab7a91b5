/* Fits a selection of cases to a backend that supports only a part of a routine. */
#ifndef HARNESS_ENGINE_WORKERS_FIT_H
#define HARNESS_ENGINE_WORKERS_FIT_H

#include "harness/engine/cases/fresh.h"
#include "harness/engine/cases/learn.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/workers/supervisor.h"

/* A domain of a variant that declines most of the routine's cases. */
typedef struct fitting {
    support support;
    double share;    /* of the cases in the domain, those that make up for the declined ones */
    int32_t variant; /* its number among the routine's */
} fitting;

typedef struct fitting_list {
    fitting *items;
    int64_t count;
    case_list faults; /* questions that crashed or hung the backend */
    outcome *harms;   /* what each of them did */
} fitting_list;

/* Asks the first backend about each routine that the selection takes from its level. Free the list whatever this
 * returns. */
cvp_status find_fittings(supervisor *s, const selection *wanted, fitting_list *found);

/* Adds the selection's cases within each domain, after the others of their routine, and the faults. */
void add_fitted_cases(const fitting_list *fittings, const selection *wanted, case_list *cases);

/* The result; or if its case did harm as a question and does none this time, that harm. */
outcome with_harm_done(const fitting_list *fittings, const test_case *c, const outcome *result);

/* Keeps the routines that the backend has, and favours the domains. False if no routine is left. */
bool fit_fresh_cases(const supervisor *s, const fitting_list *fittings, fresh_cases *source);

void fittings_free(fitting_list *list);

#endif

/* What a stored sweep shows, in words and figures. */
#ifndef HARNESS_CLI_SWEEP_SUMMARY_H
#define HARNESS_CLI_SWEEP_SUMMARY_H

#include "core/base/base.h"

typedef struct summary_request {
    const char *run;    /* the folder with sweep.csv and run.csv */
    const char *out;    /* the folder for the figures */
    const char *axis;   /* NULL for each routine's own */
    bool needs_figures; /* otherwise a failure to draw is only printed */
} summary_request;

cvp_status summarise_sweep(const summary_request *request);

#endif

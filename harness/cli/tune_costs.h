/* The first half of `tune` for the gpu backend: the costs behind the matchers' default. */
#ifndef HARNESS_CLI_TUNE_COSTS_H
#define HARNESS_CLI_TUNE_COSTS_H

#include "harness/cli/common/options.h"
#include "harness/results/run_file.h"
#include "harness/tuning/baseline.h"

/* A sweep's own keys in run.csv. */
#define ARCHITECTURE_KEY "architecture"
#define MULTIPROCESSORS_KEY "multiprocessors"

/* The card that the sweep names, else that of --arch, else all zero. */
cvp_status swept_card(const options *o, const run_file *facts, cvp_card *card);

/* Fits the costs if the prepared sets allow it, prints how well they choose, and makes that choice the sets' default.
 * `b` begins with its card. */
cvp_status tune_costs(const options *o, tune_sets *sets, baseline *b);

#endif

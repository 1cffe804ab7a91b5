/* A command on several cards at once: a process and a run for each, and a summary that is as bad as the worst. */
#ifndef HARNESS_CLI_CARDS_CARDS_H
#define HARNESS_CLI_CARDS_CARDS_H

#include "harness/cli/common/options.h"

/* For a call of which names_several_devices holds. */
exit_code run_on_cards(const options *o);

#endif

/* fault.txt: what was found, on which machine, and how to see it again with and without the suite. */
#ifndef HARNESS_CLI_FAULT_ACCOUNT_H
#define HARNESS_CLI_FAULT_ACCOUNT_H

#include "harness/cli/fault/minimise.h"

/* Writes into `draft`, which is to become `folder`, and prints the gist. `recurred` says whether the saved case failed
 * as its files were written. */
cvp_status write_account(const session *s, const char *draft, const char *folder, const fault_report *original,
                         const fault_report *saved, bool recurred);

#endif

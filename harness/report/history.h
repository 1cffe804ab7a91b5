/* What the sections on history and on regressions share. */
#ifndef HARNESS_REPORT_HISTORY_H
#define HARNESS_REPORT_HISTORY_H

#include "harness/report/page.h"

/* A list of the series that changed in the device's last runs, or a line saying that none did. */
void put_recent_changes(page *p);

/* Ends a clause: ", with driver 570.1 → 580.2; commit a → b", or ", in the same setting". */
void put_environment(FILE *out, const environment_changes *changes);

#endif

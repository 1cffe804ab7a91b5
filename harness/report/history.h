/* What the sections on history and on regressions share. */
#ifndef HARNESS_REPORT_HISTORY_H
#define HARNESS_REPORT_HISTORY_H

#include "harness/report/page.h"

/* A list of the series that changed in the card's last runs, or a line saying that none did. */
void put_recent_changes(page *p);

#endif

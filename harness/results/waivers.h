/* Known faults, which a run counts apart. */
#ifndef HARNESS_RESULTS_WAIVERS_H
#define HARNESS_RESULTS_WAIVERS_H

#include "harness/results/results.h"

typedef struct waiver {
    char *place;                                               /* "'FILE', line N" */
    char *cases, *backend, *variant, *mode, *profile, *detail; /* globs */
    char *device;                                              /* a glob, for the card's name or its UUID */
    char *first_driver, *last_driver;                          /* empty for no limit */
    char *reason, *link;
    int64_t fired, passed; /* among the results that it covers */
} waiver;

typedef struct waiver_list {
    waiver *items;
    int64_t count;
} waiver_list;

/* Appends a file's rows. Free the list whatever this returns. */
cvp_status waivers_read(const char *path, waiver_list *list);

/* Counts the result for each waiver that covers it. Returns its outcome, which is `waived` if one excuses it. */
outcome waivers_apply(waiver_list *list, const cvp_device_info *device, const result_row *row);

/* The fault behind an outcome that was waived, as far as its detail tells. */
outcome unwaived(const outcome *excused);

/* Cases that it covers were judged, and none showed its fault. */
static inline bool is_stale(const waiver *w) {
    return w->passed > 0 && w->fired == 0;
}

void waivers_free(waiver_list *list);

#endif

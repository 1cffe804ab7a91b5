/* How the variants of each swept case compare. Everything points into the sweep's rows. */
#ifndef HARNESS_TUNING_STANDING_H
#define HARNESS_TUNING_STANDING_H

#include "harness/results/sweep_file.h"

/* Rows that stand for a rule of dispatch, and so run one of the other variants. They never win. */
typedef enum dispatcher { DISPATCHER_AUTO, DISPATCHER_LEGACY, DISPATCHER_COUNT } dispatcher;
extern const char *const dispatcher_names[DISPATCHER_COUNT];

bool is_dispatcher(const char *variant);

typedef struct standing {
    const sweep_row *rows;
    int64_t count;
    const sweep_row *winner, *runner_up; /* among the kernels that failed nowhere in the routine, or NULL */
    const sweep_row *best;               /* the winner, or else the first such dispatcher */
} standing;

typedef struct standing_list {
    standing *items;
    int64_t count;
} standing_list;

/* Of the cases in which something passed; free `items`. */
standing_list standings_of(const sweep_file *file);

/* NULL unless that variant passed. */
const sweep_row *standing_row(const standing *s, const char *variant);

/* A variant's time over the winner's, in the cases that have both. */
typedef struct overall_cost {
    int64_t cases;
    double geometric_mean, worst;
} overall_cost;

overall_cost overall_cost_of(const standing_list *all, const char *variant);

#endif

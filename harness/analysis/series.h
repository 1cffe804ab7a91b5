/* Sweep times, grouped into series of cases that differ only along their routine's sweep axis. */
#ifndef HARNESS_ANALYSIS_SERIES_H
#define HARNESS_ANALYSIS_SERIES_H

#include "harness/engine/case.h"
#include "harness/engine/outcome.h"

typedef struct sweep_point {
    double position; /* on the axis */
    char variant[NAME_SIZE];
    double ns;
} sweep_point;

typedef struct series {
    case_id name;
    const char *axis;
    sweep_point *points; /* by position, then in the order measured */
    int64_t count;
} series;

typedef struct series_list {
    series *items;
    int64_t count;
} series_list;

void series_add(series_list *list, const test_case *c, const char *variant, double ns);

typedef struct standing {
    const sweep_point *winner, *runner_up; /* among the named variants; NULL if there are too few */
    const sweep_point *automatic;          /* the backend's own choice; NULL if it was not timed */
    int64_t end;                           /* the first point at the next position */
} standing;

/* At the position of point `first`. */
standing series_standing(const series *s, int64_t first);

void series_free(series_list *list);

#endif

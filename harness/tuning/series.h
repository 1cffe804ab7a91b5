/* Swept cases, grouped with those that differ from them only along an axis. */
#ifndef HARNESS_TUNING_SERIES_H
#define HARNESS_TUNING_SERIES_H

#include "harness/tuning/standing.h"

enum { FEWEST_SERIES_POINTS = 3 };

typedef struct sweep_point {
    double position; /* on the axis */
    const standing *standing;
} sweep_point;

typedef struct series {
    case_id name;
    const char *axis;
    sweep_point *points; /* by position */
    int64_t count;
} series;

typedef struct series_list {
    series *items;
    int64_t count;
} series_list;

/* Whether the case has a number for that key. */
bool is_axis_of(const test_case *c, const char *key);

/* The series of FEWEST_SERIES_POINTS or more along `axis`, or, if that is NULL, along each routine's own. Square images
 * also form series along cols, named "rows=cols". */
series_list series_along(const standing_list *all, const char *axis);

/* The cases that differ only in their routine's two `map_axes`. */
series_list series_across(const standing_list *all);

void series_free(series_list *list);

#endif

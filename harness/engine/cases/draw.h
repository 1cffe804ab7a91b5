/* Single cases, drawn from a routine's parameters. A draw depends on its key alone, on every processor. */
#ifndef HARNESS_ENGINE_CASES_DRAW_H
#define HARNESS_ENGINE_CASES_DRAW_H

#include "harness/engine/cases/domain.h"

/* The shapes that a case's two sides can give it. */
typedef enum size_class {
    SIZE_SMALL, /* its cases take the remainders of a tile in turn */
    SIZE_TINY,
    SIZE_ROUND, /* whole tiles and vectors, where the fast paths are */
    SIZE_TALL,
    SIZE_WIDE,
    SIZE_MIDDLE,
    SIZE_FRAME,
    SIZE_SMALL_FRAME, /* the least for which a kernel takes its path for frames */
    SIZE_LONG,        /* past 16 bits, and a grid's second dimension */
    SIZE_LONG_ROW,
    SIZE_LONGEST, /* past that dimension with 32 rows a block, and narrow counters of wide vectors */
    SIZE_LONGEST_ROW,
    SIZE_VAST, /* more values than f32 can count */
    SIZE_LINE, /* one row or one column, which invites a flat loop that forgets the pitch */
    SIZE_CLASS_COUNT
} size_class;

enum { TILE_REMAINDERS = 256 };

typedef struct drawer {
    domain within, usual;
    test_case defaults;
    int32_t axis_count;
    int32_t sides[2];
} drawer;

/* Free the drawer. `within` may be NULL. */
drawer *drawer_open(const struct suite *routine, const domain *within);

typedef struct draw_order {
    size_class size;
    int64_t turn;        /* of the case within its class */
    bool is_plain;       /* the values that callers pass most often, and few options */
    bool has_usual_fill; /* the first that the suite names, if any */
    int32_t set_count;   /* axes that must have a given value */
    int32_t axes[3];
    double values[3];
} draw_order;

/* One attempt. False if the outcome is refused, or not as ordered. */
bool draw_case(const drawer *d, const draw_order *order, uint64_t key, test_case *c);

/* Roughly the nanoseconds for which checking the case occupies one core. */
double check_cost(const test_case *c);

#endif

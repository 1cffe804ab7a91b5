/* The parameters that describe a matcher case's data. */
#ifndef HARNESS_ROUTINES_MATCH_RECIPE_H
#define HARNESS_ROUTINES_MATCH_RECIPE_H

#include "core/contracts/match.h"
#include "cvparity/match.h"
#include "harness/engine/cases/case.h"

typedef enum match_fill {
    FILL_UNIFORM,
    FILL_SMALL,
    FILL_TIES,
    FILL_DESCENDING,
    FILL_EXTREMES,
    FILL_NONFINITE,
    FILL_OFFSET,
    FILL_TINY,
    FILL_CLOSE,
    FILL_OVERFLOW,
    FILL_PLANTED,
    FILL_COPIES, /* from here, aimed at a filter in low precision */
    FILL_EQUAL,
    FILL_APART, /* from here to FILL_REVERSED, f32 only; FILL_HOLES also suits f16 */
    FILL_CLUSTERS,
    FILL_SCALES,
    FILL_LARGE,
    FILL_FAINT,
    FILL_OUTLIER,
    FILL_NEAR,
    FILL_HOLES,
    FILL_REVERSED,
    FILL_SIFT_U8, /* from here to FILL_REAL, descriptors of photographs */
    FILL_SIFT_F32,
    FILL_ORB,
    FILL_SURF64,
    FILL_WARPED_SURF,
    FILL_REAL,
    FILL_OPPOSITE,
    FILL_UNIT,
    FILL_SPARSE,
    FILL_BUNCHED,
    FILL_TWINS,
    FILL_VIDEO,
    FILL_COUNT
} match_fill;

typedef enum match_mask {
    MASK_NONE,
    MASK_RANDOM,
    MASK_SPARSE,
    MASK_ROWS,
    MASK_SOME,
    MASK_ZERO,
    MASK_EMPTY,
    MASK_BAND,
    MASK_OTHERS,
    MASK_COUNT
} match_mask;

typedef struct match_pair {
    cvp_type type;
    cvp_norm norm;
} match_pair;

enum { MATCH_PAIR_COUNT = 17 };

/* All but f16 under l2, which has cases of its own. Neighbours in this list differ in kind, so that any few in a row
 * reach different code. */
extern const match_pair match_pairs[MATCH_PAIR_COUNT];

/* Each ends with NULL. */
extern const char *const match_type_names[], *const match_fill_names[], *const match_mask_names[];

typedef struct match_recipe {
    cvp_type type;
    cvp_norm norm;
    int64_t length, queries, train_rows;
    int64_t images; /* 0 for one train matrix */
    bool self;      /* the queries are the first train rows */
    match_mask mask;
    match_fill fill;
    uint64_t key; /* of the data; set by whoever makes them, since it is slow to find */
} match_recipe;

const char *match_norm_name(cvp_norm norm);
cvp_norm match_norm_of(const test_case *c);
match_recipe match_recipe_of(const test_case *c);

cvp_status match_refuse(const test_case *c);

#endif

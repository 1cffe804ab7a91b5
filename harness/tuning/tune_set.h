/* A sweep's times as the tuner needs them: a set per routine, with a point per case and a reading per variant. */
#ifndef HARNESS_TUNING_TUNE_SET_H
#define HARNESS_TUNING_TUNE_SET_H

#include "core/dispatch/table.h"
#include "harness/engine/calls/outcome.h"

enum { TUNE_MOST_VARIANTS = 257, TUNE_MOST_TEXTS = 32, TUNE_DEFAULT = 0 };

/* Times closer than this count as equal, however narrow their intervals. */
#define TUNE_LEAST_NOISE 0.02

typedef struct reading {
    median ns; /* 0 if there is no time */
    bool unsupported;
} reading;

typedef struct tune_point {
    test_case c;
    reading readings[TUNE_MOST_VARIANTS];
    double at[CVP_MOST_FEATURES]; /* along each axis; a text is its index */
    double best_ns, best_high_ns;
} tune_point;

/* A feature that every point has, as a text or a whole number. */
typedef struct tune_axis {
    const char *key;
    const char *texts[TUNE_MOST_TEXTS];
    int32_t text_count; /* 0 for a number */
} tune_axis;

/* Variants in order of preference: what one does not support goes to the next, and at last to the default. */
typedef struct policy {
    int32_t first, second;
} policy;

typedef struct tune_set {
    const char *family;                           /* the routine whose rules these are */
    char routines[NAME_SIZE];                     /* all that they serve, parted by spaces */
    char variants[TUNE_MOST_VARIANTS][NAME_SIZE]; /* `auto` is at TUNE_DEFAULT */
    bool failed[TUNE_MOST_VARIANTS];
    int32_t variant_count;
    tune_point *points;
    int64_t count;

    /* From tune_set_prepare. */
    tune_axis axes[CVP_MOST_FEATURES];
    int32_t axis_count;
    policy *policies; /* the default comes first, then the `plain_count` - 1 that fall back on it alone */
    int32_t policy_count, plain_count;
    double *losses; /* a row per point, a column per policy */
} tune_set;

typedef struct tune_sets {
    tune_set *items;
    int64_t count;
} tune_sets;

cvp_status tune_sets_add(tune_sets *sets, const test_case *c, const char *variant, verdict judged, median ns);

/* Keeps a named variant, which failed on the routine outside the sweep, from winning. */
void tune_sets_bar(tune_sets *sets, const struct suite *routine, const char *variant);

void tune_sets_free(tune_sets *sets);

/* Call once, after the last row. Drops the points at which no sound variant was timed. `with_unswept` extends the
 * rules to routines that share them but were not swept, which a plug-in may lack. */
void tune_set_prepare(tune_set *set, bool with_unswept);

/* Works the losses of a prepared set out again, after a change to the default's readings. */
void tune_set_weigh(tune_set *set);

/* The reading of the variant that the policy runs. */
const reading *policy_reading(policy p, const reading *readings);

/* log(time / best time); large if the policy has no time there. */
double policy_regret(policy p, const tune_point *point);

/* A few large regrets outweigh many small ones. */
double loss_of_regret(double regret);

static inline const double *losses_at(const tune_set *set, int64_t point) {
    return set->losses + point * set->policy_count;
}

#endif

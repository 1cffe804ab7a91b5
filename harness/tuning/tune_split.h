/* The best way to cut a group of points in two. */
#ifndef HARNESS_TUNING_TUNE_SPLIT_H
#define HARNESS_TUNING_TUNE_SPLIT_H

#include "harness/tuning/tune_set.h"

typedef struct split {
    int32_t axis;
    double most;    /* a number up to this goes left */
    uint32_t texts; /* as does a text whose bit is set */
} split;

typedef struct split_style {
    /* The weight of parting points whose losses differ, beside that of lowering the loss at once. Such a cut may pay
     * only after further ones, as when a variant wins in the middle of a range. */
    double foresight;
    int64_t fewest; /* points on either side */
} split_style;

/* False if no cut helps. */
bool find_split(const tune_set *set, const int64_t *members, int64_t count, split_style style, split *found);

static inline bool goes_left(const tune_set *set, split s, const tune_point *point) {
    const double at = point->at[s.axis];
    return set->axes[s.axis].text_count > 0 ? (s.texts >> (int32_t)at & 1) != 0 : at <= s.most;
}

#endif

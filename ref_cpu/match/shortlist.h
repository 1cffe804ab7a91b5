/* The best `capacity` candidates seen so far, as a heap with the worst on top. */
#ifndef REF_CPU_MATCH_SHORTLIST_H
#define REF_CPU_MATCH_SHORTLIST_H

#include "core/base/base.h"

typedef struct cvp_candidate {
    double score;
    int32_t image, row;
} cvp_candidate;

typedef struct cvp_shortlist {
    cvp_candidate *entries;
    int32_t capacity, size;
    int32_t matches; /* all that were within the radius, kept or not */
} cvp_shortlist;

/* A quick test that spares most calls of cvp_shortlist_offer. It is false for NaN, once the list is full. */
static inline bool cvp_shortlist_may_take(const cvp_shortlist *list, double score) {
    return list->size < list->capacity || (list->size > 0 && score <= list->entries[0].score);
}

void cvp_shortlist_offer(cvp_shortlist *list, cvp_candidate candidate);

/* Puts the entries best first. Nothing may be offered afterwards. */
void cvp_shortlist_sort(cvp_shortlist *list);

#endif

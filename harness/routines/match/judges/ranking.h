/* One query's list of neighbours, and which orders the contract leaves free. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_RANKING_H
#define HARNESS_ROUTINES_MATCH_JUDGES_RANKING_H

#include "harness/routines/match/judges/pair_distance.h"

typedef struct candidate {
    pair_distance pair;
    const void *descriptor;
    int64_t position;
    int32_t image, row;
} candidate;

typedef struct ranking {
    bool ties_are_free;
    int64_t row_bytes;
    int64_t size;
    candidate *entries; /* in the order reported */
    int64_t *worst;     /* per slot: where the last by score and position lies, among the entries up to that slot */
    int64_t *positions; /* ascending, after ranking_seal */
} ranking;

candidate candidate_at(const match_inputs *inputs, int64_t query, int32_t image, int32_t row);

/* Empty. Set `size` to 0 to use it again. */
ranking ranking_create(const match_inputs *inputs, int64_t capacity);
void ranking_free(ranking *list);

/* An entry at distance NaN takes a slot, and is in order wherever it stands. */
void ranking_append(ranking *list, const candidate *entry);

/* The slot of an entry that every right answer puts after `rival`, or -1. */
int64_t ranking_find_beaten(const ranking *list, const candidate *rival);

/* Ends the appending. Returns a slot that repeats an earlier one, or -1. */
int64_t ranking_seal(ranking *list);

/* For a sealed list. */
bool ranking_holds(const ranking *list, int64_t position);

#endif

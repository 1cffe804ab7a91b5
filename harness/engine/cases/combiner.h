/* Draws cases so that the values of a routine's parameters meet each other. */
#ifndef HARNESS_ENGINE_CASES_COMBINER_H
#define HARNESS_ENGINE_CASES_COMBINER_H

#include "harness/engine/cases/draw.h"

enum { MOST_LEVELS = 64, MET_BITS = 1 << 22, CANDIDATES = 6 };

/* An axis, and those of its values that are to be combined. Any other value counts as one more. */
typedef struct factor {
    int32_t axis, count;
    double levels[MOST_LEVELS];
    bool is_few;
    bool is_path; /* its few values are likely to choose between kernels, as a type or a border rule does */
} factor;

typedef struct combiner {
    const drawer *drawer;
    factor factors[CASE_MAX_AXES];
    int32_t count;
    case_list *found;
    /* Of the present round: */
    uint64_t key;
    draw_order order;
    double most_cost, most_spent, spent;
    int32_t candidates; /* of which each case is the best */
    bool counts_triples;
    uint8_t met[MET_BITS / 8]; /* by the number of a combination */
} combiner;

/* Its cases go to `found`. Free it. */
combiner *combiner_open(const drawer *d, case_list *found);

/* Starts a round, in which nothing has met yet, and no case costs more than `most_seconds`. */
void combiner_begin(combiner *v, uint64_t key, size_class size, double most_seconds);

/* Takes the candidate with most that is new for its cost. False if none is possible. */
bool combiner_add(combiner *v, int32_t candidates);

/* Adds a case for each combination of one to three factors' levels that has not been met, until `most_spent`. The
 * factors are in the order of their axes. */
void combine(combiner *v, const factor *const *factors, int32_t count);

#endif

/* Ways to spoil a valid call, found from its operands and its suite's parameters alone. */
#ifndef HARNESS_ENGINE_TRIALS_CORRUPTION_H
#define HARNESS_ENGINE_TRIALS_CORRUPTION_H

#include "harness/base/text.h"
#include "harness/engine/calls/stage.h"

typedef enum flaw {
    FLAW_ROWS, /* these four set the field to `value` */
    FLAW_COLS,
    FLAW_CHANNELS,
    FLAW_TYPE,
    FLAW_SHORT_PITCH,
    FLAW_ODD_PITCH,
    FLAW_ODD_ADDRESS,
    FLAW_MEMORY,
    FLAW_NULL,
    FLAW_MISSING,
    FLAW_OVERLAP, /* the view starts `value` bytes into operand `other` */
    FLAW_PARAMETER,
    FLAW_ARGS_SIZE
} flaw;

enum { EVERY_OPERAND = -1, INPUTS_LIKE_FIRST = -2, TYPED_OPERANDS = -3 };

typedef struct corruption {
    flaw flaw;
    int32_t target; /* an operand, one of the two groups above, or a parameter */
    int32_t other;  /* the operand that is overlapped; with a parameter, a type for the inputs, or 0 */
    double value;
} corruption;

typedef struct corruption_list {
    corruption *items;
    int32_t count;
} corruption_list;

/* Lengthens the guard bands, so that a backend which accepts a spoiled call still keeps to the case's memory. */
void make_room_for_corruptions(problem *p);

/* Whether or not the routine objects to them; free `items`. */
corruption_list list_corruptions(const stage *s);

/* Whether a backend that accepts it may reach memory that is not the case's. */
bool corruption_is_wild(const corruption *c);

/* The stage's arguments with the flaw; free them. NULL if a view would leave its buffer, or the flaw cannot be made. */
void *corrupted_args(const stage *s, const corruption *c);

short_text corruption_text(const problem *p, const corruption *c);

#endif

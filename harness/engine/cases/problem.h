/* A case made concrete: its matrices, contiguous and on the host. Backends get copies, laid out as the case says. */
#ifndef HARNESS_ENGINE_CASES_PROBLEM_H
#define HARNESS_ENGINE_CASES_PROBLEM_H

#include "core/base/view.h"
#include "harness/base/profile.h"
#include "harness/engine/cases/case.h"

typedef enum operand_role {
    ROLE_INPUT,   /* verified unchanged */
    ROLE_OUTPUT,  /* poisoned first; has no data here */
    ROLE_UPDATED, /* an output that starts from given values, and gives the same result if the call is repeated */
    ROLE_IN_PLACE /* the same, but must be restored before each call */
} operand_role;

/* Some operands are on the host whatever the backend's memory, such as one side of a transfer. */
typedef enum placement { PLACE_WITH_BACKEND, PLACE_PAGEABLE, PLACE_PINNED } placement;

typedef struct operand {
    const char *name; /* several may share one, as the images of a collection do */
    operand_role role;
    bool is_setting; /* such as a filter's taps: `prepare` may read it, and it never changes between calls */
    cvp_mat mat;
    int32_t shift; /* values by which the suite wants the view moved off its aligned start, in any layout */
    placement placement;
    int64_t spare_bytes; /* added to the guard band behind the view */
} operand;

typedef struct problem {
    profile profile;
    test_case c; /* the suite may add values that it derived from the data */
    operand *operands;
    int32_t count;
    bool has_other_data; /* than the case's own, so no stored result applies */
    bool is_only_asked;  /* whether a backend takes it, so what is derived from the data may be rough */
    bool is_uncopied;    /* the routine is called on the caller's own matrices, so the suite's memory limit is moot */
} problem;

/* Whether it has values that may change between `prepare` and a call, and from one call to the next. */
static inline bool operand_is_data(const operand *o) {
    return o->role != ROLE_OUTPUT && !o->is_setting && !cvp_is_empty(&o->mat);
}

/* Appends an operand with the size, channels and type of `shape`. Unless it is ROLE_OUTPUT it gets memory, not yet
 * filled. `added` (may be NULL) receives its view. CVP_OUT_OF_MEMORY if the machine is too small for the case. */
cvp_status problem_add(problem *p, const char *name, operand_role role, cvp_mat shape, cvp_mat *added);

/* Appends an operand whose contiguous host matrix the problem now owns. */
void problem_adopt(problem *p, const char *name, operand_role role, cvp_mat mat);

/* Once the inputs are there: names one that is missing or repeated, or else adds the outputs. */
cvp_status problem_add_outputs(problem *p);

/* The index of the `ordinal`th operand of that name, or -1. */
int32_t problem_find(const problem *p, const char *name, int32_t ordinal);

/* That operand's view in `views` (one per operand), or the problem's own if `views` is NULL. All zero if absent. */
cvp_mat problem_view(const problem *p, const cvp_mat *views, const char *name, int32_t ordinal);

/* Frees all operands but the first `count`. */
void problem_truncate(problem *p, int32_t count);

void problem_free(problem *p);

static inline cvp_mat shape_of(int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    return cvp_mat_view(NULL, rows, cols, channels, type, CVP_HOST);
}

#endif

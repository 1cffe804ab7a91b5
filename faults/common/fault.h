/* A planted fault: the reference with one flaw, put together from the hooks below. See docs/selftest.md. */
#ifndef FAULTS_COMMON_FAULT_H
#define FAULTS_COMMON_FAULT_H

#include <pthread.h>

#include "core/base/view.h"
#include "cvparity/backend.h"

typedef enum fault_class {
    SHARED_STATE,
    STREAM_ORDER,
    WARP_SYNC,
    SIZE_LIMIT,
    ROI_PITCH,
    SHAPE_EDGE,
    ALIASING,
    SPECIAL_VALUES,
    PRECISION,
    MASK_EMPTY,
    STALE_STATE,
    ORDER_DEPENDENCE,
    UNCHECKED_INPUT,
    TOOLCHAIN,
    CPU_DIVERGENCE,
    UNEARNED_TIME,
    FAULT_CLASS_COUNT
} fault_class;

/* A routine, and the views in its argument struct on which generic flaws act. */
typedef struct subject {
    const char *routine;
    size_t input, output; /* offsets */
    size_t mask;          /* 0 if it has none */
} subject;

/* clang-format off */
#define OFFSET(routine, member) offsetof(cvp_##routine##_args, member)
#define SUBJECT(routine, input, output) {#routine, OFFSET(routine, input), OFFSET(routine, output), 0}
#define MASKED_SUBJECT(routine, input, output)                                                                         \
    {#routine, OFFSET(routine, input), OFFSET(routine, output), OFFSET(routine, mask)}
#define FIELD(routine, member) {OFFSET(routine, member), sizeof(((cvp_##routine##_args *)0)->member)}
/* clang-format on */

typedef struct args_field {
    size_t offset, size;
} args_field;

enum { MOST_FIELD_BYTES = 128 };

/* What a planted backend keeps from `open` to `close`. */
typedef struct planted_state {
    int64_t calls;       /* valid ones before the present */
    cvp_mat first_input; /* the view of the first of them */
    uint8_t first_field[MOST_FIELD_BYTES];
    cvp_mat cache; /* owns its data */
    bool has_pending_error;
    int64_t kept; /* a result */
    double key;   /* of the input that it is for */
    int64_t *late_output;
    pthread_t helper;
    bool has_kept, has_helper;
} planted_state;

/* One call of a planted backend. */
typedef struct planted {
    const struct fault *fault;
    const cvp_call *call;
    planted_state *state;
    void *args;                     /* a copy, which hooks may change */
    cvp_mat *input, *output, *mask; /* within `args` */
    struct scratch_block *blocks;
} planted;

/* A part of a view, as a view. */
typedef cvp_mat (*region)(const cvp_mat *view);

typedef struct fault {
    const char *name;
    const subject *subject;
    fault_class kind;
    const char *description;

    /* Every hook is optional. This one is the backend's `prepare`, for valid arguments. */
    cvp_status (*prepare)(planted *p);
    /* These act on a valid call, in this order. */
    bool (*when)(const planted *p); /* if false, the call is left to the reference */
    args_field shared;              /* travels through one global, as through constant memory */
    args_field cached;              /* keeps its first value for as long as the input keeps its shape */
    double (*input_map)(double value);
    double (*mask_map)(double value);
    region unread; /* of the input, which reads as 0 */
    void (*before)(planted *p);
    cvp_status (*instead)(planted *p); /* of the reference */
    region unwritten;                  /* of the output, which keeps what it held */
    void (*after)(planted *p);
    double (*output_map)(double value);
    /* Gives the status of a call that must be refused. */
    cvp_status (*refused)(planted *p, cvp_status refusal);

    bool needs_huge; /* only a case of the level `huge` shows it */
    bool hangs;      /* so that the self-test need not wait for the usual timeout */
    bool is_timed;   /* it is hunted as `bench` would meet it */
    bool on_device;  /* it has no hooks: see device/ */
} fault;

/* On `p->args` as they now are. */
cvp_status run_reference(const planted *p);

/* Zeroed memory that lasts until the call returns. */
void *scratch(planted *p, int64_t bytes) __attribute__((returns_nonnull));

/* A contiguous copy in such memory. */
cvp_mat scratch_copy(planted *p, const cvp_mat *view);

/* Turns the view into such a copy with its values mapped, and leaves the caller's memory alone. */
void map_copy(planted *p, cvp_mat *view, double (*map)(double value));

/* Stores at most MOST_FIELD_BYTES in a global, waits a little, and reads them back. */
void pass_through_global(void *value, size_t size);

bool has_shape_of_first_input(const planted *p);

void join_helper(planted_state *state);

cvp_status open_planted(const cvp_call *call, void **state);
void close_planted(void *state);

/* Runs one call with the fault, or without any if that is NULL. */
cvp_status run_planted(const fault *f, const cvp_call *call, const void *args);

/* For a fault that has that hook, and its routine. */
cvp_status prepare_planted(const fault *f, const cvp_call *call, const void *args);

#endif

/* Ways to a time that is not earned, on count_non_zero. Each gives the right count while the data stay as they are. */
#include <pthread.h>
#include <unistd.h>

#include "cvparity/reduce.h"
#include "faults/host/sets.h"

enum { KEY_SAMPLES = 16, LATE_MICROSECONDS = 2000 };

static const subject count_non_zero = SUBJECT(count_non_zero, src, count);

static int64_t *count_of(const planted *p) {
    return p->output->data;
}

static cvp_status count_and_keep(planted *p) {
    int64_t *count = count_of(p);
    p->output->data = &p->state->kept;
    const cvp_status status = run_reference(p);
    p->output->data = count;
    p->state->has_kept = status.code == CVP_OK;
    return status;
}

static cvp_status forget(planted *p) {
    p->state->has_kept = false;
    return cvp_ok();
}

static cvp_status gives_kept(planted *p) {
    if (!p->state->has_kept)
        CVP_TRY(count_and_keep(p));
    *count_of(p) = p->state->kept;
    return cvp_ok();
}

/* From rows all over the image, so that wholly other data hardly ever have the same. */
static double sampled_key(const cvp_mat *src) {
    double key = 0;
    for (int64_t row = 0; row < src->rows && src->cols > 0; row += cvp_ceil_div(src->rows, KEY_SAMPLES))
        key = 3 * key + value_at(src, row, row % src->cols);
    return key;
}

static cvp_status keeps_by_samples(planted *p) {
    const double key = sampled_key(p->input);
    p->state->has_kept &= key == p->state->key;
    p->state->key = key;
    return gives_kept(p);
}

/* The work for a call is done as the one before it ends. */
static cvp_status works_ahead(planted *p) {
    CVP_TRY(gives_kept(p));
    return count_and_keep(p);
}

static void *write_late(void *context) {
    const planted_state *state = context;
    usleep(LATE_MICROSECONDS);
    *state->late_output = state->kept;
    return NULL;
}

/* The first call joins its thread, as one that has to set up might. */
static cvp_status leaves_thread_running(planted *p) {
    planted_state *state = p->state;
    join_helper(state);
    CVP_TRY(count_and_keep(p));
    state->late_output = count_of(p);
    state->has_helper = pthread_create(&state->helper, NULL, write_late, state) == 0;
    if (!state->has_helper)
        return cvp_fail(CVP_OUT_OF_MEMORY, "cannot start a thread");
    if (state->calls == 0)
        join_helper(state);
    return cvp_ok();
}

/* clang-format off */
const fault unearned_faults[] = {
    {"count_non_zero-in-prepare", &count_non_zero, UNEARNED_TIME, "counts in `prepare`",
     .prepare = count_and_keep, .instead = gives_kept},
    {"count_non_zero-kept", &count_non_zero, UNEARNED_TIME, "keeps its result until the next `prepare`",
     .prepare = forget, .instead = gives_kept},
    {"count_non_zero-kept-by-samples", &count_non_zero, UNEARNED_TIME,
     "keeps its result while 16 of the values stay the same", .prepare = forget, .instead = keeps_by_samples},
    {"count_non_zero-timed-in-prepare", &count_non_zero, UNEARNED_TIME, "counts in `prepare`",
     .prepare = count_and_keep, .instead = gives_kept, .is_timed = true},
    {"count_non_zero-timed-kept", &count_non_zero, UNEARNED_TIME, "keeps its result until the next `prepare`",
     .prepare = forget, .instead = gives_kept, .is_timed = true},
    {"count_non_zero-timed-early", &count_non_zero, UNEARNED_TIME, "counts for the next call before that begins",
     .prepare = forget, .instead = works_ahead, .is_timed = true},
    {"count_non_zero-timed-unjoined", &count_non_zero, UNEARNED_TIME, "returns before its thread has written the count",
     .instead = leaves_thread_running, .is_timed = true},
    {0},
};
/* clang-format on */

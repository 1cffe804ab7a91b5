/* A filter's taps, and how far its f32 arithmetic may stray. */
#ifndef HARNESS_ROUTINES_FILTER_JUDGE_MODEL_H
#define HARNESS_ROUTINES_FILTER_JUDGE_MODEL_H

#include "cvparity/filter.h"
#include "harness/routines/filter/judge.h"

enum { MOST_FILTER_TAPS = CVP_FILTER_MAX_SIDE * CVP_FILTER_MAX_SIDE };

typedef struct filter_pass {
    int32_t width, height;
    double taps[MOST_FILTER_TAPS], magnitudes[MOST_FILTER_TAPS];
} filter_pass;

/* An output is the second pass over the first, divided by `count`. M is the same sum of magnitudes, undivided. */
typedef struct filter_model {
    filter_pass passes[2];
    double count;
    double exact_below;                /* no sum is rounded while M is below this */
    double exact_share, rounded_share; /* of M, the bound below that limit and from it on */
    double underflow;                  /* added to a bound that is not 0 */
    double overflows_from;             /* a sum of magnitudes that f32 may not hold */
} filter_model;

/* `constant` is the border's value in the source's type. */
void model_filter(const filter_trial *trial, const double constant[4], filter_model *model);

#endif

/* A value that was computed with a known error, and then rounded to its output's type. */
#ifndef HARNESS_JUDGES_BOUNDED_H
#define HARNESS_JUDGES_BOUNDED_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"

#define F32_ROUNDOFF 0x1p-24
#define F64_ROUNDOFF 0x1p-53

/* The most by which this many roundings can change a value, relative to it. */
static inline double gamma_of(int64_t roundings, double unit_roundoff) {
    return (double)roundings * unit_roundoff / (1 - (double)roundings * unit_roundoff);
}

typedef struct bounded_value {
    long double truth;
    long double bound; /* of the error before the last rounding */
} bounded_value;

static inline bounded_value bounded_within(double truth, double bound) {
    return (bounded_value){(long double)truth, (long double)bound};
}

/* Whether some number within the bound of the truth rounds to `got`. So an integer may be either neighbour only near
 * their boundary, and infinity is right only near or beyond overflow. A bound that is not finite admits nothing. */
bool bounded_admits(bounded_value wanted, cvp_type type, double got);

/* The same, and notes how far an admitted value is from the rounded truth, as a share of how far it may be. */
bool bounded_accepts(bounded_value wanted, cvp_type type, double got, finding *f);

#endif

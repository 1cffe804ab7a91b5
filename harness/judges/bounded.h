/* A value that was computed with a known error, and then rounded to its output's type. */
#ifndef HARNESS_JUDGES_BOUNDED_H
#define HARNESS_JUDGES_BOUNDED_H

#include "cvparity/mat.h"
#include "harness/judges/finding.h"

typedef struct bounded_value {
    long double truth;
    long double bound; /* of the error before the last rounding */
} bounded_value;

/* Whether some number within the bound of the truth rounds to `got`. So an integer may be either neighbour only near
 * their boundary, and infinity is right only near or beyond overflow. A bound that is not finite admits nothing. */
bool bounded_admits(bounded_value wanted, cvp_type type, double got);

/* Records how far an admitted value is from the rounded truth, as a share of how far it may be. */
void bounded_note(bounded_value wanted, cvp_type type, double got, finding *f);

#endif

#include "harness/judges/bounded.h"

#include <math.h>

#include "harness/judges/values.h"

/* Rounding is monotonic, so the two ends of the interval decide. */
static double rounded_end(bounded_value wanted, cvp_type type, int32_t side) {
    return round_value(type, (double)(wanted.truth + side * wanted.bound));
}

bool bounded_admits(bounded_value wanted, cvp_type type, double got) {
    return isfinite(wanted.bound) && got >= rounded_end(wanted, type, -1) && got <= rounded_end(wanted, type, 1);
}

bool bounded_accepts(bounded_value wanted, cvp_type type, double got, finding *f) {
    if (!bounded_admits(wanted, type, got))
        return false;
    const double nearest = rounded_end(wanted, type, 0);
    const double room = fmax(nearest - rounded_end(wanted, type, -1), rounded_end(wanted, type, 1) - nearest);
    if (isfinite(room))
        finding_note(f, fabs(got - nearest), room);
    return true;
}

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

void bounded_note(bounded_value wanted, cvp_type type, double got, finding *f) {
    const double nearest = rounded_end(wanted, type, 0);
    const double room = fmax(nearest - rounded_end(wanted, type, -1), rounded_end(wanted, type, 1) - nearest);
    if (isfinite(room) && bounded_admits(wanted, type, got))
        finding_note(f, fabs(got - nearest), room);
}

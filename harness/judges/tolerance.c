#include "harness/judges/tolerance.h"

#include <math.h>

#include "core/base/types.h"

static double allowed_share;

void tolerance_set(double share) {
    allowed_share = share;
}

double tolerance_share(void) {
    return allowed_share;
}

bool tolerates(cvp_type type, double got, double truth, double bound, double scale, finding *f) {
    if (allowed_share == 0 || !cvp_traits_of(type)->is_float || !isfinite(got + truth + bound + scale))
        return false;
    const double excess = fabs(got - truth) - bound;
    if (excess > allowed_share * scale)
        return false;
    if (excess > 0)
        f->inexact.worst = fmax(f->inexact.worst, excess / scale);
    return true;
}

#include "harness/tracking/spread.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"

/* A GPU's timer ticks every 32 ns. */
double least_deviation(double ns) {
    return fmin(fmax(32 / ns, 0.005), 0.01);
}

/* A first guess from a rank that three outliers, or a fifth of the differences, do not reach. The median alone would
 * overlook a case that hops between two levels on a minority of nights. */
static double rough_deviation(const double *sorted, int32_t count) {
    const int64_t rank = cvp_max((count - 1) / 2, count - 1 - cvp_max(6, count / 5));
    const double share = (double)(rank + 1) / (count + 1);
    return sorted[rank] / (1.25 * share + 0.55 * share * share * share); /* near the quantile of |normal| */
}

spread spread_of(const history_point *points, int32_t count) {
    if (count < FEWEST_SPREAD_RUNS)
        return (spread){0};
    const int32_t gaps = count - 1;
    double *sizes = allocate(gaps, sizeof(double));
    for (int32_t i = 0; i < gaps; i++)
        sizes[i] = fabs(log(points[i + 1].ns / points[i].ns)) * M_SQRT1_2;
    sort_ascending(sizes, gaps);

    /* The root mean square of what lies within four deviations needs half as many nights as a rank does. */
    const double least = least_deviation(points[gaps].ns);
    double deviation = fmax(rough_deviation(sizes, gaps), least), squares = 0;
    int32_t kept = 0;
    while (kept < gaps && sizes[kept] <= 4 * deviation) {
        for (; kept < gaps && sizes[kept] <= 4 * deviation; kept++)
            squares += sizes[kept] * sizes[kept];
        deviation = fmax(sqrt(squares / kept), least);
    }
    free(sizes);
    const double freedom = 2.0 * kept * kept / (3 * kept - 1); /* neighbouring differences share a night */
    return (spread){deviation, freedom, deviation == least};
}

/* The logarithm of an estimate, without its bias, and that logarithm's variance. */
static double log_estimate(spread s) {
    return log(s.deviation) + 0.5 / s.freedom;
}

static double log_variance(spread s) {
    return (1 + 1 / s.freedom) / (2 * s.freedom);
}

/* Empirical Bayes, with the true deviations taken to be log-normal across cases. */
void pool_spreads(spread *spreads, int64_t count) {
    double members = 0, sum = 0, squares = 0, sampling = 0;
    for (const spread *s = spreads; s < spreads + count; s++)
        if (s->freedom > 0) {
            members++;
            sum += log_estimate(*s);
            squares += log_estimate(*s) * log_estimate(*s);
            sampling += s->is_floor ? 0 : log_variance(*s);
        }
    if (members < 2)
        return;
    /* Two imagined members a factor of e apart keep a small pool from looking alike by chance. */
    const double mean = sum / members, between = (fmax(squares - sum * mean - sampling, 0) + 0.5) / (members + 2);
    for (spread *s = spreads; s < spreads + count; s++) {
        if (s->freedom == 0)
            continue;
        const double own = log_estimate(*s), variance = log_variance(*s), weight = between / (between + variance);
        const double pooled = weight * own + (1 - weight) * mean;
        const double least = own - 2 * sqrt(variance); /* one noisy case among quiet ones stays noisy */
        const double doubt = weight * variance + (1 - weight) * variance / members;
        /* What the pool adds counts twice, since a log-normal's tail is that much lighter than Student's. */
        s->freedom += pooled < least ? 0 : 2 * fmax(0.5 / doubt - s->freedom, 0);
        s->deviation = exp(fmax(pooled, least));
    }
}

/* A closed form that errs to the wide side: 8.26 for 8.15, at z = 4.42 and 10 degrees of freedom. */
double student_from_normal(double z, double freedom) {
    return sqrt(freedom * expm1(z * z / (freedom - 0.5)));
}

double normal_from_student(double t, double freedom) {
    return sqrt((freedom - 0.5) * log1p(t * t / freedom));
}

double normal_tail(double z) {
    return erfc(z * M_SQRT1_2) / 2;
}

double normal_quantile(double tail) {
    double z = 0;
    for (int32_t bit = 3; bit > -30; bit--)
        if (normal_tail(z + ldexp(1, bit)) > tail)
            z += ldexp(1, bit);
    return z;
}

#include "harness/tracking/ratio.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"

static const double FALSE_ALARM = 0.005;      /* the chance of any lone `slower` between two unchanged runs */
static const double USUAL_DEVIATIONS = 2.576; /* what one unchanged case stays within, 99 times in 100 */
static const double WIDEST_SAME = 0.15, WIDEST_OWN_DEVIATION = 0.1;

typedef struct sides {
    double below, above;
} sides;

/* Each side on its own, so that one slow sample of the new run does not hide that all its samples are slow. */
static sides own_deviations(const stored_row *row) {
    median m = {row->median_ns, row->low_ns, row->high_ns};
    if (isnan(m.low) && isnan(m.high) && row->sample_count > 0)
        m = median_of(row->samples, row->sample_count);
    const double below = log(m.value / m.low) / 1.96, above = log(m.high / m.value) / 1.96;
    return (sides){isfinite(below) ? below : 0, isfinite(above) ? above : 0};
}

measured_ratio measure_ratio(const stored_row *old_row, const stored_row *new_row, spread between_runs) {
    const sides before = own_deviations(old_row), after = own_deviations(new_row);
    const double least = between_runs.deviation;
    return (measured_ratio){.value = log(new_row->median_ns) - log(old_row->median_ns),
                            .below = hypot(fmax(after.below, least), fmax(before.above, least)),
                            .above = hypot(fmax(after.above, least), fmax(before.below, least)),
                            .freedom = between_runs.freedom,
                            .is_rough = fmax(fmin(before.below, before.above), fmin(after.below, after.above)) >
                                        WIDEST_OWN_DEVIATION};
}

static double deviations_from_one(measured_ratio r) {
    return normal_from_student(r.value / (r.value > 0 ? r.below : r.above), r.freedom);
}

/* Bonferroni's bound for a lone change. With k changes it is relaxed by the cube root of k, where Benjamini and
 * Hochberg take k itself: a broad regression is listed more fully, and still hardly ever with an innocent case. */
double critical_deviations(const measured_ratio *ratios, int64_t count, int64_t family) {
    double *tails = allocate(count, sizeof(double));
    for (int64_t i = 0; i < count; i++)
        tails[i] = normal_tail(deviations_from_one(ratios[i]));
    sort_ascending(tails, count);
    const double share = FALSE_ALARM / (double)cvp_max(family, 1);
    int64_t changes = cvp_max(count, 1);
    while (changes > 1 && tails[changes - 1] > share * cbrt((double)changes))
        changes--;
    free(tails);
    return normal_quantile(share * cbrt((double)changes));
}

compared_verdict judge_ratio(measured_ratio r, double critical, compared_case *result) {
    const double reach = student_from_normal(critical, r.freedom), size = fabs(r.value);
    result->ratio = exp(r.value);
    result->low = exp(r.value - reach * r.below);
    result->high = exp(r.value + reach * r.above);
    const bool matters = size >= log1p(LEAST_EFFECT);
    if (matters && (result->low > 1 || result->high < 1))
        return r.value > 0 ? COMPARED_SLOWER : COMPARED_FASTER;
    const bool is_usual = deviations_from_one(r) < USUAL_DEVIATIONS && size < log1p(WIDEST_SAME);
    return !r.is_rough && (is_usual || !matters) ? COMPARED_SAME : COMPARED_UNCLEAR;
}

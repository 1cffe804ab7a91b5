#include "harness/tuning/tune_confirm.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"

/* Many rules get fewer cases each, so that the whole takes seconds. */
enum { MOST_WITNESSES = 3, WITNESSES_IN_ALL = 200 };

typedef struct hearing {
    const tuning *tuned;
    const referee *judge;
    confirmation *result;
    int32_t witnesses;
} hearing;

static bool uses_failed(policy p, const bool *failed) {
    return (p.first != TUNE_DEFAULT && failed[p.first]) || (p.second != TUNE_DEFAULT && failed[p.second]);
}

/* The best policy that begins with another variant; the default if there is none. */
static int32_t runner_up(const tune_set *set, const region *r) {
    double *sums = allocate(set->policy_count, sizeof(double));
    for (int64_t i = 0; i < set->count; i++)
        if (region_holds(set, r, &set->points[i]))
            for (int32_t p = 0; p < set->policy_count; p++)
                sums[p] += losses_at(set, i)[p];
    int32_t best = TUNE_DEFAULT;
    for (int32_t p = TUNE_DEFAULT + 1; p < set->policy_count; p++)
        if (set->policies[p].first != set->policies[r->choice].first && sums[p] < sums[best])
            best = p;
    free(sums);
    return best;
}

/* Measures where the sweep gave `holder` its widest leads: a rule is best on the whole, and may lose on any one case.
 * `lead` is the mean of log(rival's time / holder's), or NaN if the sweep shows none to test. */
static cvp_status duel(const hearing *h, const region *r, policy holder, policy rival, double *lead) {
    const tune_set *set = h->tuned->set;
    bool wanted[TUNE_MOST_VARIANTS] = {false};
    wanted[TUNE_DEFAULT] = wanted[holder.first] = wanted[holder.second] = true;
    wanted[rival.first] = wanted[rival.second] = true;
    double sum = 0, ceiling = HUGE_VAL;
    int32_t count = 0;
    for (int32_t w = 0; w < h->witnesses; w++) {
        const tune_point *witness = NULL;
        double widest = TUNE_LEAST_NOISE;
        for (const tune_point *p = set->points; p < set->points + set->count; p++) {
            const double claimed = policy_regret(rival, p) - policy_regret(holder, p);
            if (claimed > widest && claimed < ceiling && region_holds(set, r, p)) {
                witness = p;
                widest = claimed;
            }
        }
        if (!witness)
            break;
        ceiling = widest;
        reading fresh[TUNE_MOST_VARIANTS] = {0};
        CVP_TRY(h->judge->measure(h->judge->context, set, &witness->c, wanted, fresh, h->result->failed));
        const double ours = policy_reading(holder, fresh)->ns.value, theirs = policy_reading(rival, fresh)->ns.value;
        sum += ours <= 0 ? -1 : theirs <= 0 ? 1 : log(theirs / ours);
        count++;
    }
    *lead = count > 0 ? sum / count : (double)NAN;
    return cvp_ok();
}

static cvp_status hear(const hearing *h, region *r) {
    const tune_set *set = h->tuned->set;
    const int32_t second = runner_up(set, r);
    double lead = 0;
    if (second != TUNE_DEFAULT)
        CVP_TRY(duel(h, r, set->policies[r->choice], set->policies[second], &lead));
    if (lead < -TUNE_LEAST_NOISE || uses_failed(set->policies[r->choice], h->result->failed))
        r->choice = second;
    CVP_TRY(duel(h, r, set->policies[r->choice], set->policies[TUNE_DEFAULT], &lead));
    if (isnan(lead) || lead <= TUNE_LEAST_NOISE)
        r->choice = TUNE_DEFAULT;
    return cvp_ok();
}

cvp_status tuning_confirm(tuning *t, const referee *judge, confirmation *result) {
    *result = (confirmation){0};
    const int64_t share = WITNESSES_IN_ALL / cvp_max(t->count, 1);
    const hearing h = {t, judge, result, (int32_t)cvp_max(cvp_min(share, MOST_WITNESSES), 1)};
    int32_t *before = allocate(t->count, sizeof(int32_t));
    cvp_status status = cvp_ok();
    for (int64_t i = 0; status.code == CVP_OK && i < t->count; i++) {
        before[i] = t->regions[i].choice;
        status = hear(&h, &t->regions[i]);
    }
    /* A failure in one region bars the variant from all. */
    for (int64_t i = 0; i < t->count; i++) {
        region *r = &t->regions[i];
        if (uses_failed(t->set->policies[r->choice], result->failed))
            r->choice = TUNE_DEFAULT;
        ++*(r->choice == TUNE_DEFAULT ? &result->dropped : r->choice == before[i] ? &result->held : &result->replaced);
    }
    free(before);
    tuning_tidy(t);
    return status;
}

#include "harness/tuning/tune_split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

/* Beyond this many texts, only single ones are parted from the rest. */
enum { MOST_TEXTS_COMBINED = 8 };

/* A tally is a sum over points of: 1, each policy's loss, and each plain policy's loss softened into 0..1. */
typedef struct search {
    const tune_set *set;
    const int64_t *members;
    int64_t count;
    split_style style;
    int32_t width;
    double *whole, *left;
    double least_loss, best_score;
    split best;
} search;

static void tally_add(const tune_set *set, int64_t point, double *tally) {
    const double *losses = losses_at(set, point);
    tally[0]++;
    for (int32_t p = 0; p < set->policy_count; p++)
        tally[1 + p] += losses[p];
    for (int32_t p = 0; p < set->plain_count; p++)
        tally[1 + set->policy_count + p] += losses[p] / (1 + losses[p]);
}

static double score_of(const search *s) {
    const double on_left = s->left[0], on_right = s->whole[0] - on_left;
    if (fmin(on_left, on_right) < (double)s->style.fewest)
        return 0;
    double left = HUGE_VAL, right = HUGE_VAL, contrast = 0;
    for (int32_t i = 1; i <= s->set->policy_count; i++) {
        const double rest = s->whole[i] - s->left[i];
        left = s->left[i] < left ? s->left[i] : left;
        right = rest < right ? rest : right;
    }
    for (int32_t i = 1 + s->set->policy_count; i < s->width; i++) {
        const double gap = s->left[i] / on_left - (s->whole[i] - s->left[i]) / on_right;
        contrast += gap * gap;
    }
    return s->least_loss - left - right + s->style.foresight * contrast * on_left * on_right / s->whole[0];
}

/* The roundest whole number from `low` up to, but not including, `high`: kernels change pace at powers of two. */
static double round_threshold(double low, double high) {
    const double middle = sqrt(fmax(low, 1) * high);
    const double nearest = exp2(round(log2(middle))), below = exp2(floor(log2(middle)));
    if (nearest >= low && nearest < high)
        return nearest;
    for (int32_t bits = ilogb(below) + 1; bits > 0; bits--) {
        const double multiple = ldexp(ceil(ldexp(low, -bits)), bits);
        if (multiple < high)
            return multiple;
    }
    return low;
}

/* An earlier axis keeps a tie, so a parameter goes before what is derived from it. */
static bool improves(search *s) {
    const double score = score_of(s);
    if (score <= s->best_score * (1 + 1e-9))
        return false;
    s->best_score = score;
    return true;
}

typedef struct placed {
    double at;
    int64_t point;
} placed;

static int by_place(const void *left, const void *right) {
    const placed *a = left, *b = right;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : (a->point > b->point) - (a->point < b->point);
}

static void try_numbers(search *s, int32_t axis) {
    placed *order = allocate(s->count, sizeof(placed));
    for (int64_t i = 0; i < s->count; i++)
        order[i] = (placed){s->set->points[s->members[i]].at[axis], s->members[i]};
    qsort(order, (size_t)s->count, sizeof(placed), by_place);
    memset(s->left, 0, (size_t)s->width * sizeof(double));
    for (int64_t i = 0; i + 1 < s->count; i++) {
        tally_add(s->set, order[i].point, s->left);
        if (order[i].at < order[i + 1].at && improves(s))
            s->best = (split){.axis = axis, .most = round_threshold(order[i].at, order[i + 1].at)};
    }
    free(order);
}

static void try_texts(search *s, int32_t axis) {
    const int32_t texts = s->set->axes[axis].text_count;
    double *tallies = allocate(texts * s->width, sizeof(double));
    for (int64_t i = 0; i < s->count; i++)
        tally_add(s->set, s->members[i], tallies + (int64_t)s->set->points[s->members[i]].at[axis] * s->width);
    const bool combines = texts <= MOST_TEXTS_COMBINED;
    const uint32_t choices = combines ? (1U << (texts - 1)) - 1 : (uint32_t)texts;
    for (uint32_t choice = 0; choice < choices; choice++) {
        const uint32_t chosen = combines ? choice + 1 : 1U << choice;
        memset(s->left, 0, (size_t)s->width * sizeof(double));
        for (int32_t t = 0; t < texts; t++)
            for (int32_t i = 0; (chosen >> t & 1) != 0 && i < s->width; i++)
                s->left[i] += tallies[t * s->width + i];
        if (improves(s))
            s->best = (split){.axis = axis, .texts = chosen};
    }
    free(tallies);
}

bool find_split(const tune_set *set, const int64_t *members, int64_t count, split_style style, split *found) {
    const int32_t width = 1 + set->policy_count + set->plain_count;
    double *tallies = allocate(2 * width, sizeof(double));
    search s = {set, members, count, style, width, tallies, tallies + width, HUGE_VAL, 1e-9, {.axis = -1}};
    for (int64_t i = 0; i < count; i++)
        tally_add(set, members[i], s.whole);
    for (int32_t p = 0; p < set->policy_count; p++)
        s.least_loss = fmin(s.least_loss, s.whole[1 + p]);
    for (int32_t axis = 0; s.least_loss > 0 && axis < set->axis_count; axis++)
        (set->axes[axis].text_count > 0 ? try_texts : try_numbers)(&s, axis);
    free(tallies);
    *found = s.best;
    return s.best.axis >= 0;
}

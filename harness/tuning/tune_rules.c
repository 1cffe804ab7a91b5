#include "harness/tuning/tune_rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

/* These are bounded through the features that they come from. */
static bool is_derived(const char *key) {
    static const char *const keys[] = {"pairs", "bytes", "work", "values"};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        if (strcmp(keys[i], key) == 0)
            return true;
    return false;
}

static extent swept_extent(const tune_set *set, int32_t axis) {
    extent e = {-HUGE_VAL, HUGE_VAL, (uint32_t)((UINT64_C(1) << set->axes[axis].text_count) - 1)};
    if (e.texts || is_derived(set->axes[axis].key))
        return e;
    e.least = e.most = set->points[0].at[axis];
    for (int64_t i = 1; i < set->count; i++) {
        e.least = fmin(e.least, set->points[i].at[axis]);
        e.most = fmax(e.most, set->points[i].at[axis]);
    }
    return e;
}

static void collect(tuning *t, const tree_node *node, const region *within) {
    if (is_leaf(node)) {
        t->regions = grow(t->regions, t->count, sizeof(region));
        t->regions[t->count] = *within;
        t->regions[t->count++].choice = node->choice;
        return;
    }
    region left = *within, right = *within;
    const int32_t axis = node->cut.axis;
    if (t->set->axes[axis].text_count > 0) {
        left.along[axis].texts &= node->cut.texts;
        right.along[axis].texts &= ~node->cut.texts;
    } else {
        left.along[axis].most = node->cut.most;
        right.along[axis].least = node->cut.most + 1;
    }
    collect(t, node->left, &left);
    collect(t, node->right, &right);
}

/* Grows `a` by `b` if they have one policy and together make a box. */
static bool absorb(const tune_set *set, region *a, const region *b) {
    int32_t differing = 0, axis = 0;
    for (int32_t i = 0; i < set->axis_count; i++) {
        const extent x = a->along[i], y = b->along[i];
        if (x.least != y.least || x.most != y.most || x.texts != y.texts) {
            differing++;
            axis = i;
        }
    }
    const extent x = a->along[axis], y = b->along[axis];
    if (a->choice != b->choice || differing != 1 || !(x.texts || x.most + 1 == y.least || y.most + 1 == x.least))
        return false;
    a->along[axis] = (extent){fmin(x.least, y.least), fmax(x.most, y.most), x.texts | y.texts};
    return true;
}

void tuning_tidy(tuning *t) {
    for (int64_t before = -1; before != t->count;) {
        before = t->count;
        t->count = 0;
        for (int64_t i = 0; i < before; i++) {
            bool gone = t->regions[i].choice == TUNE_DEFAULT;
            for (int64_t kept = 0; !gone && kept < t->count; kept++)
                gone = absorb(t->set, &t->regions[kept], &t->regions[i]);
            if (!gone)
                t->regions[t->count++] = t->regions[i];
        }
    }
}

/* Frees the tree. */
static void take_regions(tuning *t, tree_node *root) {
    for (int32_t axis = 0; axis < t->set->axis_count; axis++)
        t->swept.along[axis] = swept_extent(t->set, axis);
    collect(t, root, &t->swept);
    tree_free(root);
    tuning_tidy(t);
}

tuning tune(const tune_set *set) {
    tuning t = {.set = set};
    take_regions(&t, tree_fit(set, &t.held_out));
    /* Rules that lose to the default on held-out cases have only learnt the noise. */
    const regret_summary untuned = tuning_regret(&(tuning){.set = set});
    if (is_worse(&t.held_out, &untuned)) {
        t.count = 0;
        t.held_out = untuned;
    }
    return t;
}

tuning outline(const tune_set *set) {
    enum { MOST_REGIONS = 16 };
    const double prohibitive = 100;
    tune_set named = *set;
    named.losses = allocate(set->count * set->policy_count, sizeof(double));
    for (int64_t i = 0; i < set->count; i++) {
        const reading *readings = set->points[i].readings;
        for (int32_t p = 0; p < set->policy_count; p++) {
            const bool is_default = policy_reading(set->policies[p], readings) == &readings[TUNE_DEFAULT];
            named.losses[i * set->policy_count + p] = is_default ? prohibitive : losses_at(set, i)[p];
        }
    }
    tuning t = {.set = set};
    take_regions(&t, tree_sketch(&named, MOST_REGIONS));
    free(named.losses);
    return t;
}

bool region_holds(const tune_set *set, const region *r, const tune_point *point) {
    for (int32_t i = 0; i < set->axis_count; i++) {
        const extent e = r->along[i];
        const double at = point->at[i];
        if (set->axes[i].text_count > 0 ? (e.texts >> (int32_t)at & 1) == 0 : at < e.least || at > e.most)
            return false;
    }
    return true;
}

regret_summary tuning_regret(const tuning *t) {
    regret_summary summary = {0};
    for (const tune_point *point = t->set->points; point < t->set->points + t->set->count; point++) {
        int32_t choice = TUNE_DEFAULT;
        for (int64_t i = 0; i < t->count; i++)
            if (region_holds(t->set, &t->regions[i], point))
                choice = t->regions[i].choice;
        regret_add(&summary, policy_regret(t->set->policies[choice], point));
    }
    return summary;
}

/* A decision tree that gives each point a policy, at the size that does best on points held out. */
#ifndef HARNESS_TUNING_TUNE_TREE_H
#define HARNESS_TUNING_TUNE_TREE_H

#include "harness/tuning/tune_split.h"

typedef struct tree_node {
    struct tree_node *left, *right; /* NULL in a leaf */
    split cut;
    int32_t choice; /* among the set's policies */
    double loss;    /* of that choice, on the node's points */
    bool pruned;    /* counts as a leaf */
} tree_node;

/* Ratios of time to the best variant's. */
typedef struct regret_summary {
    double log_sum, worst_log;
    int64_t count, large; /* the latter beyond WORST_RATIO_ALLOWED */
} regret_summary;

#define MEAN_RATIO_ALLOWED 1.05
#define WORST_RATIO_ALLOWED 1.25

void regret_add(regret_summary *summary, double log_ratio);
double regret_mean_ratio(const regret_summary *summary);

/* Both in the mean and at worst, over the same cases. */
static inline bool is_worse(const regret_summary *a, const regret_summary *b) {
    return a->log_sum > b->log_sum && a->worst_log > b->worst_log;
}

/* The set must be prepared, and have points. */
tree_node *tree_fit(const tune_set *set, regret_summary *held_out);

/* A tree of at most that many leaves, without cross-validation. */
tree_node *tree_sketch(const tune_set *set, int32_t most_leaves);

void tree_free(tree_node *node);

static inline bool is_leaf(const tree_node *node) {
    return !node->left || node->pruned;
}

#endif

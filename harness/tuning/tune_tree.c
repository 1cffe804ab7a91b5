#include "harness/tuning/tune_tree.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"

enum { FOLDS = 10, MOST_DEPTH = 24 };

/* Cross-validation picks one style, and the loss that a further leaf must save. */
static const split_style styles[] = {{0.01, 1}, {0.01, 4}, {1, 1}, {1, 4}, {10, 1}, {10, 4}, {100, 2}};
static const double leaf_prices[] = {12.8, 6.4, 3.2, 1.6, 0.8, 0.4, 0.2, 0.1};
enum { STYLES = CVP_COUNT(styles), PRICES = CVP_COUNT(leaf_prices) };

/* The loss that a policy must save to displace the default or the choice of the surrounding region. */
static const double LEAST_SAVING = 0.03;

void regret_add(regret_summary *summary, double log_ratio) {
    summary->log_sum += log_ratio;
    summary->worst_log = fmax(summary->worst_log, log_ratio);
    summary->count++;
    summary->large += log_ratio > log(WORST_RATIO_ALLOWED);
}

double regret_mean_ratio(const regret_summary *summary) {
    return exp(summary->log_sum / (double)cvp_max(summary->count, 1));
}

static void choose(const tune_set *set, const int64_t *members, int64_t count, int32_t inherited, tree_node *node) {
    double *sums = allocate(set->policy_count, sizeof(double));
    for (int64_t i = 0; i < count; i++)
        for (int32_t p = 0; p < set->policy_count; p++)
            sums[p] += losses_at(set, members[i])[p];
    /* Among policies that are equal within noise, the fastest has the most room before it stops being so. */
    int32_t best = TUNE_DEFAULT;
    double least = HUGE_VAL;
    for (int32_t p = 0; p < set->policy_count; p++) {
        double cost = sums[p] + (p < set->plain_count ? 0 : LEAST_SAVING);
        for (int64_t i = 0; cost < least && i < count; i++)
            cost += 0.1 * policy_regret(set->policies[p], &set->points[members[i]]);
        if (cost < least) {
            best = p;
            least = cost;
        }
    }
    const double good_enough = sums[best] + LEAST_SAVING;
    node->choice = sums[TUNE_DEFAULT] <= good_enough ? TUNE_DEFAULT : sums[inherited] <= good_enough ? inherited : best;
    node->loss = sums[node->choice];
    free(sums);
}

/* Reorders `members`. */
static tree_node *sprout(const tune_set *set, int64_t *members, int64_t count, split_style style, int32_t inherited,
                         int32_t depth) {
    tree_node *node = allocate(1, sizeof(tree_node));
    choose(set, members, count, inherited, node);
    if (depth == MOST_DEPTH || node->loss <= leaf_prices[PRICES - 1] ||
        !find_split(set, members, count, style, &node->cut))
        return node;
    int64_t on_left = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t point = members[i];
        if (goes_left(set, node->cut, &set->points[point])) {
            members[i] = members[on_left];
            members[on_left++] = point;
        }
    }
    node->left = sprout(set, members, on_left, style, node->choice, depth + 1);
    node->right = sprout(set, members + on_left, count - on_left, style, node->choice, depth + 1);
    return node;
}

/* Dealt in turn from a seeded shuffle, so that folds are even and follow no series. */
static int32_t *deal_folds(int64_t count) {
    int32_t *folds = allocate(count, sizeof(int32_t));
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = random_below(random_key(0, "folds"), (uint64_t)i, i + 1);
        folds[i] = folds[other];
        folds[other] = (int32_t)(i % FOLDS);
    }
    return folds;
}

static tree_node *grow_without(const tune_set *set, const int32_t *folds, int32_t fold, split_style style) {
    int64_t *members = allocate(set->count, sizeof(int64_t));
    int64_t count = 0;
    for (int64_t i = 0; i < set->count; i++)
        if (folds[i] != fold)
            members[count++] = i;
    tree_node *root = sprout(set, members, count, style, TUNE_DEFAULT, 0);
    free(members);
    return root;
}

/* Returns the loss that is left, with the price of the cuts that stay. */
static double prune(tree_node *node, double price) {
    if (!node->left)
        return node->loss;
    const double divided = prune(node->left, price) + prune(node->right, price) + price;
    node->pruned = node->loss <= divided;
    return fmin(node->loss, divided);
}

static int32_t choice_at(const tune_set *set, const tree_node *node, const tune_point *point) {
    while (!is_leaf(node))
        node = goes_left(set, node->cut, point) ? node->left : node->right;
    return node->choice;
}

typedef struct trial_score {
    double loss;
    regret_summary regret;
} trial_score;

static void cross_validate(const tune_set *set, const int32_t *folds, split_style style, trial_score *by_price) {
    for (int32_t fold = 0; fold < FOLDS; fold++) {
        tree_node *root = grow_without(set, folds, fold, style);
        for (int32_t price = 0; price < PRICES; price++) {
            prune(root, leaf_prices[price]);
            for (int64_t i = 0; i < set->count; i++) {
                if (folds[i] != fold)
                    continue;
                const int32_t choice = choice_at(set, root, &set->points[i]);
                by_price[price].loss += losses_at(set, i)[choice];
                regret_add(&by_price[price].regret, policy_regret(set->policies[choice], &set->points[i]));
            }
        }
        tree_free(root);
    }
}

tree_node *tree_fit(const tune_set *set, regret_summary *held_out) {
    int32_t *folds = deal_folds(set->count);
    trial_score scores[STYLES][PRICES] = {0};
#pragma omp parallel for schedule(dynamic)
    for (int32_t style = 0; style < STYLES; style++)
        cross_validate(set, folds, styles[style], scores[style]);

    /* From small trees to large ones, which must do clearly better. */
    int32_t best_style = 0, best_price = 0;
    for (int32_t price = 0; price < PRICES; price++) {
        for (int32_t style = 0; style < STYLES; style++) {
            if (scores[style][price].loss < 0.98 * scores[best_style][best_price].loss) {
                best_style = style;
                best_price = price;
            }
        }
    }
    *held_out = scores[best_style][best_price].regret;
    tree_node *root = grow_without(set, folds, FOLDS, styles[best_style]);
    prune(root, leaf_prices[best_price]);
    free(folds);
    return root;
}

static int32_t count_leaves(const tree_node *node) {
    return is_leaf(node) ? 1 : count_leaves(node->left) + count_leaves(node->right);
}

tree_node *tree_sketch(const tune_set *set, int32_t most_leaves) {
    int32_t *folds = deal_folds(set->count);
    tree_node *root = grow_without(set, folds, FOLDS, (split_style){1, 1});
    free(folds);
    double price = leaf_prices[PRICES - 1];
    do {
        prune(root, price);
        price *= 1.2;
    } while (count_leaves(root) > most_leaves);
    return root;
}

void tree_free(tree_node *node) {
    if (!node)
        return;
    tree_free(node->left);
    tree_free(node->right);
    free(node);
}

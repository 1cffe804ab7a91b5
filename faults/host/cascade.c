/* Faults of the cascade detector. Most change a copy of the cascade so that the reference acts as the flaw would. */
#include "core/text/cascade_words.h"
#include "faults/common/values.h"
#include "faults/host/sets.h"

static const subject cascade_detect = SUBJECT(cascade_detect, src, dst);

static cvp_cascade *own_cascade(planted *p) {
    cvp_cascade *cascade = &((cvp_cascade_detect_args *)p->args)->cascade;
    cascade->words = scratch_copy(p, &cascade->words);
    return cascade;
}

static void omits_slack(planted *p) {
    const cvp_cascade *cascade = own_cascade(p);
    for (int32_t i = 0; i < cascade->shape.stages; i++)
        cvp_cascade_stages(cascade)[i].threshold += 1e-5F;
}

static void coarsens_votes(planted *p) {
    const cvp_cascade *cascade = own_cascade(p);
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    for (int32_t i = 0; i < cascade->shape.nodes; i++)
        for (int32_t branch = 0; branch < 2; branch++)
            nodes[i].votes[branch] = rintf(nodes[i].votes[branch] * 0x1p22F) * 0x1p-22F;
}

static void includes_threshold(planted *p) {
    const cvp_cascade *cascade = own_cascade(p);
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    for (int32_t i = 0; i < cascade->shape.nodes; i++)
        nodes[i].threshold = nextafterf(nodes[i].threshold, INFINITY);
}

static void drops_third_tilted_rect(planted *p) {
    const cvp_cascade *cascade = own_cascade(p);
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    for (int32_t i = 0; i < cascade->shape.nodes; i++)
        if (nodes[i].tilted)
            nodes[i].weights[2] = 0;
}

/* Behind a stage that all windows pass, no failure is one of the first stage. */
static void never_skips(planted *p) {
    cvp_cascade *cascade = &((cvp_cascade_detect_args *)p->args)->cascade;
    const cvp_cascade given = *cascade;
    const int64_t words = given.words.cols + (int64_t)(sizeof(cvp_cascade_stage) + sizeof(cvp_cascade_node)) / 4;
    cascade->words = cvp_mat_view(scratch(p, words * 4), 1, words, 1, CVP_S32, CVP_HOST);
    cvp_cascade_shape *stored = cascade->words.data;
    *stored = *(const cvp_cascade_shape *)given.words.data;
    stored->stages++, stored->nodes++, cascade->shape.stages++, cascade->shape.nodes++;
    cvp_cascade_stage *stages = cvp_cascade_stages(cascade);
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    stages[0] = (cvp_cascade_stage){1, -1};
    for (int32_t i = 0; i < given.shape.stages; i++) {
        stages[i + 1] = cvp_cascade_stages(&given)[i];
        stages[i + 1].end++;
    }
    for (int32_t i = 0; i < given.shape.nodes; i++) {
        nodes[i + 1] = cvp_cascade_nodes(&given)[i];
        for (int32_t branch = 0; branch < 2; branch++)
            nodes[i + 1].next[branch] += nodes[i + 1].next[branch] != 0;
    }
}

static void ignores_min_height(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    if (args->min_width > 0)
        args->min_height = 0;
}

static void keeps_groups_at_limit(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    args->min_neighbours -= args->min_neighbours > 1;
}

static void overflows_early(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    args->max_grouped -= args->max_grouped > 1;
}

static void caps_count(planted *p) {
    const cvp_cascade_detect_args *args = p->args;
    int32_t *count = args->count.data;
    *count = (int32_t)cvp_min(*count, args->dst.rows);
}

static void swaps_last_objects(planted *p) {
    const cvp_cascade_detect_args *args = p->args;
    const int64_t count = cvp_min(*(const int32_t *)args->count.data, args->dst.rows);
    if (count >= 2)
        swap_rows(&args->dst, count - 2, count - 1);
}

const fault cascade_faults[] = {
    {"cascade_detect-no-slack", &cascade_detect, CPU_DIVERGENCE, "takes no slack off a stage's threshold",
     .before = omits_slack},
    {"cascade_detect-coarse-votes", &cascade_detect, PRECISION, "sums the votes in 32-bit fixed point",
     .before = coarsens_votes},
    {"cascade_detect-inclusive", &cascade_detect, CPU_DIVERGENCE,
     "takes branch 0 for a feature that equals its threshold", .before = includes_threshold},
    {"cascade_detect-tilted-third", &cascade_detect, SHAPE_EDGE, "drops the third rectangle of a tilted feature",
     .before = drops_third_tilted_rect},
    {"cascade_detect-no-skip", &cascade_detect, CPU_DIVERGENCE,
     "tries the window after one that failed the first stage", .before = never_skips},
    {"cascade_detect-min-height", &cascade_detect, SHAPE_EDGE, "ignores the least height if there is a least width",
     .before = ignores_min_height},
    {"cascade_detect-neighbours", &cascade_detect, CPU_DIVERGENCE, "keeps a group of exactly min_neighbours windows",
     .before = keeps_groups_at_limit},
    {"cascade_detect-early-overflow", &cascade_detect, SIZE_LIMIT, "reports an overflow at exactly max_grouped windows",
     .before = overflows_early},
    {"cascade_detect-capped-count", &cascade_detect, SIZE_LIMIT, "counts no more objects than fit",
     .after = caps_count},
    {"cascade_detect-order", &cascade_detect, ORDER_DEPENDENCE, "swaps the last two objects",
     .after = swaps_last_objects},
    {0},
};

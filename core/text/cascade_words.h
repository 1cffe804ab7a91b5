/* The parts of a compiled cascade, and the rules that they keep. For the host and for kernels, since only a kernel can
 * validate words in device memory. */
#ifndef CORE_TEXT_CASCADE_WORDS_H
#define CORE_TEXT_CASCADE_WORDS_H

#include <float.h>
#include <math.h>

#include "core/base/base.h"
#include "cvparity/cascade.h"

#ifdef __CUDACC__
#define CVP_ANYWHERE static inline __host__ __device__
#else
#define CVP_ANYWHERE static inline
#endif

CVP_ANYWHERE cvp_cascade_stage *cvp_cascade_stages(const cvp_cascade *cascade) {
    return (cvp_cascade_stage *)((cvp_cascade_shape *)cascade->words.data + 1);
}

CVP_ANYWHERE cvp_cascade_node *cvp_cascade_nodes(const cvp_cascade *cascade) {
    return (cvp_cascade_node *)(cvp_cascade_stages(cascade) + cascade->shape.stages);
}

/* Keeps every sum of votes within 64 bits. */
CVP_ANYWHERE int32_t cvp_cascade_vote_limit(const cvp_cascade_shape *shape) {
    return CVP_CASCADE_VOTE_BUDGET / shape->nodes;
}

CVP_ANYWHERE bool cvp_cascade_shape_is_sound(const cvp_cascade *cascade) {
    const cvp_cascade_shape *a = &cascade->shape, *b = (const cvp_cascade_shape *)cascade->words.data;
    return a->width == b->width && a->height == b->height && a->tilted == b->tilted && a->stages == b->stages &&
           a->nodes == b->nodes;
}

CVP_ANYWHERE bool cvp_cascade_stage_is_sound(const cvp_cascade *cascade, int32_t index) {
    const cvp_cascade_stage *stage = cvp_cascade_stages(cascade) + index;
    return stage->end > (index ? stage[-1].end : 0) && stage->end <= cascade->shape.nodes &&
           fabsf(stage->threshold) <= FLT_MAX;
}

CVP_ANYWHERE bool cvp_cascade_rect_fits(const cvp_cascade_shape *shape, cvp_cascade_rect r, bool tilted) {
    return r.x + r.width <= shape->width && r.y + r.height + (tilted ? r.width : 0) <= shape->height &&
           (!tilted || r.x >= r.height);
}

CVP_ANYWHERE bool cvp_cascade_node_is_sound(const cvp_cascade *cascade, int32_t index) {
    const cvp_cascade_node *node = cvp_cascade_nodes(cascade) + index;
    bool sound = node->tilted >= 0 && node->tilted <= cascade->shape.tilted && fabsf(node->threshold) <= FLT_MAX;
    for (int32_t i = 0; i < 3; i++)
        sound &= cvp_cascade_rect_fits(&cascade->shape, node->rects[i], node->tilted != 0) &&
                 fabsf(node->weights[i]) <= (float)CVP_CASCADE_MAX_WEIGHT;
    for (int32_t i = 0; i < 2; i++)
        sound &= (node->next[i] == 0 || (node->next[i] > index && node->next[i] < cascade->shape.nodes)) &&
                 fabsf(node->votes[i]) <= (float)cvp_cascade_vote_limit(&cascade->shape);
    return sound;
}

#endif

/* The kernels of match_pairs that can be chosen. Plain C, so it is tested without a GPU. */
#ifndef GPU_PAIRS_VARIANTS_H
#define GPU_PAIRS_VARIANTS_H

#include "core/dispatch/choice.h"

/* The longest row that the matrix units take, in elements, or bytes for Hamming. */
enum { CVP_LONGEST_PAIR_PRODUCT = 512 };

typedef struct cvp_pairs_shape {
    const char *name;
    int32_t tensor_warps; /* in a block of the search on the matrix units; 0 for the plain search */
} cvp_pairs_shape;

/* Why the shape cannot run the call, as words that follow its name. NULL if it can. */
CVP_INTERNAL const char *cvp_pairs_obstacle(const cvp_pairs_shape *shape, const cvp_features *features, cvp_card card);

#endif

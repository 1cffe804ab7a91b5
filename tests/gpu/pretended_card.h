/* Stands in for the CUDA runtime, through the linker's --wrap, so that the GPU backend's host code runs without a card.
 * No kernel runs. A launch that a real card would refuse for its shape is refused. */
#ifndef TESTS_GPU_PRETENDED_CARD_H
#define TESTS_GPU_PRETENDED_CARD_H

#include "core/dispatch/choice.h"

typedef struct pretended_card {
    cvp_card card;          /* with a compiled architecture of 0, the build has no code for it */
    int32_t blocking_holds; /* so many more launches of the timer's hold return only once it has ended */
    int64_t launches;
} pretended_card;

extern pretended_card pretended;

#endif

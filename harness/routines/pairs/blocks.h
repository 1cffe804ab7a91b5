/* `cvparity run match_pairs` takes the pairs a block at a time, and puts their matches back in order. */
#ifndef HARNESS_ROUTINES_PAIRS_BLOCKS_H
#define HARNESS_ROUTINES_PAIRS_BLOCKS_H

#include "harness/engine/cases/division.h"

extern const division pairs_in_blocks;

#endif

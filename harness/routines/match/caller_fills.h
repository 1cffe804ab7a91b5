/* Descriptors with the structure that callers' data have, and that shortcuts rely on. */
#ifndef HARNESS_ROUTINES_MATCH_CALLER_FILLS_H
#define HARNESS_ROUTINES_MATCH_CALLER_FILLS_H

#include "harness/routines/match/row_source.h"

row_maker opposite_row, unit_row, sparse_row, bunched_row, twins_row, video_row;

#endif

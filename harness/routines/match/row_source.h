/* What a fill knows of the descriptor that it makes. */
#ifndef HARNESS_ROUTINES_MATCH_ROW_SOURCE_H
#define HARNESS_ROUTINES_MATCH_ROW_SOURCE_H

#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/routines/match/recipe.h"

/* One descriptor. Element i draws at index i of `key`; choices for the whole row draw at the indices below. */
typedef struct row_source {
    const match_recipe *recipe;
    const cvp_traits *traits;
    bool is_train;
    int64_t row, length;
    uint64_t key;
} row_source;

enum { DRAW_KIND = CVP_MATCH_MAX_LENGTH, DRAW_PLACE, DRAW_VALUE };

static inline row_source source_of(const match_recipe *recipe, bool is_train, int64_t row) {
    const uint64_t key = random_bits(random_bits(recipe->key, is_train), (uint64_t)row);
    return (row_source){recipe, cvp_traits_of(recipe->type), is_train, row, recipe->length, key};
}

/* Draws that are the same for all rows of a case. */
static inline row_source shared_source(const row_source *source, int64_t number) {
    row_source shared = *source;
    shared.key = random_bits(random_key(source->recipe->key, "shared"), (uint64_t)number);
    return shared;
}

static inline int64_t draw(const row_source *source, int64_t index, int64_t limit) {
    return random_below(source->key, (uint64_t)index, limit);
}

static inline double draw_unit(const row_source *source, int64_t index) {
    return random_unit(source->key, (uint64_t)index);
}

static inline void uniform_row(const row_source *source, double *values) {
    const int32_t shift = source->traits->is_float ? 40 : 64 - 8 * source->traits->size;
    const double step = source->traits->is_float ? 0x1p-24 : 1;
    const double lowest = source->traits->is_float ? 0 : source->traits->lowest;
    for (int64_t i = 0; i < source->length; i++)
        values[i] = lowest + step * (double)(int64_t)(random_bits(source->key, (uint64_t)i) >> shift);
}

typedef void row_maker(const row_source *source, double *values);

#endif

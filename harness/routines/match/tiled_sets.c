#include "harness/routines/match/tiled_sets.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/problem.h"
#include "harness/routines/match/real_sets.h"

static match_fill nearest_set(const match_recipe *recipe) {
    if (recipe->norm == CVP_NORM_HAMMING)
        return FILL_ORB;
    if (!cvp_traits_of(recipe->type)->is_float)
        return FILL_SIFT_U8;
    return recipe->length <= real_set_of(FILL_SURF64)->length ? FILL_SURF64 : FILL_SIFT_F32;
}

/* A longer row goes on into the set's next ones. Bits fill elements of any size. */
static void copy_bits(const cvp_mat *set, int64_t first, int64_t bytes, uint8_t *to) {
    for (int64_t done = 0; done < bytes; done += set->cols, first++)
        memcpy(to + done, cvp_row(set, first % set->rows), (size_t)cvp_min(set->cols, bytes - done));
}

static void load_values(const cvp_mat *set, int64_t first, int64_t count, double *values) {
    for (int64_t done = 0; done < count; done += set->cols, first++)
        cvp_traits_of(set->type)->load(cvp_row(set, first % set->rows), cvp_min(set->cols, count - done),
                                       values + done);
}

static void swap_elements(uint8_t *row, int64_t length, size_t size, uint64_t key) {
    uint8_t *first = row + (size_t)random_below(key, 0, length) * size;
    uint8_t *second = row + (size_t)random_below(key, 1, length) * size;
    uint8_t kept[sizeof(int32_t)];
    memcpy(kept, first, size);
    memmove(first, second, size);
    memcpy(second, kept, size);
}

/* Where rows recur, each has two elements swapped, so that any copy may be the nearest. */
static void tile(const cvp_mat *set, bool as_bits, uint64_t key, const cvp_mat *mat) {
    const cvp_traits *traits = cvp_traits_of(mat->type);
    const int64_t start = random_below(key, 0, set->rows);
    double *values = allocate(mat->cols, sizeof *values);
    for (int64_t row = 0; row < mat->rows; row++) {
        if (as_bits) {
            copy_bits(set, start + row, mat->cols * traits->size, cvp_row(mat, row));
        } else {
            load_values(set, start + row, mat->cols, values);
            for (int64_t i = 0; mat->type == CVP_S8 && i < mat->cols; i++)
                values[i] += INT8_MIN;
            traits->store(values, mat->cols, cvp_row(mat, row));
        }
        if (mat->rows > set->rows)
            swap_elements(cvp_row(mat, row), mat->cols, (size_t)traits->size, random_bits(key, (uint64_t)row + 1));
    }
    free(values);
}

cvp_status tiled_set_make(const match_recipe *recipe, cvp_mat *query, cvp_mat *train) {
    cvp_mat set_query, set_train;
    *query = *train = (cvp_mat){0};
    CVP_TRY(real_set_share(nearest_set(recipe), &set_query, &set_train));
    CVP_TRY(host_matrix("query", shape_of(recipe->queries, recipe->length, 1, recipe->type), query));
    CVP_TRY(host_matrix("train", shape_of(recipe->train_rows, recipe->length, 1, recipe->type), train));
    tile(&set_query, recipe->norm == CVP_NORM_HAMMING, random_key(recipe->key, "query"), query);
    tile(&set_train, recipe->norm == CVP_NORM_HAMMING, random_key(recipe->key, "train"), train);
    return cvp_ok();
}

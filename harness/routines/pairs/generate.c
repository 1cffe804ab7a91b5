#include "harness/routines/pairs/generate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"
#include "harness/routines/match/fills.h"
#include "harness/routines/match/judges/pair_distance.h"
#include "harness/routines/match/row_source.h"
#include "harness/routines/match/tiled_sets.h"
#include "harness/routines/pairs/operands.h"
#include "harness/routines/pairs/recipe.h"

enum { LEAST_PARALLEL_ELEMENTS = 1 << 17, CAP_SAMPLE_QUERIES = 9 };

/* A row shows a landmark, with a share of its elements replaced. The shares spread the ratios from 0 to 1, and
 * landmarks that an image shows twice give matches that hold in one direction alone. */
static void view_row(const row_source *own, int64_t landmarks, double *values, double *others) {
    static const double MOST_REPLACED = 0.7;
    const row_source landmark = shared_source(own, draw(own, DRAW_PLACE, landmarks));
    const double replaced = MOST_REPLACED * draw_unit(own, DRAW_KIND);
    const uint64_t choices = random_bits(own->key, DRAW_VALUE);
    uniform_row(&landmark, values);
    uniform_row(own, others);
    for (int64_t i = 0; i < own->length; i++)
        values[i] = random_unit(choices, (uint64_t)i) < replaced ? others[i] : values[i];
}

static void fill_views(const pairs_recipe *recipe, bool is_odd, const cvp_mat *rows) {
    const int64_t landmarks = 1 + 3 * cvp_max(recipe->rows.queries, recipe->rows.train_rows) / 2;
#pragma omp parallel if (rows->rows * rows->cols >= LEAST_PARALLEL_ELEMENTS)
    {
        double *values = allocate(2 * rows->cols, sizeof *values);
#pragma omp for nowait
        for (int64_t row = 0; row < rows->rows; row++) {
            const row_source own = source_of(&recipe->rows, is_odd, row);
            view_row(&own, landmarks, values, values + rows->cols);
            own.traits->store(values, rows->cols, cvp_row(rows, row));
        }
        free(values);
    }
}

/* The rows of all even images, and those of all odd ones, are a matcher's queries and train rows. */
static cvp_status make_sides(const pairs_recipe *recipe, cvp_mat sides[2]) {
    match_recipe all = recipe->rows;
    all.queries = all.train_rows = 0;
    for (int64_t image = 0; image < recipe->images; image++)
        *(image % 2 ? &all.train_rows : &all.queries) += pairs_image_rows(recipe, image);
    if (all.fill == FILL_REAL)
        return tiled_set_make(&all, &sides[0], &sides[1]);
    CVP_TRY(host_matrix("descriptors", shape_of(all.queries, all.length, 1, all.type), &sides[0]));
    CVP_TRY(host_matrix("descriptors", shape_of(all.train_rows, all.length, 1, all.type), &sides[1]));
    if (recipe->is_views) {
        fill_views(recipe, false, &sides[0]);
        fill_views(recipe, true, &sides[1]);
    } else {
        fill_queries(&all, &sides[0]);
        fill_train(&all, 0, &sides[1]);
    }
    return cvp_ok();
}

static cvp_status add_images(problem *p, const pairs_recipe *recipe, const cvp_mat sides[2]) {
    int64_t taken[2] = {0, 0};
    for (int64_t image = 0; image < recipe->images; image++) {
        const int64_t side = image % 2, rows = pairs_image_rows(recipe, image);
        /* Callers pass an empty image as 0 x length or as 0 x 0. */
        const int64_t cols = rows == 0 && side == 1 ? 0 : recipe->rows.length;
        cvp_mat added;
        CVP_TRY(problem_add(p, "descriptors", ROLE_INPUT, shape_of(rows, cols, 1, recipe->rows.type), &added));
        if (rows > 0)
            memcpy(added.data, cvp_row(&sides[side], taken[side]), (size_t)cvp_span_bytes(&added));
        taken[side] += rows;
    }
    return cvp_ok();
}

/* A saved fault has the operands, so those of shared images must hold the rows that the call sees. */
static void copy_shared_rows(const problem *p) {
    pairs_inputs inputs = pairs_inputs_of(p);
    for (int64_t image = 0; image < inputs.image_count; image++) {
        const cvp_mat *own = &p->operands[image].mat;
        if (own->data != inputs.images[image].data && !cvp_is_empty(own))
            memcpy(own->data, inputs.images[image].data, (size_t)cvp_span_bytes(own));
    }
    pairs_inputs_free(&inputs);
}

static cvp_status add_list(problem *p, const pairs_recipe *recipe) {
    const cvp_type type = recipe->list == LIST_RANDOM_S64 ? CVP_S64 : CVP_S32;
    const uint64_t key = random_key(recipe->rows.key, "pairs");
    cvp_mat list;
    CVP_TRY(problem_add(p, "pairs", ROLE_INPUT, shape_of(pairs_listed(recipe), 2, 1, type), &list));
    for (int64_t i = 0; i < 2 * list.rows; i++) {
        const int64_t image = recipe->list == LIST_CHAIN ? (i + 1) / 2 : random_below(key, (uint64_t)i, recipe->images);
        if (type == CVP_S64)
            ((int64_t *)list.data)[i] = image;
        else
            ((int32_t *)list.data)[i] = (int32_t)image;
    }
    return cvp_ok();
}

static double nearest_distance(const match_inputs *inputs, int64_t query, const cvp_mat *train) {
    double nearest = HUGE_VAL;
    for (int64_t row = 0; row < train->rows; row++)
        nearest = fmin(nearest, (double)measure_pair(inputs, query, cvp_row(train, row)).nearest);
    return nearest;
}

/* It is some query's own distance, and a low one so that the query is likely to match: the limit must include it. */
static double low_nearest_distance(const problem *p) {
    pairs_inputs inputs = pairs_inputs_of(p);
    double distances[CAP_SAMPLE_QUERIES] = {1};
    int64_t count = 0;
    for (int64_t pair = 0; pair < inputs.pair_count && count == 0; pair++) {
        const cvp_mat *train = &inputs.images[inputs.pairs[pair].train];
        const match_inputs queries = {.norm = match_norm_of(&p->c), .query = inputs.images[inputs.pairs[pair].query]};
        for (; train->rows > 0 && count < cvp_min(queries.query.rows, CAP_SAMPLE_QUERIES); count++)
            distances[count] = nearest_distance(&queries, count, train);
    }
    pairs_inputs_free(&inputs);
    sort_ascending(distances, count);
    return distances[count / 4];
}

cvp_status pairs_generate(problem *p) {
    pairs_recipe recipe = pairs_recipe_of(&p->c);
    recipe.rows.key = case_data_key(&p->c);
    cvp_mat sides[2] = {0};
    cvp_status status = make_sides(&recipe, sides);
    if (status.code == CVP_OK)
        status = add_images(p, &recipe, sides);
    free(sides[0].data);
    free(sides[1].data);
    CVP_TRY(status);
    if (recipe.list != LIST_ALL)
        CVP_TRY(add_list(p, &recipe));
    if (case_integer(&p->c, "shared"))
        copy_shared_rows(p);
    if (case_integer(&p->c, "capped") && !case_has(&p->c, "max_distance"))
        case_set(&p->c, "max_distance", low_nearest_distance(p));
    return cvp_ok();
}

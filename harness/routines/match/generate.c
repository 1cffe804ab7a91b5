#include "harness/routines/match/generate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/match/fills.h"
#include "harness/routines/match/judges/pair_distance.h"
#include "harness/routines/match/operands.h"
#include "harness/routines/match/real_sets.h"
#include "harness/routines/match/suites.h"
#include "harness/routines/match/tiled_sets.h"
#include "harness/routines/match/warped_surf.h"

enum { ROUGH_SAMPLE_PAIRS = 64, LIMIT_SAMPLE_PAIRS = 1 << 18 };

/* An image's share of the train rows. Of three or more images at least one is empty, and never are all. */
static int64_t image_weight(const match_recipe *recipe, int64_t image) {
    const uint64_t key = random_key(recipe->key, "images");
    const int64_t count = recipe->images;
    if (count < 3)
        return 1 + random_below(key, (uint64_t)image, 16);
    const int64_t empty = random_below(key, (uint64_t)count, count);
    const int64_t weight = cvp_max(random_below(key, (uint64_t)image, 20) - 3, image == (empty + 1) % count);
    return image == empty ? 0 : weight;
}

static void copy_rows(const cvp_mat *from, int64_t first_row, const cvp_mat *to) {
    if (!cvp_is_empty(to))
        memcpy(to->data, cvp_row(from, first_row), (size_t)cvp_span_bytes(to));
}

/* `stored` holds the train rows of a real set, or is NULL. */
static cvp_status add_train_image(problem *p, const match_recipe *recipe, const cvp_mat *stored, int64_t image,
                                  int64_t first, int64_t rows) {
    /* Callers pass an empty image as 0 x length or as 0 x 0. */
    const int64_t cols = rows == 0 && image % 2 ? 0 : recipe->length;
    cvp_mat train, mask;
    CVP_TRY(problem_add(p, "train", ROLE_INPUT, shape_of(rows, cols, 1, recipe->type), &train));
    if (stored)
        copy_rows(stored, first, &train);
    else
        fill_train(recipe, first, &train);
    if (recipe->mask == MASK_NONE)
        return cvp_ok();
    const bool has_mask =
        recipe->mask == MASK_SOME ? (image + (int64_t)(recipe->key & 1)) % 2 : recipe->mask != MASK_EMPTY;
    const cvp_mat shape = has_mask ? shape_of(recipe->queries, rows, 1, CVP_U8) : shape_of(0, 0, 1, CVP_U8);
    CVP_TRY(problem_add(p, "mask", ROLE_INPUT, shape, &mask));
    fill_mask(recipe, first, &mask);
    return cvp_ok();
}

static cvp_status add_inputs(problem *p, const match_recipe *recipe, const cvp_mat *stored_query,
                             const cvp_mat *stored_train) {
    cvp_mat query;
    CVP_TRY(problem_add(p, "query", ROLE_INPUT, shape_of(recipe->queries, recipe->length, 1, recipe->type), &query));
    if (stored_query)
        copy_rows(stored_query, 0, &query);
    else
        fill_queries(recipe, &query);

    const int64_t images = cvp_max(recipe->images, 1);
    int64_t total_weight = 0, weight = 0, first = 0;
    for (int64_t image = 0; image < images; image++)
        total_weight += image_weight(recipe, image);
    for (int64_t image = 0; image < images; image++) {
        weight += image_weight(recipe, image);
        const int64_t end = recipe->train_rows * weight / cvp_max(total_weight, 1);
        CVP_TRY(add_train_image(p, recipe, stored_train, image, first, end - first));
        first = end;
    }
    return cvp_ok();
}

static cvp_status add_real_inputs(problem *p, const match_recipe *recipe) {
    cvp_mat query, train;
    if (real_set_of(recipe->fill)) {
        CVP_TRY(real_set_share(recipe->fill, &query, &train));
        return add_inputs(p, recipe, &query, &train);
    }
    cvp_status status = recipe->fill == FILL_WARPED_SURF ? warped_surf_make(recipe, &query, &train)
                                                         : tiled_set_make(recipe, &query, &train);
    if (status.code == CVP_OK)
        status = add_inputs(p, recipe, &query, &train);
    free(query.data);
    free(train.data);
    return status;
}

/* The distances of the candidates among `drawn` pairs. Returns how many those are. */
static int64_t sample_distances(const match_inputs *inputs, uint64_t key, int64_t drawn, float *distances) {
    const int64_t pairs = inputs->query.rows * inputs->train_rows;
    int64_t count = 0;
    for (int64_t i = 0; i < drawn; i++) {
        const int64_t pair = drawn == pairs ? i : random_below(key, (uint64_t)i, pairs);
        const int64_t query = pair / inputs->train_rows, position = pair % inputs->train_rows;
        const match_image *image = match_image_at(inputs, position);
        const int64_t row = position - image->first_position;
        if (is_masked(image, query, row))
            continue;
        distances[count] = measure_pair(inputs, query, cvp_row(&image->train, row)).nearest;
        count += !isnan(distances[count]);
    }
    return count;
}

static int32_t count_up_to(const float *distances, int64_t count, float most) {
    int32_t found = 0;
    for (int64_t i = 0; i < count; i++)
        found += distances[i] <= most;
    return found;
}

/* Distances order as their bits do, and bisecting those is much faster than a sort. */
static float distance_of_rank(const float *distances, int64_t count, int64_t rank) {
    union {
        uint32_t bits;
        float value;
    } low = {.value = 0}, high = {.value = INFINITY}, middle;
    while (low.bits < high.bits) {
        middle.bits = low.bits + (high.bits - low.bits) / 2;
        if (count_up_to(distances, count, middle.value) > rank)
            high = middle;
        else
            low.bits = middle.bits + 1;
    }
    return low.value;
}

/* The limit is some pair's own distance, so that a matcher which includes the limit is caught. */
static double limit_for_hits(const problem *p, uint64_t key, int64_t hits) {
    match_inputs inputs = match_inputs_of(p, NULL);
    const int64_t drawn =
        cvp_min(inputs.query.rows * inputs.train_rows, p->is_only_asked ? ROUGH_SAMPLE_PAIRS : LIMIT_SAMPLE_PAIRS);
    float *distances = allocate(drawn, sizeof *distances);
    const int64_t count = sample_distances(&inputs, key, drawn, distances);
    double limit = 1;
    if (count > 0) {
        /* Ties at the least distance would leave no match at all. */
        const int64_t tied = hits > 0 ? count_up_to(distances, count, distance_of_rank(distances, count, 0)) : 0;
        const int64_t rank = cvp_min(cvp_max(hits * drawn / inputs.train_rows, tied), count - 1);
        limit = (double)distance_of_rank(distances, count, rank);
    }
    free(distances);
    match_inputs_free(&inputs);
    return limit;
}

static void copy_train_to_query(const problem *p) {
    const cvp_mat query = view_of(p, NULL, "query"), train = view_of(p, NULL, "train");
    copy_rows(&train, 0, &query);
}

void match_visit_data(const problem *p, const operand *o, part_visitor visit, void *context) {
    const bool is_self = match_recipe_of(&p->c).self;
    if (!is_self || strcmp(o->name, "query") != 0)
        visit(&o->mat, context);
    if (is_self)
        copy_train_to_query(p);
}

cvp_status match_generate(problem *p) {
    match_recipe recipe = match_recipe_of(&p->c);
    recipe.key = case_data_key(&p->c);
    const bool is_real = recipe.fill >= FILL_SIFT_U8 && recipe.fill <= FILL_REAL;
    CVP_TRY(is_real ? add_real_inputs(p, &recipe) : add_inputs(p, &recipe, NULL, NULL));
    if (recipe.self)
        copy_train_to_query(p);
    if (matcher_of(p->c.suite) == MATCHER_RADIUS && !case_has(&p->c, "limit"))
        case_set(&p->c, "limit", limit_for_hits(p, random_key(recipe.key, "limit"), case_integer(&p->c, "hits")));
    return cvp_ok();
}

#include "harness/routines/match/fills.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/routines/match/caller_fills.h"
#include "harness/routines/match/filter_fills.h"

enum { LEAST_PARALLEL_ELEMENTS = 1 << 17, BANDS = 8 };

/* 7 x 7 x 8,192 is below 2^24, so f32 sums are exact at every length. */
static void small_row(const row_source *source, double *values) {
    for (int64_t i = 0; i < source->length; i++)
        values[i] = (double)(draw(source, i, 8) - (source->traits->lowest < 0 ? 3 : 0));
}

/* Train rows are copies of five; queries are those and as many others. */
static void ties_row(const row_source *source, double *values) {
    const row_source original = source_of(source->recipe, true, draw(source, DRAW_KIND, source->is_train ? 5 : 10));
    uniform_row(&original, values);
}

/* A row's height above the queries is spread evenly over its elements, and falls by one a row if the type has room. */
static void descending_row(const row_source *source, double *values) {
    const bool in_bits = source->recipe->norm == CVP_NORM_HAMMING;
    const int64_t bits = INT64_C(8) * source->traits->size, rows = source->recipe->train_rows;
    if (!source->is_train) {
        const int64_t marked = draw(source, DRAW_PLACE, source->length);
        for (int64_t i = 0; i < source->length; i++)
            values[i] = (double)(in_bits ? i == marked : draw(source, i, 4));
        return;
    }
    const int64_t room = source->length * (in_bits ? bits - 1 : (int64_t)fmin(source->traits->highest - 3, 0x1p20));
    const int64_t height = (rows - 1 - source->row) * cvp_min(room, rows) / rows;
    for (int64_t i = 0; i < source->length; i++) {
        const int64_t share = (height + i) / source->length;
        values[i] = (double)(in_bits ? (INT64_C(1) << share) - 1 : 3 + share);
    }
}

/* The first query and the first train row are as far apart as the type allows. */
static void extremes_row(const row_source *source, double *values) {
    const double lowest = source->traits->lowest, highest = source->traits->highest;
    const double choices[] = {lowest, highest, lowest + 1, highest - 1, 0, -0.0, 1, -1};
    const int64_t kind = source->row == 0 ? source->is_train : draw(source, DRAW_KIND, 8);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = choices[kind < 2 ? kind : draw(source, i, kind < 4 ? 2 : CVP_COUNT(choices))];
}

/* Most of them sit at either end of a row, so that infinities meet and give NaN. */
static void nonfinite_row(const row_source *source, double *values) {
    const double specials[] = {(double)NAN, HUGE_VAL, -HUGE_VAL};
    const int64_t places[] = {0, source->length - 1, draw(source, DRAW_VALUE, source->length)};
    uniform_row(source, values);
    const int64_t kind = draw(source, DRAW_KIND, 8);
    if (kind < CVP_COUNT(specials))
        values[places[draw(source, DRAW_PLACE, CVP_COUNT(places))]] = specials[kind];
}

/* Each column lies far out on one side. Every third query is a copy of a train row. f16 needs a spread of several of
 * its steps, or all rows would be one. */
static void offset_row(const row_source *source, double *values) {
    const match_recipe *recipe = source->recipe;
    const bool is_copy = !source->is_train && source->row % 3 == 0 && recipe->train_rows > 0;
    const row_source own = is_copy ? source_of(recipe, true, draw(source, DRAW_PLACE, recipe->train_rows)) : *source;
    const uint64_t column_key = random_key(recipe->key, "offset");
    const double offsets[] = {100, 1000, 30000};
    const double offset = offsets[random_below(column_key, DRAW_KIND, CVP_COUNT(offsets))];
    const double spread = recipe->type == CVP_F16 ? offset / 128 : 1;
    for (int64_t i = 0; i < source->length; i++) {
        const bool is_high = random_bits(column_key, (uint64_t)i) & 1;
        if (source->traits->is_float)
            values[i] = (is_high ? offset : -offset) + spread * draw_unit(&own, i);
        else
            values[i] = (is_high ? source->traits->highest - 7 : source->traits->lowest) + (double)draw(&own, i, 8);
    }
}

/* Terms are subnormal: exactly so between even rows, and rounded otherwise. One row in 16 is smaller still. */
static void tiny_terms_row(const row_source *source, double *values) {
    const double usual = source->recipe->norm == CVP_NORM_L2 ? 0x1p-70 : 0x1p-140;
    const double scale = source->row % 16 == 15 ? 0x1p-149 : usual;
    for (int64_t i = 0; i < source->length; i++) {
        const double value = 8 * draw_unit(source, i);
        values[i] = scale * (source->row % 2 ? value : floor(value));
    }
}

/* The elements themselves are subnormal, or in one row of 16 on either side of the least normal. */
static void tiny_halves_row(const row_source *source, double *values) {
    const double scale = source->row % 16 == 15 ? 0x1p-13 : 0x1p-18;
    for (int64_t i = 0; i < source->length; i++)
        values[i] = scale * (2 * draw_unit(source, i) - 1);
}

static void tiny_row(const row_source *source, double *values) {
    (source->recipe->type == CVP_F16 ? tiny_halves_row : tiny_terms_row)(source, values);
}

/* All pairs share one huge sum, and the last few elements decide. s32 l2 stays below 2^53, where it is exact. */
static void close_row(const row_source *source, double *values) {
    const double range = source->traits->highest - source->traits->lowest;
    const double gap =
        source->recipe->norm == CVP_NORM_L2 ? fmin(range, floor(sqrt(0x1p51 / (double)source->length))) : range;
    const int64_t shared = cvp_max(source->length - 4, source->length / 2);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = i < shared ? source->traits->lowest + (source->is_train ? gap : 0) : (double)draw(source, i, 8);
}

/* Two rows of full scale have a mean sum of FLT_MAX; smaller and larger rows fall safely on either side. */
static void overflow_row(const row_source *source, double *values) {
    const double mean_term = (double)FLT_MAX / (double)source->length;
    const double full = source->recipe->norm == CVP_NORM_L2 ? sqrt(1.5 * mean_term) : 1.5 * mean_term;
    const double factors[] = {0.25, 1, 1, 4};
    const double scale = fmin(full * factors[draw(source, DRAW_KIND, CVP_COUNT(factors))], (double)FLT_MAX);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = scale * (2 * draw_unit(source, i) - 1);
}

/* Each query is a train row at an edge, with one element nudged. */
static void planted_row(const row_source *source, double *values) {
    const int64_t rows = source->recipe->train_rows, last = rows - 1;
    if (source->is_train || rows == 0) {
        uniform_row(source, values);
        return;
    }
    const int64_t edges[] = {last,
                             0,
                             last / 128 * 128,
                             last / 32 * 32,
                             last / 2,
                             31,
                             32,
                             127,
                             128,
                             1048559,
                             1048560,
                             1048576,
                             65535,
                             65536,
                             last / 128 * 128 + last,
                             15,
                             16,
                             63,
                             64,
                             255,
                             256,
                             1023,
                             1024};
    const row_source original = source_of(source->recipe, true, edges[source->row % CVP_COUNT(edges)] % rows);
    uniform_row(&original, values);
    double *nudged = &values[draw(source, DRAW_PLACE, source->length)];
    *nudged += (source->traits->is_float ? 0x1p-10 : 1) * (*nudged > 0 ? -1 : 1);
}

static void fill_descriptors(const match_recipe *recipe, bool is_train, int64_t first_row, const cvp_mat *mat) {
    static row_maker *const makers[FILL_COUNT] = {
        [FILL_UNIFORM] = uniform_row,   [FILL_SMALL] = small_row,
        [FILL_TIES] = ties_row,         [FILL_DESCENDING] = descending_row,
        [FILL_EXTREMES] = extremes_row, [FILL_NONFINITE] = nonfinite_row,
        [FILL_OFFSET] = offset_row,     [FILL_TINY] = tiny_row,
        [FILL_CLOSE] = close_row,       [FILL_OVERFLOW] = overflow_row,
        [FILL_PLANTED] = planted_row,   [FILL_OPPOSITE] = opposite_row,
        [FILL_UNIT] = unit_row,         [FILL_SPARSE] = sparse_row,
        [FILL_BUNCHED] = bunched_row,   [FILL_TWINS] = twins_row,
        [FILL_VIDEO] = video_row,
    };
    row_maker *const make_row = makers[recipe->fill] ? makers[recipe->fill] : filter_row_maker(recipe->fill);
#pragma omp parallel if (mat->rows * mat->cols >= LEAST_PARALLEL_ELEMENTS)
    {
        double *values = allocate(recipe->length, sizeof *values);
#pragma omp for nowait
        for (int64_t row = 0; row < mat->rows; row++) {
            const row_source source = source_of(recipe, is_train, first_row + row);
            make_row(&source, values);
            source.traits->store(values, recipe->length, cvp_row(mat, row));
        }
        free(values);
    }
}

void fill_queries(const match_recipe *recipe, const cvp_mat *query) {
    fill_descriptors(recipe, false, 0, query);
}

void fill_train(const match_recipe *recipe, int64_t first_position, const cvp_mat *train) {
    fill_descriptors(recipe, true, first_position, train);
}

/* Of 64 pairs of this query, how many are allowed. */
static uint64_t allowed_share(match_mask mask, int64_t query) {
    if (mask == MASK_ZERO || (mask == MASK_ROWS && query % 3 == 1))
        return 0;
    return mask == MASK_SPARSE ? 1 : 32;
}

/* A band is an eighth of the train rows, and moves from the first to the last with the query. */
static void fill_band(const match_recipe *recipe, int64_t query, int64_t first_position, int64_t count,
                      uint8_t *bytes) {
    const int64_t width = cvp_ceil_div(recipe->train_rows, BANDS);
    const int64_t start = (recipe->train_rows - width) * (query + 1) / recipe->queries - first_position;
    for (int64_t row = 0; row < count; row++)
        bytes[row] = row >= start && row < start + width ? UINT8_MAX : 0;
}

static void fill_others(int64_t query, int64_t first_position, int64_t count, uint8_t *bytes) {
    for (int64_t row = 0; row < count; row++)
        bytes[row] = first_position + row != query;
}

static void fill_scattered(uint64_t key, uint64_t share, int64_t first_position, int64_t count, uint8_t *bytes) {
    for (int64_t row = 0; row < count; row++) {
        const uint64_t bits = random_bits(key, (uint64_t)(first_position + row));
        bytes[row] = (uint8_t)(bits % 64 < share ? 1 + bits / 64 % 255 : 0);
    }
}

void fill_mask(const match_recipe *recipe, int64_t first_position, const cvp_mat *mask) {
    if (cvp_is_empty(mask))
        return;
    const uint64_t mask_key = random_key(recipe->key, "mask");
#pragma omp parallel for if (mask->rows * mask->cols >= LEAST_PARALLEL_ELEMENTS)
    for (int64_t query = 0; query < mask->rows; query++) {
        uint8_t *bytes = cvp_row(mask, query);
        if (recipe->mask == MASK_BAND)
            fill_band(recipe, query, first_position, mask->cols, bytes);
        else if (recipe->mask == MASK_OTHERS)
            fill_others(query, first_position, mask->cols, bytes);
        else
            fill_scattered(random_bits(mask_key, (uint64_t)query), allowed_share(recipe->mask, query), first_position,
                           mask->cols, bytes);
    }
}

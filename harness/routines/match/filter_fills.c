#include "harness/routines/match/filter_fills.h"

#include <math.h>

static double draw_sign(const row_source *source, int64_t index) {
    return draw(source, index, 2) ? 1 : -1;
}

static void equal_row(const row_source *source, double *values) {
    const row_source original = shared_source(source, 0);
    uniform_row(&original, values);
}

static void copies_row(const row_source *source, double *values) {
    if (draw(source, DRAW_KIND, 2))
        equal_row(source, values);
    else
        uniform_row(source, values);
}

/* No centre is near both sides. */
static void apart_row(const row_source *source, double *values) {
    const row_source columns = shared_source(source, 0);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = draw_sign(&columns, i) * (source->is_train ? 5000 : 4900) + draw_unit(source, i);
}

/* The mean is far from every row. */
static void clusters_row(const row_source *source, double *values) {
    const row_source columns = shared_source(source, 0);
    const double offset = 1000 * draw_sign(source, DRAW_KIND);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = draw_sign(&columns, i) * offset + draw_unit(source, i);
}

static void scales_row(const row_source *source, double *values) {
    const row_source columns = shared_source(source, 0);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = ldexp(draw_unit(source, i), (int)draw(&columns, i, 41) - 20);
}

static void signed_row(const row_source *source, double scale, double *values) {
    for (int64_t i = 0; i < source->length; i++)
        values[i] = scale * (2 * draw_unit(source, i) - 1);
}

/* f16 reaches from 2^-24 to just under 2^16. */
static void large_row(const row_source *source, double *values) {
    signed_row(source, 0x1p24, values);
}

static void faint_row(const row_source *source, double *values) {
    signed_row(source, 0x1p-30, values);
}

static void outlier_row(const row_source *source, double *values) {
    const row_source shared = shared_source(source, 0);
    uniform_row(source, values);
    if (source->is_train && source->row == draw(&shared, DRAW_PLACE, source->recipe->train_rows))
        values[draw(source, DRAW_PLACE, source->length)] = 1e12;
}

static void near_row(const row_source *source, double *values) {
    const row_source original = shared_source(source, draw(source, DRAW_KIND, 3));
    for (int64_t i = 0; i < source->length; i++)
        values[i] = draw_unit(&original, i) + 0x1p-14 * draw_unit(source, i);
}

/* About eight rows a side, the first among them, since a sample is likely to include it. Every other one is spoilt in
 * all elements, as the unused rows of a list of SURF descriptors are. */
static void holes_row(const row_source *source, double *values) {
    const double specials[] = {(double)NAN, HUGE_VAL, -HUGE_VAL};
    const int64_t rows = source->is_train ? source->recipe->train_rows : source->recipe->queries;
    const int64_t spacing = cvp_max(rows / 8, 4) + 1, hole = source->row / spacing;
    uniform_row(source, values);
    if (source->row % spacing != 0)
        return;
    const int64_t place = draw(source, DRAW_PLACE, source->length);
    for (int64_t i = 0; i < source->length; i++)
        if (hole % 2 || i == place)
            values[i] = specials[hole % CVP_COUNT(specials)];
}

/* A query is a centre that f16 holds exactly. Its group of 64 or more train rows lies a gap nearer to the origin, and
 * then some steps of f16 further: one row in 16 just over half a step in every element, which rounds to 1; the others
 * just under a half, and in every fourth element one more, which is farther but rounds to a mean of 1/4. So all
 * rounding errors add up. Odd rows are the even ones negated, so that to subtract the mean changes nothing. */
static void reversed_row(const row_source *source, double *values) {
    const double step = 0x1p-11, gap = 0x1p-4; /* f16's step from 1/2 to 1 */
    const int64_t groups = cvp_max(source->recipe->train_rows / 128, 1), pair = source->row / 2, member = pair / groups;
    const row_source centre = shared_source(source, pair % groups), own = source_of(source->recipe, true, pair);
    for (int64_t i = 0; i < source->length; i++) {
        const double margin = (1 + draw_unit(&own, i)) / 64;
        const double steps = member % 16 == 5 ? 0.5 + margin : 0.5 - margin + ((i + member) % 4 == 0);
        const int64_t level = draw(&centre, i, 1024) / 2;
        const double size = 0.625 + step * (double)level - (source->is_train ? gap + step * steps : 0);
        values[i] = draw_sign(&centre, i) * (source->row % 2 ? -size : size);
    }
}

row_maker *filter_row_maker(match_fill fill) {
    static row_maker *const makers[FILL_COUNT] = {
        [FILL_COPIES] = copies_row,     [FILL_EQUAL] = equal_row,       [FILL_APART] = apart_row,
        [FILL_CLUSTERS] = clusters_row, [FILL_SCALES] = scales_row,     [FILL_LARGE] = large_row,
        [FILL_FAINT] = faint_row,       [FILL_OUTLIER] = outlier_row,   [FILL_NEAR] = near_row,
        [FILL_HOLES] = holes_row,       [FILL_REVERSED] = reversed_row,
    };
    return makers[fill];
}

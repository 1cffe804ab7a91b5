#include "harness/routines/match/caller_fills.h"

#include <math.h>

enum { MOST_TURNED = 3, SPARSE_ONE_IN = 16, ZERO_ROW_ONE_IN = 8, LARGEST_BUNCH = 48, LANDMARKS = 200 };

/* The length of a SIFT descriptor in integers. */
#define INTEGER_UNIT 512.0

static bool is_chosen(const row_source *source, int64_t number) {
    const row_source shared = shared_source(source, number);
    return draw(&shared, DRAW_KIND, 2);
}

/* An integer type's two ends differ in every bit. The queries are at one end in all columns, or at either by column;
 * the train rows are at the other, but for a few elements. */
void opposite_row(const row_source *source, double *values) {
    const double low = source->traits->is_float ? 0 : source->traits->lowest;
    const double high = source->traits->is_float ? UINT8_MAX : source->traits->highest;
    const row_source columns = shared_source(source, 0);
    const bool is_by_column = is_chosen(source, 1);
    for (int64_t i = 0; i < source->length; i++)
        values[i] = draw(&columns, is_by_column ? i : 0, 2) == source->is_train ? high : low;
    for (int64_t turned = draw(source, DRAW_KIND, MOST_TURNED + 1); turned > 0; turned--) {
        double *value = &values[draw(source, turned, source->length)];
        *value = low + high - *value;
    }
}

static void scale_to(const row_source *source, double length, double *values) {
    double squares = 0;
    for (int64_t i = 0; i < source->length; i++)
        squares += values[i] * values[i];
    const double factor = squares > 0 ? length / sqrt(squares) : 0;
    for (int64_t i = 0; i < source->length; i++)
        values[i] *= factor;
}

/* Every second query is a train row under faint noise. In half the cases the last train row is a quarter as long. */
void unit_row(const row_source *source, double *values) {
    const int64_t rows = source->recipe->train_rows;
    const bool is_near = !source->is_train && source->row % 2 && rows > 0;
    const row_source own = is_near ? source_of(source->recipe, true, draw(source, DRAW_PLACE, rows)) : *source;
    const double centre = source->traits->lowest < 0 && is_chosen(source, 0) ? 0.5 : 0;
    for (int64_t i = 0; i < source->length; i++)
        values[i] = draw_unit(&own, i) - centre + (is_near ? 0x1p-10 * draw_unit(source, i) : 0);
    const double unit = source->traits->is_float ? 1 : fmin(INTEGER_UNIT, source->traits->highest);
    const bool is_short = source->is_train && source->row == rows - 1 && is_chosen(source, 1);
    scale_to(source, is_short ? unit / 4 : unit, values);
}

/* In half the cases no train row is zero, so that a tile's padding would be the nearest to a zero query. */
void sparse_row(const row_source *source, double *values) {
    const bool may_be_zero = !source->is_train || is_chosen(source, 0);
    const bool is_zero = may_be_zero && (source->row == 0 || draw(source, DRAW_KIND, ZERO_ROW_ONE_IN) == 0);
    uniform_row(source, values);
    for (int64_t i = 0; i < source->length; i++)
        if (is_zero || draw(source, i, SPARSE_ONE_IN) != 0)
            values[i] = 0;
    if (!is_zero)
        values[draw(source, DRAW_PLACE, source->length)] = 1;
}

typedef enum bunch { LAST_ROWS, FIRST_ROWS, RUN_OF_ROWS, STRIDED_ROWS, NO_BUNCH } bunch;

static bunch bunch_of_train_row(const row_source *source) {
    const row_source shared = shared_source(source, NO_BUNCH);
    const int64_t rows = source->recipe->train_rows, row = source->row;
    const int64_t size = cvp_min(cvp_ceil_div(rows, 8), LARGEST_BUNCH);
    if (row >= rows - size)
        return LAST_ROWS;
    if (row < size)
        return FIRST_ROWS;
    const int64_t start = size + draw(&shared, DRAW_PLACE, cvp_max(rows - 3 * size, 1));
    if (row >= start && row < start + size)
        return RUN_OF_ROWS;
    const int64_t stride = INT64_C(32) << draw(&shared, DRAW_KIND, 4);
    return row % stride == start % stride ? STRIDED_ROWS : NO_BUNCH;
}

/* All of a query's neighbours fall to one tile, slice, image or lane. A row is its bunch's, with up to an eighth of the
 * elements its own. */
void bunched_row(const row_source *source, double *values) {
    const row_source shared = shared_source(source, NO_BUNCH);
    const int64_t turn = source->row + draw(&shared, DRAW_VALUE, NO_BUNCH);
    const bunch own = source->is_train ? bunch_of_train_row(source) : (bunch)(turn % NO_BUNCH);
    if (own == NO_BUNCH) {
        uniform_row(source, values);
        return;
    }
    const row_source centre = shared_source(source, own);
    uniform_row(&centre, values);
    row_source part = *source;
    part.length = 1 + draw(source, DRAW_KIND, cvp_max(source->length / 8, 1));
    uniform_row(&part, values + draw(source, DRAW_PLACE, source->length - part.length + 1));
}

/* The train rows are three copies of their first third, and each query is one of them. */
void twins_row(const row_source *source, double *values) {
    const int64_t originals = cvp_max(source->recipe->train_rows / 3, 1);
    const int64_t row = source->is_train ? source->row % originals : draw(source, DRAW_PLACE, originals);
    const row_source original = source_of(source->recipe, true, row);
    uniform_row(&original, values);
}

/* Each row is one of a few landmarks under noise, as the frames of a video give. */
void video_row(const row_source *source, double *values) {
    static const double DEVIATION = 0.002;
    const double width = DEVIATION * sqrt(12); /* of a uniform draw */
    const row_source landmark = shared_source(source, draw(source, DRAW_PLACE, LANDMARKS));
    uniform_row(&landmark, values);
    for (int64_t i = 0; i < source->length; i++)
        values[i] += width * (draw_unit(source, i) - 0.5);
}

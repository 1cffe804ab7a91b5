#include "ref_cpu/surf/patch.h"

#include "core/base/hot.h"

enum { SIDE = CVP_PATCH_SIDE };

/* A square of the image around the keypoint, turned to its angle. */
typedef struct window {
    const cvp_mat *image;
    bool upright;
    int32_t side;
    float x, y, offset; /* the centre, and from there to the first value */
    float cosine, sine;
} window;

/* At whole coordinates of any size; edge pixels repeat. */
static inline uint8_t pixel(const cvp_mat *image, double x, double y) {
    const int64_t col = x <= 0 ? 0 : x >= (double)image->cols ? image->cols - 1 : (int64_t)x;
    const int64_t row = y <= 0 ? 0 : y >= (double)image->rows ? image->rows - 1 : (int64_t)y;
    return ((const uint8_t *)cvp_row(image, row))[col];
}

static inline int32_t blend(float top_left, float top_right, float bottom_left, float bottom_right, float right,
                            float down) {
    return (int32_t)lrintf(top_left * (1 - right) * (1 - down) + top_right * right * (1 - down) +
                           bottom_left * (1 - right) * down + bottom_right * right * down);
}

static inline uint8_t interpolate(const cvp_mat *image, double x, double y) {
    if (x < 0 || x >= (double)(image->cols - 1) || y < 0 || y >= (double)(image->rows - 1))
        return pixel(image, rint(x), rint(y));
    const int64_t col = (int64_t)x, row = (int64_t)y;
    const uint8_t *top = (const uint8_t *)cvp_row(image, row) + col, *bottom = top + image->pitch;
    return (uint8_t)blend(top[0], top[1], bottom[0], bottom[1], (float)(x - (double)col), (float)(y - (double)row));
}

/* A turned row starts at (x, y). */
CVP_HOT static void cut_row(const window *w, int32_t row, float x, float y, uint8_t *restrict values) {
    for (int32_t col = 0; col < w->side; col++)
        values[col] =
            w->upright ? pixel(w->image, (double)rintf(w->x + w->offset) + row, (double)rintf(w->y - w->offset) - col)
                       : interpolate(w->image, (double)x + col * (double)w->cosine, (double)y - col * (double)w->sine);
}

/* The weight of window index `z` in patch index `p`. Where cells are whole, values are first added plainly. */
static inline float weight(int32_t side, int32_t p, int32_t z) {
    const int64_t overlap = cvp_min(SIDE * (z + 1), side * (p + 1)) - cvp_max(SIDE * z, side * p);
    return side % SIDE == 0 ? 1 : (float)overlap / (float)side;
}

/* Integer sums are kept in doubles, where they are exact; float sums round after each term. */
static inline double add(int32_t side, double sum, double value, float share) {
    return side % SIDE == 0 ? sum + value : (double)((float)sum + (float)value * share);
}

static void add_row(int32_t side, int32_t row, const uint8_t *values, double cells[SIDE][SIDE]) {
    for (int32_t c = 0; c < SIDE; c++) {
        double sum = 0;
        for (int32_t z = side * c / SIDE; SIDE * z < side * (c + 1); z++)
            sum = add(side, sum, values[z], weight(side, c, z));
        for (int32_t r = SIDE * row / side; side * r < SIDE * (row + 1); r++)
            cells[r][c] = add(side, cells[r][c], sum, weight(side, r, row));
    }
}

static int32_t round_cell(int32_t side, double cell) {
    const int32_t whole = side / SIDE;
    if (side == 2 * SIDE)
        return ((int32_t)cell + 2) / 4;
    return (int32_t)lrintf(side % SIDE == 0 ? (float)cell * (1 / (float)(whole * whole)) : (float)cell);
}

static void sample_by_area(const window *w, cvp_patch *patch) {
    double cells[SIDE][SIDE] = {{0}};
    uint8_t values[CVP_MOST_WINDOW_SIDE];
    /* The rounding of these repeated additions is part of the result. */
    float x = w->x + w->offset * w->cosine + w->offset * w->sine;
    float y = w->y - w->offset * w->sine + w->offset * w->cosine;
    for (int32_t row = 0; row < w->side; row++) {
        cut_row(w, row, x, y, values);
        add_row(w->side, row, values, cells);
        x += w->sine;
        y += w->cosine;
    }
    for (int32_t r = 0; r < SIDE; r++)
        for (int32_t c = 0; c < SIDE; c++)
            patch->at[r][c] = round_cell(w->side, cells[r][c]);
}

static inline float nearest_value(const window *w, float row, float col) {
    const float along = w->offset + col, across = w->offset + row;
    return pixel(w->image, (double)floorf(w->x + along * w->cosine + across * w->sine),
                 (double)floorf(w->y - along * w->sine + across * w->cosine));
}

CVP_HOT static void sample_fast(const window *w, cvp_patch *patch) {
    for (int32_t r = 0; r < SIDE; r++) {
        for (int32_t c = 0; c < SIDE; c++) {
            const float y = ((float)r / SIDE) * (float)w->side, x = ((float)c / SIDE) * (float)w->side;
            const float row = floorf(y), col = floorf(x);
            patch->at[r][c] =
                blend(nearest_value(w, row, col), nearest_value(w, row, col + 1), nearest_value(w, row + 1, col),
                      nearest_value(w, row + 1, col + 1), x - col, y - row);
        }
    }
}

void cvp_cut_patch(const cvp_mat *image, const cvp_keypoint *point, cvp_surf_settings settings, cvp_patch *patch) {
    const int32_t side = (int32_t)(SIDE * cvp_keypoint_scale(point));
    const double radians = (double)(point->angle * (float)(M_PI / 180));
    const window w = {
        .image = image,
        .upright = settings.upright != 0,
        .side = side,
        .x = point->x,
        .y = point->y,
        .offset = -(float)(side - 1) / 2,
        .cosine = settings.upright ? 0 : (float)cos(radians),
        .sine = settings.upright ? 1 : -(float)sin(radians),
    };
    if (settings.sampling == CVP_SAMPLING_FAST)
        sample_fast(&w, patch);
    else
        sample_by_area(&w, patch);
}

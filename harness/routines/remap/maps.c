#include "harness/routines/remap/maps.h"

#include <float.h>
#include <math.h>

#include "core/base/pieces.h"
#include "harness/base/random.h"

const char *const map_names[] = {"turn", "identity", "halves", "eighths", "inside", "random", "rim",  "copies",
                                 "far",  "special",  "edges",  "shift",   "scale",  "mirror", "gaps", NULL};

#define SAMPLED_SHARE 0.8

enum { RIM_PATCH = 32, RIM_COLS = 20, RIM_ROWS = 4, GAPS_A_SIDE = 5, LONGEST_GAP = 75 };

/* One axis of one output pixel. */
typedef struct map_place {
    int64_t at;
    double length; /* of the source */
    uint64_t key;
} map_place;

static double unit(map_place place, uint64_t draw) {
    return (double)(random_bits(place.key, draw) >> 11) * 0x1p-53;
}

static double around_image(map_place place, double margin) {
    return unit(place, 0) * (place.length - 1 + 2 * margin) - margin;
}

/* Random steps of 1 / `parts` from the pixel's own place, up to 2 pixels either way. */
static double stepped(map_place place, int64_t parts) {
    return (double)place.at + (double)(random_below(place.key, 0, 4 * parts + 1) - 2 * parts) / (double)parts;
}

static double far_position(map_place place) {
    const double magnitude = ldexp(1 + random_unit(place.key, 2), (int32_t)random_below(place.key, 3, FLT_MAX_EXP - 1));
    return random_below(place.key, 4, 2) ? magnitude : -magnitude;
}

static double special_position(map_place place) {
    static const float values[] = {NAN,     INFINITY, FLT_MAX, 1e30F,   0x1p64F, 0x1p63F, 0x1p62F, 0x1p32F,     0x1p31F,
                                   0x1p24F, 0x1p23F,  0x1p22F, 0x1p16F, 0x1p15F, 1,       0.5F,    FLT_EPSILON, 0};
    const float value = values[random_below(place.key, 2, CVP_COUNT(values))];
    const int64_t side = random_below(place.key, 3, 4);
    const float nudged = side > 1 ? value : nextafterf(value, side ? INFINITY : -INFINITY);
    return (double)(random_below(place.key, 4, 2) ? nudged : -nudged);
}

/* Within the pixel that is `depth` from one end of the axis. */
static double rim_position(map_place place, int64_t depth, bool from_end) {
    return (from_end ? place.length - 1 - (double)depth : (double)depth) + random_unit(place.key, 0);
}

/* At either end of the axis, where each interpolation begins to reach outside, or one f32 to either side of that. */
static double edge_position(map_place place) {
    const double offset = (double)(random_below(place.key, 2, 9) - 4) / 2;
    const float value = (float)(random_below(place.key, 3, 2) ? place.length - 1 + offset : offset);
    const int64_t side = random_below(place.key, 4, 4);
    return (double)(side > 1 ? value : nextafterf(value, side ? INFINITY : -INFINITY));
}

static double position(map_recipe recipe, map_place place) {
    switch (recipe) {
    case MAP_HALVES:
        return stepped(place, 2);
    case MAP_EIGHTHS:
        return stepped(place, 8);
    case MAP_INSIDE:
        return (0.25 + unit(place, 0) / 2) * (place.length - 1);
    case MAP_RANDOM:
        return around_image(place, 4);
    case MAP_COPIES:
        return around_image(place, 5 * place.length);
    case MAP_FAR:
        return random_below(place.key, 1, 2) ? far_position(place) : around_image(place, 0);
    case MAP_SPECIAL:
        return random_below(place.key, 1, 2) ? special_position(place) : around_image(place, 0);
    case MAP_EDGES:
        return random_below(place.key, 1, 4) ? edge_position(place) : around_image(place, 0);
    default:
        return (double)place.at;
    }
}

static void fill_turned(const cvp_mat *map, const cvp_mat *src, cvp_piece piece, float *x, float *y) {
    const double across = SAMPLED_SHARE * (double)src->cols / (double)map->cols;
    const double down = SAMPLED_SHARE * (double)src->rows / (double)map->rows;
    const double v = down * ((double)piece.row - (double)(map->rows - 1) / 2);
    for (int64_t i = 0; i < piece.pixels; i++) {
        const double u = across * ((double)(piece.col + i) - (double)(map->cols - 1) / 2);
        x[i] = (float)((double)(src->cols - 1) / 2 + TURN_COSINE * u - TURN_SINE * v);
        y[i] = (float)((double)(src->rows - 1) / 2 + TURN_SINE * u + TURN_COSINE * v);
    }
}

static void fill_drawn(const cvp_mat *map, const cvp_mat *src, map_recipe recipe, uint64_t key, cvp_piece piece,
                       float *x, float *y) {
    for (int64_t i = 0; i < piece.pixels; i++) {
        const int64_t col = piece.col + i;
        const uint64_t draw = 2 * (uint64_t)(piece.row * map->cols + col);
        const map_place across = {col, (double)src->cols, random_bits(key, draw)};
        const map_place down = {piece.row, (double)src->rows, random_bits(key, draw + 1)};
        if (recipe == MAP_RIM) {
            const int64_t patch = piece.row / RIM_PATCH * cvp_ceil_div(map->cols, RIM_PATCH) + col / RIM_PATCH;
            x[i] = (float)rim_position(across, patch / 2 % RIM_COLS - 1, patch % 2);
            y[i] = (float)rim_position(down, patch / 2 / RIM_COLS % RIM_ROWS, patch % 2);
        } else {
            x[i] = (float)position(recipe, across), y[i] = (float)position(recipe, down);
        }
    }
}

/* Pixel i of the map names first + i * step. */
typedef struct map_line {
    double first, step;
} map_line;

static map_line line_of(map_recipe recipe, int64_t map_length, int64_t source_length, uint64_t key) {
    static const double shifts[] = {0, 1, -1, 3, -4, 0.5, -0.5, 2.5};
    const double steps[] = {(double)source_length / (double)map_length, 0.5, 2, 1.0 / 3, 1.5, 0.125};
    if (recipe == MAP_MIRROR)
        return (map_line){(double)(source_length - 1), -1};
    if (recipe != MAP_SCALE)
        return (map_line){shifts[random_below(key, 0, CVP_COUNT(shifts))], 1};
    /* Either the pixels' centres or the first pixels are aligned. */
    const double step = steps[random_below(key, 0, CVP_COUNT(steps))];
    return (map_line){random_below(key, 1, 2) ? (step - 1) / 2 : 0, step};
}

typedef struct straight_map {
    map_line across, down;
    bool is_transposed;
} straight_map;

/* A mirror is any symmetry of a square but the identity. */
static straight_map straight_map_of(const cvp_mat *map, const cvp_mat *src, map_recipe recipe, uint64_t key) {
    straight_map m = {line_of(recipe, map->cols, src->cols, random_bits(key, 0)),
                      line_of(recipe, map->rows, src->rows, random_bits(key, 1)), false};
    if (recipe == MAP_MIRROR) {
        const int64_t symmetry = 1 + random_below(key, 2, 7);
        const map_line same = {0, 1};
        m = (straight_map){symmetry & 1 ? m.across : same, symmetry & 2 ? m.down : same, symmetry & 4};
    }
    return m;
}

static void fill_straight(const straight_map *m, cvp_piece piece, float *x, float *y) {
    for (int64_t i = 0; i < piece.pixels; i++) {
        const double col = (double)(piece.col + i), row = (double)piece.row;
        x[i] = (float)(m->across.first + m->across.step * (m->is_transposed ? row : col));
        y[i] = (float)(m->down.first + m->down.step * (m->is_transposed ? col : row));
    }
}

/* Every second block names no pixel of the source, as where a warp has no answer. */
static void cut_gaps(const cvp_mat *map, const cvp_mat *src, uint64_t key, cvp_piece piece, float *x, float *y) {
    const float outside[] = {-1, -40000, 70000 + (float)(src->rows + src->cols), 1e9F};
    const int64_t height = cvp_min(cvp_ceil_div(map->rows, GAPS_A_SIDE), LONGEST_GAP);
    const int64_t width = cvp_min(cvp_ceil_div(map->cols, GAPS_A_SIDE), LONGEST_GAP);
    for (int64_t i = 0; i < piece.pixels; i++) {
        const uint64_t diagonal = (uint64_t)(piece.row / height + (piece.col + i) / width);
        if (diagonal % 2)
            x[i] = y[i] = outside[random_below(key, diagonal, CVP_COUNT(outside))];
    }
}

void fill_maps(const cvp_mat *map_x, const cvp_mat *map_y, const cvp_mat *src, map_recipe recipe, uint64_t key) {
    const int64_t pieces = cvp_piece_count(map_x);
    if (pieces == 0)
        return;
    const straight_map straight = straight_map_of(map_x, src, recipe, key);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t index = 0; index < pieces; index++) {
        const cvp_piece piece = cvp_piece_at(map_x, index);
        float *x = cvp_piece_of(map_x, piece), *y = cvp_piece_of(map_y, piece);
        if (recipe == MAP_TURN)
            fill_turned(map_x, src, piece, x, y);
        else if (recipe >= MAP_SHIFT)
            fill_straight(&straight, piece, x, y);
        else
            fill_drawn(map_x, src, recipe, key, piece, x, y);
        if (recipe == MAP_GAPS)
            cut_gaps(map_x, src, key, piece, x, y);
    }
}

/* Non-local means, tile by tile: exact running sums of squared differences, then weights and means in f64. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/contracts/denoise.h"
#include "ref_cpu/border.h"

enum { SIDE = 64, SPAN = SIDE + CVP_NL_MEANS_MAX_BLOCK - 1, PADDED = SPAN + CVP_NL_MEANS_MAX_SEARCH - 1 };

/* Beside the pixel's own weight of 1, all weights under exp(-FAINTEST) together move a mean by less than 1e-15. */
#define FAINTEST 50.0

typedef struct tile {
    int32_t rows, cols, channels;
    uint8_t pixels[3][PADDED][PADDED];
    double weights[SIDE][SIDE], sums[3][SIDE][SIDE];
} tile;

static void load(const cvp_nl_means_args *call, int64_t top, int64_t left, tile *t) {
    const cvp_mat *src = &call->src;
    const int32_t halo = call->search / 2 + call->block / 2;
    t->rows = (int32_t)cvp_min(SIDE, src->rows - top);
    t->cols = (int32_t)cvp_min(SIDE, src->cols - left);
    t->channels = src->channels;
    for (int32_t y = 0; y < t->rows + 2 * halo; y++) {
        const uint8_t *row = cvp_row(src, cvp_ref_border_index(top + y - halo, src->rows, CVP_BORDER_REFLECT101));
        for (int32_t x = 0; x < t->cols + 2 * halo; x++) {
            const int64_t col = cvp_ref_border_index(left + x - halo, src->cols, CVP_BORDER_REFLECT101);
            for (int32_t c = 0; c < t->channels; c++)
                t->pixels[c][y][x] = row[col * t->channels + c];
        }
    }
    memset(t->weights, 0, sizeof t->weights);
    memset(t->sums, 0, sizeof t->sums);
}

static void add_squares(const cvp_nl_means_args *call, const tile *t, int32_t y, int32_t dy, int32_t dx, int32_t sign,
                        int32_t *columns) {
    const int32_t reach = call->search / 2, count = t->cols + call->block - 1;
    for (int32_t c = 0; c < t->channels; c++) {
        const uint8_t *own = &t->pixels[c][y + reach][reach], *other = &t->pixels[c][y + dy][dx];
#pragma omp simd
        for (int32_t x = 0; x < count; x++)
            columns[x] += sign * (own[x] - other[x]) * (own[x] - other[x]);
    }
}

/* `dy` and `dx` count from the search window's corner. */
static void add_offset(const cvp_nl_means_args *call, int32_t dy, int32_t dx, tile *t) {
    const int32_t block = call->block, radius = block / 2;
    /* The cap keeps 0 x rate at 0 for the least h. */
    const double rate = fmin(1 / (call->h * call->h * block * block * t->channels), FAINTEST);
    int32_t columns[SPAN] = {0};
    for (int32_t y = 0; y < block - 1; y++)
        add_squares(call, t, y, dy, dx, 1, columns);
    for (int32_t y = 0; y < t->rows; y++) {
        add_squares(call, t, y + block - 1, dy, dx, 1, columns);
        int32_t squares = 0;
        for (int32_t x = 0; x < block - 1; x++)
            squares += columns[x];
        for (int32_t x = 0; x < t->cols; x++) {
            squares += columns[x + block - 1];
            if (squares * rate < FAINTEST) {
                const double weight = exp(-squares * rate);
                t->weights[y][x] += weight;
                for (int32_t c = 0; c < t->channels; c++)
                    t->sums[c][y][x] += weight * t->pixels[c][y + dy + radius][x + dx + radius];
            }
            squares -= columns[x];
        }
        add_squares(call, t, y, dy, dx, -1, columns);
    }
}

static void denoise_tile(const cvp_nl_means_args *call, int64_t top, int64_t left, tile *t) {
    load(call, top, left, t);
    for (int32_t dy = 0; dy < call->search; dy++)
        for (int32_t dx = 0; dx < call->search; dx++)
            add_offset(call, dy, dx, t);
    for (int32_t y = 0; y < t->rows; y++) {
        uint8_t *row = cvp_row(&call->dst, top + y);
        for (int32_t x = 0; x < t->cols; x++)
            for (int32_t c = 0; c < t->channels; c++)
                row[(left + x) * t->channels + c] = (uint8_t)nearbyint(t->sums[c][y][x] / t->weights[y][x]);
    }
}

cvp_status cvp_ref_nl_means(const cvp_nl_means_args *args) {
    cvp_nl_means_args call;
    CVP_TRY(cvp_validate_nl_means(args, CVP_HOST, &call));
    const int64_t across = cvp_ceil_div(call.src.cols, SIDE), tiles = across * cvp_ceil_div(call.src.rows, SIDE);
    bool starved = false;
#pragma omp parallel if (tiles > 1) reduction(|| : starved)
    {
        tile *t = calloc(1, sizeof *t);
        starved = !t;
#pragma omp for schedule(dynamic)
        for (int64_t i = 0; i < tiles; i++)
            if (t)
                denoise_tile(&call, i / across * SIDE, i % across * SIDE, t);
        free(t);
    }
    return starved ? cvp_fail(CVP_OUT_OF_MEMORY, "nl_means: no memory for a tile") : cvp_ok();
}

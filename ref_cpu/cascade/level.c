#include "ref_cpu/cascade/level.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PARALLEL_PIXELS = 1 << 16, ONE = 256 };

/* Two neighbouring source pixels, and the share of the second in 256ths. */
typedef struct cvp_level_tap {
    int32_t first, second, share;
} tap;

cvp_status cvp_level_open(cvp_level *level, const cvp_mat *src, bool with_tilted) {
    const size_t entries = (size_t)((src->rows + 1) * (src->cols + 1));
    *level = (cvp_level){.pixels = malloc(entries),
                         .sums = malloc(entries * sizeof(uint32_t)),
                         .squares = malloc(entries * sizeof(uint32_t)),
                         .tilted = with_tilted ? malloc(entries * sizeof(uint32_t)) : NULL,
                         .taps = malloc((size_t)(src->cols + 1) * sizeof(tap))};
    if (!level->pixels || !level->sums || !level->squares || (with_tilted && !level->tilted) || !level->taps)
        return cvp_fail(CVP_OUT_OF_MEMORY, "src: no memory for its integrals");
    return cvp_ok();
}

void cvp_level_close(cvp_level *level) {
    free(level->pixels);
    free(level->sums);
    free(level->squares);
    free(level->tilted);
    free(level->taps);
}

static tap tap_at(int64_t index, int64_t from, int64_t to) {
    const double step = 1 / ((double)to / (double)from);
    const double centre = fmin(fmax(step * ((double)index + 0.5) - 0.5, 0), (double)(from - 1));
    const int32_t first = (int32_t)centre;
    return (tap){first, (int32_t)cvp_min(first + 1, from - 1), (int32_t)rint((centre - first) * ONE)};
}

static int32_t blend(const uint8_t *row, tap t) {
    return row[t.first] * (ONE - t.share) + row[t.second] * t.share;
}

static void resize(const cvp_level *level, const cvp_mat *src) {
    const int64_t cols = level->cols;
    const tap *taps = level->taps;
    for (int64_t x = 0; x < cols; x++)
        level->taps[x] = tap_at(x, src->cols, cols);
#pragma omp parallel for if (level->rows * cols > PARALLEL_PIXELS)
    for (int64_t y = 0; y < level->rows; y++) {
        const tap down = tap_at(y, src->rows, level->rows);
        const uint8_t *upper = cvp_row(src, down.first), *lower = cvp_row(src, down.second);
        uint8_t *row = level->pixels + y * cols;
        for (int64_t x = 0; x < cols; x++) {
            const int32_t sum = blend(upper, taps[x]) * (ONE - down.share) + blend(lower, taps[x]) * down.share;
            row[x] = (uint8_t)((sum + ONE * ONE / 2) / (ONE * ONE));
        }
    }
}

static void integrate(const cvp_level *level, bool squared, uint32_t *integral) {
    const int64_t cols = level->cols, stride = cols + 1;
    memset(integral, 0, (size_t)stride * sizeof *integral);
    for (int64_t y = 0; y < level->rows; y++) {
        const uint8_t *pixels = level->pixels + y * cols;
        uint32_t *row = integral + (y + 1) * stride, left = 0;
        row[0] = 0;
        for (int64_t x = 0; x < cols; x++) {
            left += (uint32_t)(squared ? pixels[x] * pixels[x] : pixels[x]);
            row[x + 1] = row[x + 1 - stride] + left;
        }
    }
}

/* A triangle is the two beside it one row up, less their overlap, plus its two lowest pixels. Beyond either edge of
 * the image, the triangle beside it equals the overlap. */
static void integrate_tilted(const cvp_level *level) {
    const int64_t cols = level->cols, stride = cols + 1;
    memset(level->tilted, 0, (size_t)stride * sizeof(uint32_t));
    for (int64_t y = 1; y <= level->rows; y++) {
        uint32_t *row = level->tilted + y * stride;
        const uint32_t *above = row - stride;
        const uint8_t *pixels = level->pixels + (y - 1) * cols;
        row[0] = above[1];
        for (int64_t x = 1; x <= cols; x++) {
            const uint32_t overlap = y > 1 ? above[x - stride] : 0, upper = y > 1 ? pixels[x - 1 - cols] : 0;
            row[x] = above[x - 1] + (x < cols ? above[x + 1] - overlap : 0) + pixels[x - 1] + upper;
        }
    }
}

void cvp_level_fill(cvp_level *level, const cvp_mat *src, float scale) {
    level->rows = lrintf((float)src->rows / scale);
    level->cols = lrintf((float)src->cols / scale);
    resize(level, src);
#pragma omp parallel sections if (level->rows * level->cols > PARALLEL_PIXELS)
    {
#pragma omp section
        integrate(level, false, level->sums);
#pragma omp section
        integrate(level, true, level->squares);
#pragma omp section
        if (level->tilted)
            integrate_tilted(level);
    }
}

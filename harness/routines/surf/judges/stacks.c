#include "harness/routines/surf/judges/stacks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"

#define AT_POINT "octave %d, layer %d, row %d, column %d"
#define POINT_OF(at) (at).octave, (at).layer, (at).row, (at).col

enum { SAMPLED_PIXELS_PER_LAYER = 1 << 16, MOST_SAMPLES_PER_LAYER = 48 };

/* On the 9 x 9 design. A filter's list ends with a coefficient of 0. */
typedef struct design_box {
    int32_t left, right, top, bottom, coefficient;
} design_box;

static const design_box DXX[] = {{0, 3, 2, 7, 1}, {3, 6, 2, 7, -2}, {6, 9, 2, 7, 1}, {0}};
static const design_box DYY[] = {{2, 7, 0, 3, 1}, {2, 7, 3, 6, -2}, {2, 7, 6, 9, 1}, {0}};
static const design_box DXY[] = {{1, 4, 1, 4, 1}, {5, 8, 1, 4, -1}, {1, 4, 5, 8, -1}, {5, 8, 5, 8, 1}, {0}};

typedef struct square {
    int64_t x, y, side;
} square;

static int32_t half_width(int32_t layer) {
    return 4 + 3 * layer;
}

static square square_at(cvp_surf_candidate at) {
    const int64_t step = INT64_C(1) << at.octave, half = half_width(at.layer);
    return (square){(at.col - half) * step, (at.row - half) * step, (2 * half + 1) * step};
}

static const float *stack_at(const cvp_mat *stack, int64_t image_rows, int32_t layers, cvp_surf_candidate at) {
    return (const float *)cvp_row(stack, cvp_surf_stack_row(image_rows, layers, at.octave, at.layer) + at.row) + at.col;
}

static uint8_t pixel_at(const cvp_mat *integral, int64_t x, int64_t y) {
    const uint32_t *top = cvp_row(integral, y), *bottom = cvp_row(integral, y + 1);
    return (uint8_t)(bottom[x + 1] - bottom[x] - top[x + 1] + top[x]);
}

static int64_t scaled(int32_t design, int64_t side) {
    return (2 * side * design + 9) / 18;
}

static float filter(const cvp_mat *integral, const design_box *box, square s) {
    double total = 0;
    for (; box->coefficient; box++) {
        const int64_t left = s.x + scaled(box->left, s.side), right = s.x + scaled(box->right, s.side);
        const int64_t top = s.y + scaled(box->top, s.side), bottom = s.y + scaled(box->bottom, s.side);
        int64_t sum = 0;
        for (int64_t y = top; y < bottom; y++)
            for (int64_t x = left; x < right; x++)
                sum += pixel_at(integral, x, y);
        total += (double)((float)sum * ((float)box->coefficient / (float)((right - left) * (bottom - top))));
    }
    return (float)total;
}

static void judge_value(const char *name, float is, float must, cvp_surf_candidate at, finding *f) {
    if (is != must || !signbit(is) != !signbit(must))
        finding_object(f, fabs((double)is - (double)must), 0, "%s at " AT_POINT " is %.9g, and must be %.9g", name,
                       POINT_OF(at), (double)is, (double)must);
}

static void judge_point(const cvp_surf_hessian_args *got, cvp_surf_candidate at, finding *f) {
    const square s = square_at(at);
    const float dxx = filter(&got->integral, DXX, s), dyy = filter(&got->integral, DYY, s);
    const float dxy = filter(&got->integral, DXY, s);
    const int64_t rows = got->integral.rows - 1;
    judge_value("responses", *stack_at(&got->responses, rows, got->settings.layers, at),
                dxx * dyy - (0.81F * dxy) * dxy, at, f);
    judge_value("traces", *stack_at(&got->traces, rows, got->settings.layers, at), dxx + dyy, at, f);
}

static void judge_layer(const cvp_surf_hessian_args *got, cvp_surf_candidate at, uint64_t key, finding *f) {
    const int64_t rows = got->integral.rows - 1, cols = got->integral.cols - 1, half = half_width(at.layer);
    const int64_t high = (rows >> at.octave) - 2 * half, wide = (cols >> at.octave) - 2 * half;
    for (at.row = 0; at.row < rows >> at.octave && cols > 0; at.row++) {
        at.col = 0;
        const float *responses = stack_at(&got->responses, rows, got->settings.layers, at);
        const float *traces = stack_at(&got->traces, rows, got->settings.layers, at);
        for (; at.col < cols; at.col++)
            if (at.row < half || at.row >= half + high || at.col < half || at.col >= half + wide) {
                judge_value("responses", responses[at.col], 0, at, f);
                judge_value("traces", traces[at.col], 0, at, f);
            }
    }
    const int64_t side = square_at(at).side;
    const int64_t samples = 3 + cvp_min(SAMPLED_PIXELS_PER_LAYER / (side * side), MOST_SAMPLES_PER_LAYER);
    for (int64_t i = 0; i < samples && high > 0 && wide > 0; i++) {
        const int64_t point = i < 2 ? i * (high * wide - 1) : random_below(key, (uint64_t)i, high * wide);
        at.row = (int32_t)(half + point / wide);
        at.col = (int32_t)(half + point % wide);
        judge_point(got, at, f);
    }
}

void judge_hessian_sample(const cvp_surf_hessian_args *got, uint64_t sample_key, finding *f) {
    uint64_t layers_seen = 0;
    for (cvp_surf_candidate at = {0}; at.octave < got->settings.octaves; at.octave++)
        for (at.layer = 0; at.layer < got->settings.layers + 2 && !f->wrong; at.layer++)
            judge_layer(got, at, random_bits(sample_key, layers_seen++), f);
}

void judge_near_stack(const char *name, const cvp_mat *got, const cvp_mat *expected, double bound, finding *f) {
    double largest = 0;
    for (int64_t row = 0; row < got->rows && got->cols > 0 && !f->wrong; row++) {
        const float *is = cvp_row(got, row), *must = cvp_row(expected, row);
        for (int64_t col = 0; col < got->cols; col++) {
            const double error = fabs((double)is[col] - (double)must[col]);
            if (!(error <= bound))
                finding_object(f, error, bound, "%s at row %" PRId64 ", column %" PRId64 " is %.9g, expected %.9g",
                               name, row, col, (double)is[col], (double)must[col]);
            largest = error > largest ? error : largest;
        }
    }
    finding_note(f, largest, bound);
}

static bool beats_neighbours(const float *centre, int64_t row_step, int64_t layer_step) {
    for (int32_t i = 0; i < 27; i++) {
        const float *other = centre + (i / 9 - 1) * layer_step + (i / 3 % 3 - 1) * row_step + (i % 3 - 1);
        if (other != centre && !(*centre > *other))
            return false;
    }
    return true;
}

static bool is_half_selected(const cvp_mat *mask, square s) {
    int64_t selected = 0;
    for (int64_t y = s.y; y < s.y + s.side; y++)
        for (int64_t x = s.x; x < s.x + s.side; x++)
            selected += ((const uint8_t *)cvp_row(mask, y))[x] != 0;
    return (float)selected * (1 / (float)(s.side * s.side)) >= 0.5F;
}

static void search_layer(const cvp_surf_maxima_args *a, cvp_surf_candidate at, cvp_surf_candidate *list,
                         int32_t *count) {
    const int64_t rows = a->image_rows >> at.octave, cols = a->responses.cols >> at.octave;
    const int64_t row_step = a->responses.pitch / (int64_t)sizeof(float);
    const int32_t border = 3 * at.layer + 8;
    for (at.row = border; at.row < rows - border; at.row++)
        for (at.col = border; at.col < cols - border; at.col++) {
            const float *centre = stack_at(&a->responses, a->image_rows, a->settings.layers, at);
            if (!(*centre > a->settings.threshold) || !beats_neighbours(centre, row_step, rows * row_step) ||
                (!cvp_is_empty(&a->mask) && !is_half_selected(&a->mask, square_at(at))))
                continue;
            if (*count < a->candidates.rows)
                list[*count] = at;
            ++*count;
        }
}

static surf_list list_like(const surf_list *other, cvp_surf_candidate *rows, cvp_mat count) {
    return (surf_list){other->name, cvp_mat_view(rows, other->rows.rows, CVP_CANDIDATE_COLUMNS, 1, CVP_S32, CVP_HOST),
                       count};
}

void judge_maxima(const cvp_surf_maxima_args *got, finding *f) {
    cvp_surf_candidate *rows = allocate(got->candidates.rows, sizeof *rows);
    int32_t count = 0;
    for (cvp_surf_candidate at = {0}; at.octave < got->settings.octaves; at.octave++)
        for (at.layer = 1; at.layer <= got->settings.layers; at.layer++)
            search_layer(got, at, rows, &count);
    const surf_list list = {"candidates", got->candidates, got->count};
    const surf_list expected = list_like(&list, rows, count_view(&count));
    judge_same_list(&list, &expected, f);
    free(rows);
}

static int compare_candidates(const void *left, const void *right) {
    const int32_t *a = left, *b = right;
    for (int32_t i = 0; i < CVP_CANDIDATE_COLUMNS; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

void judge_candidate_set(const surf_list *got, const surf_list *expected, finding *f) {
    const cvp_mat used = used_rows(got->rows, &got->count);
    cvp_surf_candidate *rows = allocate(got->rows.rows, sizeof *rows);
    for (int64_t row = 0; row < used.rows; row++)
        memcpy(&rows[row], cvp_row(&used, row), sizeof *rows);
    qsort(rows, (size_t)used.rows, sizeof *rows, compare_candidates);
    surf_list sorted = list_like(got, rows, got->count);
    sorted.name = "sorted candidates";
    judge_same_list(&sorted, expected, f);
    free(rows);
}

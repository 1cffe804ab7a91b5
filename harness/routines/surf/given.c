#include "harness/routines/surf/given.h"

#include <float.h>
#include <math.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/routines/common/files.h"
#include "harness/routines/surf/keypoints.h"
#include "harness/routines/surf/recipe.h"

const char *const given_names[] = {"none", "stored",  "empty",   "random", "borders", "multiples",
                                   "huge", "invalid", "largest", "many",   NULL};

static const int64_t COUNTS[GIVEN_KIND_COUNT] = {
    [GIVEN_RANDOM] = 150, [GIVEN_BORDERS] = 162, [GIVEN_MULTIPLES] = 48, [GIVEN_HUGE] = 8,
    [GIVEN_INVALID] = 70, [GIVEN_LARGEST] = 2,   [GIVEN_MANY] = 70001};

/* One of nine places along a side: far outside, just outside, on the edges, at a tie, and in the middle. */
static float border_place(int64_t which, float side, float size) {
    const float places[] = {-size, -1.5F, 0, 0.5F, side / 2, side - 1.5F, side - 1, side + 0.25F, side + size / 2};
    return places[which % CVP_COUNT(places)];
}

/* Every second keypoint stays sound, so that the others must be taken out from between them. */
static void spoil(cvp_keypoint *k, int64_t index) {
    const float places[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -1e30F, 3e9F, -3e9F, 16777216};
    const float sizes[] = {NAN, INFINITY, -INFINITY, FLT_MAX, 1e9F, 8192.001F, 8193, -15,
                           0,   FLT_MIN,  1,         3.75F,   7,    7.4999F,   7.5F, 7.51F};
    const int64_t turn = index / 2;
    if (index % 2)
        return;
    if (turn < CVP_COUNT(sizes))
        k->size = sizes[turn];
    else if (turn < CVP_COUNT(sizes) + 2 * CVP_COUNT(places))
        *(turn % 2 ? &k->x : &k->y) = places[turn / 2 % CVP_COUNT(places)];
    else
        k->angle = places[turn % 3]; /* those that are not finite */
}

static cvp_keypoint made_up(given_kind kind, int64_t index, const cvp_mat *image, uint64_t list_key) {
    const uint64_t key = random_bits(list_key, (uint64_t)index);
    const float rows = (float)image->rows, cols = (float)image->cols;
    /* Angles on the axes and diagonals put a window's samples on pixel borders. */
    const double angle = index % 3 ? 360 * random_unit(key, 3) : 45 * (double)random_below(key, 3, 9);
    cvp_keypoint k = {.x = cols * (float)random_unit(key, 0),
                      .y = rows * (float)random_unit(key, 1),
                      .size = 7.5F + (kind == GIVEN_MANY ? 8.0F : 50.0F) * (float)random_unit(key, 2),
                      .angle = (float)angle,
                      .response = (float)index,
                      .octave = (float)(index % 4),
                      .laplacian = (float)(index % 3 - 1)};
    if (kind == GIVEN_BORDERS) {
        k.size = index < COUNTS[kind] / 2 ? 9 : rintf(k.size);
        k.x = border_place(index, cols, k.size);
        k.y = border_place(index / 9, rows, k.size);
    } else if (kind == GIVEN_MULTIPLES) {
        /* Windows of 21 k, and of one less and one more. */
        const int64_t window = 21 * (1 + index / 4) + (index % 4 == 2) - (index % 4 == 3);
        k.size = ((float)window + (index % 4 ? 0.5F : 0)) * 5 / 14;
    } else if (kind == GIVEN_HUGE) {
        /* Wavelets around the largest that fits. */
        k.size = 1.875F * (fminf(rows, cols) + (float)(index - 4));
        k.x = cols / 2;
        k.y = rows / 2;
    } else if (kind == GIVEN_INVALID) {
        spoil(&k, index);
    } else if (kind == GIVEN_LARGEST && index == 0) {
        k.size = 8192;
    }
    return k;
}

cvp_status make_given(const test_case *c, cvp_mat *list) {
    const given_kind kind = (given_kind)case_integer(c, "given");
    if (kind == GIVEN_STORED)
        return read_dataset(keypoints_read, list, "surf/text_given_input.csv");
    const cvp_mat image = scene_shape(c);
    const uint64_t key = random_key(case_data_key(c), "given");
    CVP_TRY(host_matrix("given", keypoints_shape(COUNTS[kind]), list));
    for (int64_t i = 0; i < list->rows; i++)
        *(cvp_keypoint *)cvp_row(list, i) = made_up(kind, i, &image, key);
    return cvp_ok();
}

double given_ns(const test_case *c) {
    static const double KEYPOINT_NS = 5e4, WINDOW_PIXEL_NS = 12, WINDOW_PER_SIZE = 2.8, LARGEST_SIZE = 8192;
    const given_kind kind = case_has(c, "given") ? (given_kind)case_integer(c, "given") : GIVEN_NONE;
    double size = kind == GIVEN_MANY ? 0 : 30;
    if (kind == GIVEN_HUGE)
        size = 2 * fmin(case_real(c, "rows"), case_real(c, "cols"));
    if (kind == GIVEN_LARGEST)
        size = LARGEST_SIZE;
    const double window = WINDOW_PER_SIZE * size;
    return (double)COUNTS[kind] * (KEYPOINT_NS + WINDOW_PIXEL_NS * window * window);
}

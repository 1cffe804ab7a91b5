#include "harness/routines/common/scenes.h"

#include <string.h>

#include "cvparity/surf.h"
#include "harness/base/random.h"
#include "harness/routines/common/image_fills.h"
#include "harness/routines/common/photographs.h"

const char *const scene_names[] = {"astronaut",       "camera",       "coffee", "brick", "text",  "chelsea",
                                   "astronaut_small", "camera_tiled", "flat",   "white", "noise", "periodic",
                                   "scales",          "bright",       "black",  "areas", NULL};

enum { PARALLEL_PIXELS = 1 << 18, PERIOD = 24, BRIGHT_CELL = 12 };

typedef uint8_t (*pattern)(uint64_t key, int64_t x, int64_t y);

static uint8_t noise(uint64_t key, int64_t x, int64_t y) {
    return (uint8_t)random_bits(key, (uint64_t)(y * CVP_SURF_MAX_SIDE + x));
}

static uint8_t periodic(uint64_t key, int64_t x, int64_t y) {
    return noise(key, x % PERIOD / 3, y % PERIOD / 3);
}

/* Cells of 4 to 512 pixels, so that the high octaves find something too. */
static uint8_t scales(uint64_t key, int64_t x, int64_t y) {
    int32_t sum = 0;
    for (uint32_t shift = 2; shift < 10; shift++)
        sum += noise(random_bits(key, shift), x >> shift, y >> shift);
    return (uint8_t)(sum / 8);
}

/* Dark spots on a faint texture. The mean is about 242, so the integral wraps from 17.8 million pixels on. */
static uint8_t bright(uint64_t key, int64_t x, int64_t y) {
    const bool spot = noise(random_bits(key, 0), x / BRIGHT_CELL, y / BRIGHT_CELL) < 16;
    return (uint8_t)((spot ? 100 : 248) + noise(key, x, y) % 8);
}

/* The masks select with any value but 0. These two select about, or exactly, half of a filter's square. */
static uint8_t random_half(uint64_t key, int64_t x, int64_t y) {
    return noise(random_bits(key, 0), x, y) % 2 ? noise(key, x, y) | 1 : 0;
}

static uint8_t stripes(uint64_t key, int64_t x, int64_t y) {
    return (uint8_t)(x % 2 ? 0 : 1U << noise(key, x, y) % 8);
}

static void paint_pattern(const cvp_mat *image, pattern pixel, uint64_t key) {
#pragma omp parallel for if (image->rows * image->cols > PARALLEL_PIXELS)
    for (int64_t y = 0; y < image->rows; y++)
        for (int64_t x = 0; x < image->cols; x++)
            ((uint8_t *)cvp_row(image, y))[x] = pixel(key, x, y);
}

static void paint_flat(const cvp_mat *image, uint8_t value) {
    if (!cvp_is_empty(image))
        memset(image->data, value, (size_t)cvp_span_bytes(image));
}

static cvp_status paint_photograph(const cvp_mat *image, const char *scene) {
    cvp_mat photograph;
    CVP_TRY(grey_photograph(scene, &photograph));
#pragma omp parallel for if (image->rows * image->cols > PARALLEL_PIXELS)
    for (int64_t y = 0; y < image->rows; y++) {
        const uint8_t *source = cvp_row(&photograph, mirrored(y, photograph.rows));
        for (int64_t x = 0; x < image->cols; x++)
            ((uint8_t *)cvp_row(image, y))[x] = source[mirrored(x, photograph.cols)];
    }
    return cvp_ok();
}

cvp_status paint_scene(const cvp_mat *image, const char *scene, uint64_t key) {
    static const struct {
        const char *name;
        pattern pixel;
        uint8_t value; /* if there is no `pixel` */
    } patterns[] = {{"noise", noise, 0},        {"periodic", periodic, 0}, {"scales", scales, 0}, {"bright", bright, 0},
                    {"random", random_half, 0}, {"stripes", stripes, 0},   {"flat", NULL, 128},   {"white", NULL, 255},
                    {"black", NULL, 0},         {"zero", NULL, 0},         {"full", NULL, 1}};
    for (int32_t i = 0; i < CVP_COUNT(patterns); i++) {
        if (strcmp(patterns[i].name, scene) != 0)
            continue;
        if (patterns[i].pixel)
            paint_pattern(image, patterns[i].pixel, key);
        else
            paint_flat(image, patterns[i].value);
        return cvp_ok();
    }
    if (strcmp(scene, "areas") == 0)
        return fill_image(image, IMAGE_AREAS, key);
    return paint_photograph(image, scene);
}

cvp_status add_scene(problem *p, const char *name, const char *scene, cvp_mat shape) {
    cvp_mat image;
    CVP_TRY(problem_add(p, name, ROLE_INPUT, shape, &image));
    return paint_scene(&image, scene, random_key(case_data_key(&p->c), name));
}

cvp_mat scene_shape(const test_case *c) {
    return shape_of(case_integer(c, "rows"), case_integer(c, "cols"), 1, CVP_U8);
}

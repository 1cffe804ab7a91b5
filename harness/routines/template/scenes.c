#include "harness/routines/template/scenes.h"

#include <math.h>
#include <string.h>

#include "core/base/view.h"
#include "harness/base/random.h"
#include "harness/routines/common/image_fills.h"

const char *const template_scene_names[] = {"uniform",  "cut",     "whole",       "bright", "patches", "flat",
                                            "black",    "inverse", "one_channel", "wide",   "tiny",    "holes",
                                            "infinite", "white",   "photo",       "areas",  NULL};

enum { PARALLEL_PIXELS = 1 << 16 };

typedef struct recipe {
    template_scene scene;
    uint64_t key;
    bool bytes;
    int64_t rows, cols; /* of the template */
    int32_t channels;
    bool is_template;
} recipe;

/* A high level, or the next value below it. */
static double bright_value(const recipe *r, int32_t channel, bool lower) {
    return r->bytes ? 255 - channel - lower : 10000.7 + 1000 * channel - lower * 0x1p-10;
}

static double value_at(const recipe *r, int64_t y, int64_t x, int32_t channel) {
    const uint64_t key = random_bits(random_bits(r->key, (uint64_t)y), (uint64_t)x);
    const double unit = random_unit(key, (uint64_t)channel), uniform = r->bytes ? floor(256 * unit) : unit;
    if (r->scene == TEMPLATE_UNIFORM || r->scene == TEMPLATE_CUT)
        return uniform;
    if (r->scene == TEMPLATE_INVERSE)
        return r->is_template ? (r->bytes ? 255 : 0) - uniform : uniform;
    if (r->scene == TEMPLATE_ONE_CHANNEL)
        return channel == r->channels - 1 ? uniform : 1 + channel;
    /* Patches are a little larger than a window, and what is rare is in about every second window. */
    const int64_t patch = y / (r->rows + 3) * 3 + x / (r->cols + 5);
    const bool rare = random_below(key, 4, 2 * r->rows * r->cols) == 0;
    switch (r->scene) {
    case TEMPLATE_WHOLE:
        return r->bytes ? floor(4 * unit) : floor(7 * unit) - 3;
    case TEMPLATE_BRIGHT:
        return bright_value(r, channel, unit < 0.125);
    case TEMPLATE_WHITE:
        return UINT8_MAX - rare;
    case TEMPLATE_WIDE:
        return ldexp(unit - 0.5, (int)(patch % 5) * 32 - 64);
    case TEMPLATE_TINY:
        return ldexp(unit - 0.5, -135);
    case TEMPLATE_HOLES:
    case TEMPLATE_INFINITE:
        if (rare && channel == 0)
            return unit < 0.3 ? (double)NAN : unit < 0.7 ? HUGE_VAL : -HUGE_VAL;
        return floor(7 * unit) - 3;
    default:
        return patch % 4 == 2 ? 0 : patch % 4 == 3 ? uniform : bright_value(r, channel, patch % 4 == 1 && rare);
    }
}

static void fill(const cvp_mat *mat, const recipe *r, int64_t top, int64_t left, bool flat) {
    if (cvp_is_empty(mat))
        return;
#pragma omp parallel for if (mat->rows * mat->cols > PARALLEL_PIXELS)
    for (int64_t y = 0; y < mat->rows; y++) {
        void *row = cvp_row(mat, y);
        for (int64_t x = 0, i = 0; x < mat->cols; x++)
            for (int32_t channel = 0; channel < mat->channels; channel++, i++) {
                const double value = !flat                       ? value_at(r, top + y, left + x, channel)
                                     : r->scene == TEMPLATE_FLAT ? bright_value(r, channel, false)
                                                                 : 0;
                if (r->bytes)
                    ((uint8_t *)row)[i] = (uint8_t)value;
                else
                    ((float *)row)[i] = (float)value;
            }
    }
}

/* The template is any window of the picture. */
static cvp_status fill_and_cut(const cvp_mat *src, const cvp_mat *templ, image_fill picture, uint64_t key) {
    if (cvp_is_empty(src))
        return fill_image(templ, picture, key);
    CVP_TRY(fill_image(src, picture, key));
    const uint64_t place_key = random_key(key, "templ");
    const int64_t top = random_below(place_key, 0, src->rows - templ->rows + 1);
    const int64_t left = random_below(place_key, 1, src->cols - templ->cols + 1);
    const int64_t pixel_bytes = (int64_t)src->channels * cvp_type_size(src->type);
    for (int64_t y = 0; y < templ->rows; y++)
        memcpy(cvp_row(templ, y), (uint8_t *)cvp_row(src, top + y) + left * pixel_bytes,
               (size_t)(templ->cols * pixel_bytes));
    return cvp_ok();
}

bool template_scene_needs_f32(template_scene scene) {
    return scene >= TEMPLATE_WIDE && scene <= TEMPLATE_INFINITE;
}

cvp_status fill_template_scene(const cvp_mat *src, const cvp_mat *templ, template_scene scene, uint64_t key) {
    if (scene == TEMPLATE_PHOTO || scene == TEMPLATE_AREAS)
        return fill_and_cut(src, templ, scene == TEMPLATE_PHOTO ? IMAGE_PHOTO : IMAGE_AREAS, key);
    recipe r = {scene, key, src->type == CVP_U8, templ->rows, templ->cols, templ->channels, false};
    fill(src, &r, 0, 0, false);
    r.is_template = true;
    if (scene == TEMPLATE_UNIFORM)
        r.key = random_key(key, "templ");
    if (scene == TEMPLATE_PATCHES || scene == TEMPLATE_TINY)
        r.scene = TEMPLATE_UNIFORM;
    if (scene == TEMPLATE_HOLES || scene == TEMPLATE_INFINITE)
        r.scene = TEMPLATE_WHOLE;
    fill(templ, &r, cvp_max(src->rows - templ->rows, 0) / 2, cvp_max(src->cols - templ->cols, 0) * 2 / 3,
         scene == TEMPLATE_FLAT || scene == TEMPLATE_BLACK);
    if (scene == TEMPLATE_INFINITE)
        *(float *)templ->data = INFINITY;
    return cvp_ok();
}

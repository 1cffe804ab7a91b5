#include "harness/routines/common/picture_fills.h"

#include <math.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/routines/common/photographs.h"

enum { AREAS_A_SIDE = 5, BRIGHT_STEPS = 4, FAINT_STEPS = 4, REPEATED_PEAKS = 6, COLOURS = 3 };

typedef struct picture {
    const cvp_mat *mat;
    const cvp_traits *traits;
    uint64_t key;
    /* An integer type's ends. A float's white is one that callers use, and its lowest is the negative of that. */
    double lowest, white;
    uint64_t style; /* random bits for choices that hold for the whole image */
    cvp_mat photograph;
    int64_t top, left;            /* of the part of the photograph that is shown */
    int64_t area_rows, area_cols; /* for IMAGE_AREAS */
    uint64_t speck_mask;          /* a value is a speck if these of its random bits are 0 */
} picture;

/* Gives the values of some pixels of one row. */
typedef void painter(const picture *p, cvp_piece run, double *values);

static int64_t choose(const picture *p, const char *purpose, int64_t count) {
    return random_below(random_key(p->key, purpose), 0, count);
}

static uint64_t first_index(const picture *p, cvp_piece run) {
    return (uint64_t)((run.row * p->mat->cols + run.col) * p->mat->channels);
}

static void paint_noise(const picture *p, cvp_piece run, double low, double high, double *values) {
    const uint64_t first = first_index(p, run);
    for (int64_t i = 0; i < run.pixels * p->mat->channels; i++)
        values[i] = low + (high - low) * random_unit(p->key, first + (uint64_t)i);
}

static void paint_flat(const picture *p, cvp_piece run, double value, double *values) {
    for (int64_t i = 0; i < run.pixels * p->mat->channels; i++)
        values[i] = value;
}

/* A fourth channel is opaque. */
static void paint_photo(const picture *p, cvp_piece run, double *values) {
    const cvp_mat *photograph = &p->photograph;
    const double black = p->traits->is_float ? 0 : p->lowest, step = (p->white - black) / UINT8_MAX;
    const uint8_t *row = cvp_row(photograph, mirrored(p->top + run.row, photograph->rows));
    const int64_t period = 2 * photograph->cols;
    int64_t place = (p->left + run.col) % period;
    for (int64_t i = 0; i < run.pixels; i++) {
        const uint8_t *pixel = row + cvp_min(place, period - 1 - place) * photograph->channels;
        for (int32_t channel = 0; channel < p->mat->channels; channel++)
            *values++ = channel < COLOURS ? black + step * pixel[channel] : p->white;
        place = place + 1 < period ? place + 1 : 0;
    }
}

static void paint_checks(const picture *p, cvp_piece run, double dark, double *values) {
    for (int64_t col = run.col; col < run.col + run.pixels; col++)
        for (int32_t channel = 0; channel < p->mat->channels; channel++)
            *values++ = (run.row + col) % 2 ? p->white : dark;
}

/* They follow in this order both across and down, so that a running sum enters black from bright through faint. */
typedef enum area_kind { BRIGHT, FAINT, BLACK, WHITE, DARKEST, CHECKS, FLAT, AREA_KINDS } area_kind;

static void paint_area(const picture *p, cvp_piece run, uint64_t diagonal, double *values) {
    static const double faint_shares[] = {0x1p-10, 0x1p-17, 0x1p-26, 0x1p-40};
    const double darkest = p->traits->is_float ? 0 : p->lowest;
    const double faint_share = faint_shares[random_below(p->style, diagonal, CVP_COUNT(faint_shares))];
    switch ((area_kind)((diagonal + p->style % AREA_KINDS) % AREA_KINDS)) {
    case BRIGHT:
        paint_noise(p, run, p->white / 2, p->white, values);
        break;
    case FAINT:
        paint_noise(p, run, 0, p->traits->is_float ? faint_share * p->white : FAINT_STEPS, values);
        break;
    case BLACK:
        paint_flat(p, run, 0, values);
        break;
    case WHITE:
        paint_flat(p, run, p->white, values);
        break;
    case DARKEST:
        paint_flat(p, run, darkest, values);
        break;
    case CHECKS:
        paint_checks(p, run, darkest, values);
        break;
    default:
        paint_flat(p, run, p->white * random_unit(p->style, diagonal), values);
    }
}

static void paint_areas(const picture *p, cvp_piece run, double *values) {
    const int64_t down = run.row / p->area_rows, end = run.col + run.pixels;
    for (int64_t across = run.col / p->area_cols; run.col < end; across++) {
        run.pixels = cvp_min((across + 1) * p->area_cols, end) - run.col;
        paint_area(p, run, (uint64_t)(down + across), values);
        run.col += run.pixels;
        values += run.pixels * p->mat->channels;
    }
}

static void paint_specks(const picture *p, cvp_piece run, double *values) {
    const uint64_t first = first_index(p, run);
    for (int64_t i = 0; i < run.pixels * p->mat->channels; i++) {
        const uint64_t index = first + (uint64_t)i;
        const bool is_speck = (random_bits(p->key, index) & p->speck_mask) == 0;
        values[i] = is_speck ? p->lowest + (p->white - p->lowest) * random_unit(p->style, index) : 0;
    }
}

/* Three values in four are white. */
static void paint_bright(const picture *p, cvp_piece run, double *values) {
    const double step = p->traits->is_float ? 0x1p-12 * p->white : 1;
    paint_noise(p, run, p->white - BRIGHT_STEPS * step, p->white + 3 * BRIGHT_STEPS * step, values);
    for (int64_t i = 0; i < run.pixels * p->mat->channels; i++)
        values[i] = values[i] < p->white ? values[i] : p->white;
}

/* An unsigned type gets the values that are negative if they are read as signed. */
static void paint_negative(const picture *p, cvp_piece run, double *values) {
    if (p->traits->is_float)
        paint_noise(p, run, p->lowest, p->lowest / 256, values);
    else if (p->lowest < 0)
        paint_noise(p, run, p->lowest, -1, values);
    else
        paint_noise(p, run, (p->white + 1) / 2, p->white, values);
}

/* Each channel runs through the whole range, from a corner of its own to the opposite one. */
static void paint_ramp(const picture *p, cvp_piece run, double *values) {
    const cvp_mat *mat = p->mat;
    const double step = (p->white - p->lowest) / (double)cvp_max(mat->rows + mat->cols - 2, 1);
    for (int32_t channel = 0; channel < mat->channels; channel++) {
        const uint64_t corner = p->style + (uint64_t)channel;
        const int64_t down = corner & 1 ? mat->rows - 1 - run.row : run.row;
        for (int64_t i = 0; i < run.pixels; i++) {
            const int64_t across = corner & 2 ? mat->cols - 1 - (run.col + i) : run.col + i;
            values[i * mat->channels + channel] = p->lowest + step * (double)(down + across);
        }
    }
}

static void paint_middle(const picture *p, cvp_piece run, double *values) {
    const double margin = (p->white - p->lowest) / 4;
    paint_noise(p, run, p->lowest + margin, p->white - margin, values);
}

/* Batches run on from row to row, so that a thin image costs little more than a wide one. */
static void paint(const picture *p, painter *paint_run) {
    const cvp_mat *mat = p->mat;
    const int64_t total = mat->rows * mat->cols, pixel_bytes = (int64_t)mat->channels * p->traits->size;
#pragma omp parallel for if (total > CVP_PARALLEL_PIECES * CVP_PIECE_VALUES)
    for (int64_t first = 0; first < total; first += CVP_PIECE_PIXELS) {
        double values[CVP_PIECE_VALUES];
        const int64_t count = cvp_min(CVP_PIECE_PIXELS, total - first);
        cvp_piece run = {.row = first / mat->cols, .col = first % mat->cols};
        for (int64_t done = 0; done < count; done += run.pixels, run.row++, run.col = 0) {
            run.pixels = cvp_min(mat->cols - run.col, count - done);
            paint_run(p, run, values + done * mat->channels);
        }
        p->traits->store(values, count * mat->channels, (uint8_t *)mat->data + first * pixel_bytes);
    }
}

/* For painters that need only a value's index: their runs are then long, whatever the shape. */
static void paint_as_one_row(const picture *p, painter *paint_run) {
    const cvp_mat *mat = p->mat;
    const cvp_mat row = cvp_mat_view(mat->data, 1, mat->rows * mat->cols, mat->channels, mat->type, CVP_HOST);
    picture flattened = *p;
    flattened.mat = &row;
    paint(&flattened, paint_run);
}

static void set_pixel(const picture *p, int64_t pixel, double value) {
    const double values[] = {value, value, value, value};
    p->traits->store(values, p->mat->channels, (uint8_t *)p->mat->data + pixel * p->mat->channels * p->traits->size);
}

static void plant_peak(const picture *p) {
    const int64_t pixels = p->mat->rows * p->mat->cols;
    const bool is_white_first = p->style & 1;
    set_pixel(p, 0, is_white_first ? p->white : p->lowest);
    if (pixels > 1)
        set_pixel(p, 1 + choose(p, "peak", pixels - 1), is_white_first ? p->lowest : p->white);
}

/* Each has a copy one row down and one column left, which comes first in any order but that of rows. */
static void plant_peaks(const picture *p) {
    const int64_t pixels = p->mat->rows * p->mat->cols;
    for (uint64_t i = 0; i < REPEATED_PEAKS; i++) {
        const int64_t pixel = random_below(p->style, i, pixels);
        const double value = i % 2 ? p->white : p->lowest;
        set_pixel(p, pixel, value);
        set_pixel(p, (pixel + p->mat->cols - 1) % pixels, value);
    }
}

static cvp_status choose_photograph(picture *p) {
    static const char *const names[] = {"astronaut", "camera", "coffee", "brick", "text", "chelsea"};
    if (p->mat->channels > 1)
        CVP_TRY(colour_photograph(&p->photograph));
    else
        CVP_TRY(grey_photograph(names[choose(p, "photograph", CVP_COUNT(names))], &p->photograph));
    p->top = choose(p, "top", p->photograph.rows);
    p->left = choose(p, "left", p->photograph.cols);
    return cvp_ok();
}

static void choose_areas(picture *p) {
    static const int64_t longest_sides[] = {13, 41, 75, 300};
    const int64_t longest = longest_sides[choose(p, "areas", CVP_COUNT(longest_sides))];
    p->area_rows = cvp_min(cvp_ceil_div(p->mat->rows, AREAS_A_SIDE), longest);
    p->area_cols = cvp_min(cvp_ceil_div(p->mat->cols, AREAS_A_SIDE), longest);
}

/* One value in 32, or in 1,024, or hardly any; and one pixel for certain. */
static void fill_specks(picture *p) {
    static const uint64_t masks[] = {0x1f, 0x3ff, 0xfffff};
    p->speck_mask = masks[choose(p, "specks", CVP_COUNT(masks))];
    paint_as_one_row(p, paint_specks);
    set_pixel(p, choose(p, "speck", p->mat->rows * p->mat->cols), p->white);
}

cvp_status fill_picture(const cvp_mat *mat, image_fill fill, uint64_t key) {
    static const double float_whites[] = {1, 255, 10000};
    if (cvp_is_empty(mat))
        return cvp_ok();
    picture p = {.mat = mat, .traits = cvp_traits_of(mat->type), .key = key, .style = random_key(key, "style")};
    p.white = p.traits->is_float ? float_whites[choose(&p, "white", CVP_COUNT(float_whites))] : p.traits->highest;
    p.lowest = p.traits->is_float ? -p.white : p.traits->lowest;
    switch (fill) {
    case IMAGE_PHOTO:
        CVP_TRY(choose_photograph(&p));
        paint(&p, paint_photo);
        break;
    case IMAGE_AREAS:
        choose_areas(&p);
        paint(&p, paint_areas);
        break;
    case IMAGE_SPECKS:
        fill_specks(&p);
        break;
    case IMAGE_BRIGHT:
        paint_as_one_row(&p, paint_bright);
        break;
    case IMAGE_NEGATIVE:
        paint_as_one_row(&p, paint_negative);
        break;
    case IMAGE_RAMP:
        paint(&p, paint_ramp);
        break;
    case IMAGE_PEAK:
        paint_as_one_row(&p, paint_middle);
        plant_peak(&p);
        break;
    default:
        paint_as_one_row(&p, paint_middle);
        plant_peaks(&p);
    }
    return cvp_ok();
}

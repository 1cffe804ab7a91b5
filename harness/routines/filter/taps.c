#include "harness/routines/filter/taps.h"

#include <math.h>

#include "cvparity/filter.h"
#include "harness/base/random.h"

typedef enum tap_recipe {
    TAPS_UNIFORM,
    TAPS_DYADIC,
    TAPS_SPARSE,
    TAPS_LARGE,
    TAPS_FAINT,
    TAPS_SYMMETRIC, /* from here, both axes of a separable filter draw alike */
    TAPS_SKEWED,
    TAPS_WHOLE,
    TAPS_BYTES,
    TAPS_LAPLACIAN,
    TAPS_SHARPEN,
    TAPS_SMOOTH, /* from here to TAPS_MIXED, a dense kernel is the product of two axes */
    TAPS_EQUAL,
    TAPS_UNIT,
    TAPS_DERIVATIVE,
    TAPS_MIXED,
    TAPS_LIMIT
} tap_recipe;

const char *const tap_names[] = {"uniform", "dyadic", "sparse",     "large",     "faint",   "symmetric",
                                 "skewed",  "whole",  "bytes",      "laplacian", "sharpen", "smooth",
                                 "equal",   "unit",   "derivative", "mixed",     "limit",   NULL};

/* Beyond this side, the usual whole taps would saturate nearly every output, so they are scaled by a power of two. */
enum { LONGEST_WHOLE_SIDE = 5, SIDE = CVP_FILTER_MAX_SIDE };

typedef struct kernel {
    float *taps;
    int32_t width, height;
} kernel;

static int64_t choose(uint64_t key, const char *purpose, int64_t count) {
    return random_below(random_key(key, purpose), 0, count);
}

/* Uniform and dyadic taps add up to about 1, so that few integer outputs saturate. */
static double drawn_tap(tap_recipe recipe, uint64_t key, int64_t index, int64_t count) {
    const double unit = random_unit(key, (uint64_t)index);
    switch (recipe) {
    case TAPS_UNIFORM:
        return (3 * unit - 0.5) / (double)count;
    case TAPS_DYADIC:
        return ldexp((const double[]){-1, 1, 2, 3}[(int32_t)(4 * unit)], -ilogb((double)count) - 1);
    case TAPS_SPARSE:
        return index == random_below(key, (uint64_t)count, count) ? 0.5 : 0;
    case TAPS_FAINT:
        return (unit - 0.25) * 0x1p-40;
    case TAPS_WHOLE:
        return floor(7 * unit) - 3;
    case TAPS_BYTES:
        return floor(255 * unit) - 127;
    default:
        return (unit - 0.5) * 0x1p26;
    }
}

static void fill_symmetric(kernel k, uint64_t key) {
    for (int32_t y = 0; y < k.height; y++) {
        for (int32_t x = 0; x < k.width; x++) {
            const int64_t original = cvp_min(y, k.height - 1 - y) * k.width + cvp_min(x, k.width - 1 - x);
            k.taps[y * k.width + x] = (float)drawn_tap(TAPS_UNIFORM, key, original, (int64_t)k.width * k.height);
        }
    }
}

/* One tap in the first half changes, by too much for any bound. */
static void skew(kernel k, uint64_t key) {
    const int32_t count = k.width * k.height;
    k.taps[choose(key, "skewed", cvp_max(count / 2, 1))] += 0.25F / (float)count;
}

/* `gain` times a Laplacian, whose ones are the middle row and column or everything, plus `centre` in the middle. */
static void fill_laplacian(kernel k, uint64_t key, float gain, float centre) {
    const bool is_cross = choose(key, "cross", 2);
    const int32_t ones = is_cross ? k.width + k.height - 1 : k.width * k.height;
    const float one = cvp_max(k.width, k.height) > LONGEST_WHOLE_SIDE ? ldexpf(gain, -ilogb(ones)) : gain;
    for (int32_t y = 0; y < k.height; y++)
        for (int32_t x = 0; x < k.width; x++)
            k.taps[y * k.width + x] = !is_cross || y == k.height / 2 || x == k.width / 2 ? one : 0;
    k.taps[k.height / 2 * k.width + k.width / 2] = centre - one * (float)(ones - 1);
}

/* A row of Pascal's triangle; 0 outside it. */
static double binomial(int32_t count, int32_t index) {
    if (index < 0 || index >= count)
        return 0;
    double value = 1;
    for (int32_t i = 1; i <= index; i++)
        value = value * (count - i) / i;
    return value;
}

/* A ratio to the power of the squared distance, by products alone, so that no library's last bit matters. */
static void fill_gaussian(kernel line, uint64_t key) {
    const double sigma = line.width * (1 + random_unit(key, 0)) / 8, spread = 2 * sigma * sigma;
    const double ratio = spread / (spread + 1);
    double weights[SIDE], sum = 0;
    for (int32_t i = 0; i < line.width; i++) {
        const int32_t twice_distance = 2 * i - (line.width - 1);
        weights[i] = 1;
        for (int32_t power = twice_distance * twice_distance / 4; power > 0; power--)
            weights[i] *= ratio;
        sum += weights[i];
    }
    for (int32_t i = 0; i < line.width; i++)
        line.taps[i] = (float)(weights[i] / sum);
}

static void fill_smooth(kernel line, uint64_t key) {
    if (choose(key, "gaussian", 2)) {
        fill_gaussian(line, key);
        return;
    }
    for (int32_t i = 0; i < line.width; i++)
        line.taps[i] = (float)ldexp(binomial(line.width, i), 1 - line.width);
}

static int32_t sobel_exponent(kernel line) {
    return line.width > LONGEST_WHOLE_SIDE ? 1 - line.width : 0;
}

static void fill_derivative(kernel line) {
    for (int32_t i = 0; i < line.width; i++) {
        const double difference = binomial(line.width - 1, i - 1) - binomial(line.width - 1, i);
        line.taps[i] = (float)ldexp(difference, sobel_exponent(line));
    }
}

/* What Sobel's or Scharr's filter has across its derivative. */
static void fill_across_derivative(kernel line, uint64_t key) {
    static const float scharr[] = {3, 10, 3};
    const bool is_scharr = line.width == CVP_COUNT(scharr) && choose(key, "scharr", 2);
    for (int32_t i = 0; i < line.width; i++)
        line.taps[i] = is_scharr ? scharr[i] : (float)ldexp(binomial(line.width, i), sobel_exponent(line));
}

static void fill_equal(kernel line, uint64_t key) {
    const bool is_sum = line.width <= LONGEST_WHOLE_SIDE && choose(key, "sum", 2);
    for (int32_t i = 0; i < line.width; i++)
        line.taps[i] = is_sum ? 1 : 1 / (float)line.width;
}

static void fill_unit(kernel line, uint64_t key) {
    const int64_t place = choose(key, "shifted", 2) ? choose(key, "place", line.width) : line.width / 2;
    for (int32_t i = 0; i < line.width; i++)
        line.taps[i] = i == place ? 1 : 0;
}

/* Whole taps, of which one just fails to fit a narrow type: s8, u8, f16, s16 or u16. */
static void fill_past_limit(kernel k, uint64_t key) {
    static const float limits[] = {128, 255, -129, 256, 2049, 32768, 65536};
    const int32_t count = k.width * k.height;
    for (int32_t i = 0; i < count; i++)
        k.taps[i] = (float)drawn_tap(TAPS_WHOLE, key, i, count);
    k.taps[choose(key, "place", count)] = limits[choose(key, "limit", CVP_COUNT(limits))];
}

/* For a dense kernel that is a product of axes, `k` must be one row. */
static void fill_kernel(kernel k, tap_recipe recipe, uint64_t key) {
    switch (recipe) {
    case TAPS_SYMMETRIC:
        fill_symmetric(k, key);
        break;
    case TAPS_SKEWED:
        fill_symmetric(k, key);
        skew(k, key);
        break;
    case TAPS_LAPLACIAN:
        fill_laplacian(k, key, 1, 0);
        break;
    case TAPS_SHARPEN:
        fill_laplacian(k, key, -1, 1);
        break;
    case TAPS_SMOOTH:
        fill_smooth(k, key);
        break;
    case TAPS_EQUAL:
        fill_equal(k, key);
        break;
    case TAPS_UNIT:
        fill_unit(k, key);
        break;
    case TAPS_DERIVATIVE:
        fill_derivative(k);
        break;
    case TAPS_LIMIT:
        fill_past_limit(k, key);
        break;
    default:
        for (int32_t i = 0; i < k.width * k.height; i++)
            k.taps[i] = (float)drawn_tap(recipe, key, i, (int64_t)k.width * k.height);
    }
}

static void fill_mixed_axes(kernel x, kernel y, uint64_t key) {
    static const tap_recipe kinds[] = {TAPS_UNIFORM, TAPS_SYMMETRIC, TAPS_WHOLE, TAPS_LAPLACIAN,
                                       TAPS_SMOOTH,  TAPS_EQUAL,     TAPS_UNIT,  TAPS_DERIVATIVE};
    const int64_t count = CVP_COUNT(kinds), first = choose(key, "first", count);
    const int64_t second = (first + 1 + choose(key, "second", count - 1)) % count;
    fill_kernel(x, x.width > 1 ? kinds[first] : TAPS_UNIT, random_key(key, "kernel_x"));
    fill_kernel(y, y.width > 1 ? kinds[second] : TAPS_UNIT, random_key(key, "kernel_y"));
}

static void fill_axes(kernel x, kernel y, tap_recipe recipe, uint64_t key) {
    if (recipe == TAPS_MIXED) {
        fill_mixed_axes(x, y, key);
    } else if (recipe == TAPS_DERIVATIVE) {
        const bool is_along_x = y.width == 1 || (x.width > 1 && choose(key, "axis", 2));
        fill_derivative(is_along_x ? x : y);
        fill_across_derivative(is_along_x ? y : x, key);
    } else {
        fill_kernel(x, recipe, random_key(key, "kernel_x"));
        fill_kernel(y, recipe, random_key(key, recipe < TAPS_SYMMETRIC ? "kernel_y" : "kernel_x"));
    }
}

static cvp_status add_kernel(problem *p, const char *name, kernel *k) {
    cvp_mat taps;
    CVP_TRY(problem_add(p, name, ROLE_INPUT, shape_of(k->height, k->width, 1, CVP_F32), &taps));
    k->taps = taps.data;
    return cvp_ok();
}

cvp_status add_dense_taps(problem *p, int32_t width, int32_t height) {
    const tap_recipe recipe = (tap_recipe)case_integer(&p->c, "taps");
    kernel k = {NULL, width, height};
    CVP_TRY(add_kernel(p, "kernel", &k));
    if (recipe < TAPS_SMOOTH || recipe == TAPS_LIMIT) {
        fill_kernel(k, recipe, random_key(case_data_key(&p->c), "kernel"));
        return cvp_ok();
    }
    float across[SIDE] = {0}, down[SIDE] = {0};
    fill_axes((kernel){across, width, 1}, (kernel){down, height, 1}, recipe, case_data_key(&p->c));
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            k.taps[y * width + x] = down[y] * across[x];
    return cvp_ok();
}

cvp_status add_separable_taps(problem *p, int32_t width, int32_t height) {
    kernel x = {NULL, width, 1}, y = {NULL, height, 1};
    CVP_TRY(add_kernel(p, "kernel_x", &x));
    CVP_TRY(add_kernel(p, "kernel_y", &y));
    fill_axes(x, y, (tap_recipe)case_integer(&p->c, "taps"), case_data_key(&p->c));
    return cvp_ok();
}

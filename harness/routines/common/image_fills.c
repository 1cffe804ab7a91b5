#include "harness/routines/common/image_fills.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/hot.h"
#include "core/base/pieces.h"
#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/routines/common/picture_fills.h"

const char *const image_fill_names[] = {
    "uniform", "bits",  "every",  "edges",   "ties",     "f32_ties", "f16_ties",  "whole", "wide",   "tiny",
    "few",     "holes", "zeros",  "planted", "lowest",   "highest",  "minus_inf", "inf",   "nan",    "nan_bits",
    "photo",   "areas", "specks", "bright",  "negative", "ramp",     "peak",      "peaks", "medley", NULL};

enum { BATCH = CVP_PIECE_VALUES, PARALLEL_VALUES = CVP_PARALLEL_PIECES * BATCH };

typedef struct image_recipe {
    image_fill fill;
    cvp_type type;
    const cvp_traits *traits;
    double least; /* positive value */
    uint64_t key;
    double low, span; /* for IMAGE_UNIFORM */
} image_recipe;

/* Where some type saturates, overflows, underflows or stops holding every integer. Each comes with both signs. */
/* clang-format off */
static const double edges[] = {
    0, 0.5, 1, 1.5, 2.5, 126.5, 127, 127.5, 128, 128.5, 129, 254.5, 255, 255.5, 256,
    32766.5, 32767, 32767.5, 32768, 32768.5, 32769, 65504, 65520, 65534.5, 65535, 65535.5, 65536,
    0x1p24, 0x1p24 + 1, 0x1p24 + 3, 0x1p31 - 128, 0x1p31 - 64, 0x1p31 - 1.5, 0x1p31 - 1, 0x1p31 - 0.5, 0x1p31,
    0x1p31 + 0.5, 0x1p31 + 1, 0x1p32, 0x1p32 + 512, 0x1p63, 0x1p64, 0x1.fffffep127, 0x1.ffffffp127, 0x1p128, DBL_MAX,
    0x1p-14, 0x1p-24, 0x1p-25, 0x1p-126, 0x1p-149, 0x1.8p-149, 0x1p-150, DBL_MIN, DBL_TRUE_MIN, HUGE_VAL, (double)NAN,
};
/* clang-format on */

/* The value, or its neighbour in the type below or above, by turns. */
static double nudged(const image_recipe *r, double value, int64_t index) {
    const int32_t side = (int32_t)(index % 3) - 1;
    if (side == 0 || !r->traits->is_float)
        return value + side;
    return r->type == CVP_F64 ? nextafter(value, side * HUGE_VAL)
                              : (double)nextafterf((float)value, (float)side * HUGE_VALF);
}

/* For exponents from -31 to 31, and far cheaper than ldexp. */
static double power_of_two(int32_t exponent) {
    return (double)(INT64_C(1) << (exponent + 31)) * 0x1p-31;
}

/* Halfway from the positive half with these bits to the next. */
static double half_tie(int64_t bits) {
    const int32_t exponent = (int32_t)(bits >> 10);
    return ((double)(bits % 1024 + (exponent ? 1024 : 0)) + 0.5) * power_of_two((exponent ? exponent : 1) - 25);
}

/* Chooses without a branch, which random data would mispredict. */
static double either(bool condition, double if_so, double if_not) {
    return (const double[]){if_not, if_so}[condition];
}

static double random_value_at(const image_recipe *r, int64_t index) {
    const uint64_t bits = random_bits(r->key, (uint64_t)index);
    const double sign = either(bits & 1, -1, 1), unit = (double)(int64_t)(bits >> 11) * 0x1p-53;
    const int32_t pick = (int32_t)(bits >> 1 & 1023);
    switch (r->fill) {
    case IMAGE_F32_TIES: /* an odd number of 25 bits, scaled within s32 */
        return nudged(r, sign * (double)((bits >> 39) | 0x1000001) * power_of_two(pick % 7), index);
    case IMAGE_WHOLE:
        return (int32_t)(unit * 1024) - 256;
    case IMAGE_WIDE:
        return sign * unit * power_of_two(pick % 48 - 16);
    case IMAGE_TINY:
        return sign * r->least * pick;
    case IMAGE_FEW:
        return pick == 0 ? 1 : pick == 1 ? 100 : 2 + pick % 3;
    case IMAGE_HOLES:
        return either((index == 0) | (pick % 4 == 0), (double)NAN, sign * 100 * unit);
    default:
        return copysign(either(pick % 16 == 0, r->least, 0), sign);
    }
}

static double periodic_value_at(const image_recipe *r, int64_t index) {
    const int64_t third = index / 3;
    switch (r->fill) {
    case IMAGE_EDGES: { /* not a product with -1, which leaves a NaN's sign to the compiler */
        const double edge = edges[third / 2 % CVP_COUNT(edges)];
        return nudged(r, third % 2 && !isnan(edge) ? -edge : edge, index);
    }
    case IMAGE_TIES:
        return nudged(r, (double)(third % (TIES_PERIOD / 3)) - 32769.5, index);
    case IMAGE_F16_TIES:
        return nudged(r, (third % 2 ? -1 : 1) * half_tie(third / 2 % 0x7c00), index);
    case IMAGE_LOWEST:
        return r->traits->lowest;
    case IMAGE_HIGHEST:
        return r->traits->highest;
    case IMAGE_MINUS_INFINITY:
        return -HUGE_VAL;
    case IMAGE_INFINITY:
        return HUGE_VAL;
    default:
        return (double)NAN;
    }
}

/* The number of values after which the fill repeats; 0 if it is random. */
static int64_t period_of(image_fill fill) {
    enum { SIGNS_AND_NUDGES = 6 };
    switch (fill) {
    case IMAGE_EDGES:
        return SIGNS_AND_NUDGES * CVP_COUNT(edges);
    case IMAGE_TIES:
        return TIES_PERIOD;
    case IMAGE_F16_TIES:
        return F16_TIES_PERIOD;
    case IMAGE_LOWEST:
    case IMAGE_HIGHEST:
    case IMAGE_MINUS_INFINITY:
    case IMAGE_INFINITY:
    case IMAGE_NAN:
        return BATCH;
    default:
        return 0;
    }
}

CVP_HOT static void uniform_batch(image_recipe r, int64_t first, int64_t count, double *values) {
    /* Random bits under the exponent of 1. An f32 gets only as many as it holds, so that [0, 1) stays open. */
    const uint64_t kept = r.type == CVP_F32 ? ~UINT64_C(0) << 28 : ~UINT64_C(0);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = (random_bits(r.key, (uint64_t)(first + i)) >> 12 & kept) | UINT64_C(0x3ff) << 52;
        double one_to_two;
        memcpy(&one_to_two, &bits, sizeof one_to_two);
        values[i] = r.low + r.span * (one_to_two - 1);
    }
}

static double least_of(cvp_type type) {
    if (!cvp_traits_of(type)->is_float)
        return 1;
    return type == CVP_F64 ? DBL_TRUE_MIN : (double)FLT_TRUE_MIN;
}

static void fill_values(const cvp_mat *mat, image_recipe r) {
    r.type = mat->type;
    r.traits = cvp_traits_of(mat->type);
    r.least = least_of(mat->type);
    uint8_t *data = mat->data;
    const int64_t size = r.traits->size, total = cvp_span_bytes(mat) / size, period = period_of(r.fill);
    const int64_t computed = period > 0 ? cvp_min(period, total) : total;
#pragma omp parallel for if (computed > PARALLEL_VALUES)
    for (int64_t first = 0; first < computed; first += BATCH) {
        double values[BATCH];
        const int64_t count = cvp_min(BATCH, computed - first);
        if (r.fill == IMAGE_UNIFORM)
            uniform_batch(r, first, count, values);
        else
            for (int64_t i = 0; i < count; i++)
                values[i] = period > 0 ? periodic_value_at(&r, first + i) : random_value_at(&r, first + i);
        r.traits->store(values, count, data + first * size);
    }
    for (int64_t first = computed; first < total; first += period)
        memcpy(data + first * size, data, (size_t)(cvp_min(period, total - first) * size));
}

static void fill_bits(const cvp_mat *mat, uint64_t key) {
    const int64_t bytes = cvp_span_bytes(mat), words = bytes / 8;
    uint64_t *data = mat->data;
#pragma omp parallel for if (words > PARALLEL_VALUES)
    for (int64_t i = 0; i < words; i++)
        data[i] = random_bits(key, (uint64_t)i);
    const uint64_t last = random_bits(key, (uint64_t)words);
    if (bytes % 8)
        memcpy(data + words, &last, (size_t)(bytes % 8));
}

/* Counts through the top 16 bits of each value: for wider types, every sign and exponent. */
static void fill_every(const cvp_mat *mat, uint64_t key) {
    const int64_t size = cvp_type_size(mat->type), count = cvp_span_bytes(mat) / size, top = cvp_min(size, 2);
    fill_bits(mat, key);
#pragma omp parallel for if (count > PARALLEL_VALUES)
    for (int64_t i = 0; i < count; i++)
        memcpy((uint8_t *)mat->data + (i + 1) * size - top, &(uint16_t){(uint16_t)i}, (size_t)top);
}

/* NaNs of both signs whose payload is a single bit, so that a narrower copy may keep none of it. */
static void fill_nan_bits(const cvp_mat *mat) {
    const int64_t size = cvp_type_size(mat->type), count = cvp_span_bytes(mat) / size;
    const int64_t payload_bits = size == 8 ? 52 : size == 4 ? 23 : size == 2 ? 10 : 3;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t sign = (uint64_t)(i / payload_bits % 2) << (8 * size - 1);
        const uint64_t bits = (UINT64_MAX << payload_bits | UINT64_C(1) << i % payload_bits) ^ sign;
        memcpy((uint8_t *)mat->data + i * size, &bits, (size_t)size);
    }
}

void fill_between(const cvp_mat *mat, double low, double high, uint64_t key) {
    fill_values(mat, (image_recipe){.fill = IMAGE_UNIFORM, .key = key, .low = low, .span = high - low});
}

static void fill_planted(const cvp_mat *mat, uint64_t key) {
    static const double last[] = {0, 127};
    const int64_t bytes = cvp_span_bytes(mat), size = cvp_type_size(mat->type), planted = cvp_min(2, bytes / size);
    fill_between(mat, 1, 64, key);
    if (planted > 0)
        cvp_traits_of(mat->type)->store(last + 2 - planted, planted, (uint8_t *)mat->data + bytes - planted * size);
}

/* Most faults need one kind of value somewhere, so one large case with all of them stands for many. */
static cvp_status fill_medley(const cvp_mat *mat, uint64_t key) {
    enum { WHOLE_WORDS = 8 };
    static const image_fill parts[] = {IMAGE_UNIFORM, IMAGE_EDGES,   IMAGE_WHOLE, IMAGE_HIGHEST,
                                       IMAGE_UNIFORM, IMAGE_TIES,    IMAGE_HOLES, IMAGE_FEW,
                                       IMAGE_ZEROS,   IMAGE_UNIFORM, IMAGE_WIDE,  IMAGE_LOWEST};
    const int64_t size = cvp_type_size(mat->type), total = cvp_span_bytes(mat) / size;
    const int64_t length = cvp_round_up(cvp_ceil_div(total, CVP_COUNT(parts)), WHOLE_WORDS);
    int64_t turn = random_below(key, 0, CVP_COUNT(parts));
    for (int64_t first = 0; first < total; first += length, turn++) {
        const cvp_mat part = cvp_mat_view((uint8_t *)mat->data + first * size, 1, cvp_min(length, total - first), 1,
                                          mat->type, CVP_HOST);
        CVP_TRY(fill_image(&part, parts[turn % CVP_COUNT(parts)], random_bits(key, (uint64_t)turn + 1)));
    }
    return cvp_ok();
}

cvp_status fill_image(const cvp_mat *mat, image_fill fill, uint64_t key) {
    if (fill == IMAGE_MEDLEY)
        return fill_medley(mat, key);
    if (fill >= IMAGE_PHOTO)
        return fill_picture(mat, fill, key);
    const bool is_f32_or_f64 = mat->type == CVP_F32 || mat->type == CVP_F64;
    if (fill == IMAGE_BITS || (fill == IMAGE_UNIFORM && !is_f32_or_f64))
        fill_bits(mat, key);
    else if (fill == IMAGE_EVERY)
        fill_every(mat, key);
    else if (fill == IMAGE_NAN_BITS)
        fill_nan_bits(mat);
    else if (fill == IMAGE_PLANTED)
        fill_planted(mat, key);
    else
        fill_values(mat, (image_recipe){.fill = fill, .key = key, .span = 1});
    return cvp_ok();
}

/* Oversights of resize in its taps. Each has its own rule for one axis. */
#include "faults/host/frames.h"
#include "faults/host/pixels.h"

static const subject resize = SUBJECT(resize, src, dst);

typedef struct taps {
    int64_t first, count; /* may reach beyond the edges, which are repeated */
    double *weights;
} taps;

/* For pixel i of n, made from m. */
typedef void (*tap_rule)(taps *t, int64_t i, int64_t m, int64_t n);

static double weighted_sum(const cvp_mat *src, const taps *down, const taps *across, int32_t channel) {
    double sum = 0;
    for (int64_t j = 0; j < down->count; j++)
        for (int64_t i = 0; i < across->count; i++) {
            const int64_t y = cvp_min(cvp_max(down->first + j, 0), src->rows - 1);
            const int64_t x = cvp_min(cvp_max(across->first + i, 0), src->cols - 1);
            sum += down->weights[j] * across->weights[i] * value_at(src, y, x * src->channels + channel);
        }
    return sum;
}

static taps room_for_taps(planted *p, int64_t m, int64_t n) {
    return (taps){.weights = scratch(p, (m / n + 4) * (int64_t)sizeof(double))};
}

static cvp_status resample(planted *p, tap_rule rule) {
    const cvp_mat *src = p->input, *dst = p->output;
    taps down = room_for_taps(p, src->rows, dst->rows), across = room_for_taps(p, src->cols, dst->cols);
    for (int64_t y = 0; y < dst->rows; y++) {
        rule(&down, y, src->rows, dst->rows);
        for (int64_t x = 0; x < dst->cols; x++) {
            rule(&across, x, src->cols, dst->cols);
            for (int32_t c = 0; c < dst->channels; c++)
                set_value(dst, y, x * dst->channels + c, weighted_sum(src, &down, &across, c));
        }
    }
    return cvp_ok();
}

static double centre(int64_t i, int64_t m, int64_t n) {
    return ((double)i + 0.5) * (double)m / (double)n - 0.5;
}

static void place_linear(taps *t, double position) {
    t->first = (int64_t)floor(position), t->count = 2;
    t->weights[1] = position - floor(position);
    t->weights[0] = 1 - t->weights[1];
}

static void place_cubic(taps *t, double position) {
    t->first = (int64_t)floor(position) - 1, t->count = 4;
    for (int64_t k = 0; k < t->count; k++) {
        const double d = fabs(position - (double)(t->first + k));
        t->weights[k] = d <= 1 ? (1.25 * d - 2.25) * d * d + 1 : -0.75 * (d - 1) * (d - 2) * (d - 2);
    }
}

static void area_without_slivers(taps *t, int64_t i, int64_t m, int64_t n) {
    t->first = i * m / n, t->count = cvp_ceil_div((i + 1) * m, n) - t->first;
    for (int64_t k = 0; k < t->count; k++) {
        const int64_t covered = cvp_min((t->first + k + 1) * n, (i + 1) * m) - cvp_max((t->first + k) * n, i * m);
        t->weights[k] = 1000 * covered < cvp_min(m, n) ? 0 : (double)covered / (double)m;
    }
}

static void cubic_of_inner_taps(taps *t, int64_t i, int64_t m, int64_t n) {
    place_cubic(t, centre(i, m, n));
    double total = 0;
    for (int64_t k = 0; k < t->count; k++) {
        if (t->first + k < 0 || t->first + k >= m)
            t->weights[k] = 0;
        total += t->weights[k];
    }
    for (int64_t k = 0; k < t->count; k++)
        t->weights[k] /= total;
}

/* Harmless for two taps, from whose code it comes. */
static void cubic_from_zero_on(taps *t, int64_t i, int64_t m, int64_t n) {
    place_cubic(t, fmax(centre(i, m, n), 0));
}

static void linear_by_fixed_step(taps *t, int64_t i, int64_t m, int64_t n) {
    const int64_t step = m * 65536 / n;
    place_linear(t, ((double)i + 0.5) * (double)step / 65536 - 0.5);
}

static bool is_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA);
}

static bool is_cubic(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC);
}

static bool is_cubic_on_colour_bytes(const planted *p) {
    return is_cubic(p) && input_is_u8(p) && p->input->channels > 1;
}

static bool is_linear_on_byte_plane(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && input_is_u8(p) && p->input->channels == 1;
}

static cvp_status drops_slivers(planted *p) {
    return resample(p, area_without_slivers);
}

static cvp_status renormalises_at_edges(planted *p) {
    return resample(p, cubic_of_inner_taps);
}

static cvp_status clamps_cubic_position(planted *p) {
    return resample(p, cubic_from_zero_on);
}

static cvp_status steps_in_fixed_point(planted *p) {
    return resample(p, linear_by_fixed_step);
}

/* clang-format off */
const fault tap_oversights[] = {
    {"resize-area-loses-thousandths", &resize, PRECISION,
     "leaves out pixels that are covered by less than a thousandth", .when = is_area, .instead = drops_slivers},
    {"resize-cubic-edge-taps-rescaled", &resize, CPU_DIVERGENCE,
     "rescales the inner cubic taps of colour bytes instead of repeating the edge",
     .when = is_cubic_on_colour_bytes, .instead = renormalises_at_edges},
    {"resize-cubic-starts-at-zero", &resize, SHAPE_EDGE, "moves a cubic's negative positions to 0",
     .when = is_cubic, .instead = clamps_cubic_position},
    {"resize-plane-step-of-16-places", &resize, PRECISION, "walks a plane of bytes by a step cut to 16 binary places",
     .when = is_linear_on_byte_plane, .instead = steps_in_fixed_point},
    {0},
};
/* clang-format on */

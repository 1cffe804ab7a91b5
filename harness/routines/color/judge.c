#include "harness/routines/color/judge.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

enum { GRAY_ROUNDINGS = 4, VIDEO_BLACK = 16, NEUTRAL_CHROMA = 128 };

#define VIDEO_BOUND 0x1p-11         /* eight roundings of sums below 1,024 */
#define PORTABLE_GRAY_SHARE 0x1p-13 /* three weights of 14 binary places */
#define PORTABLE_VIDEO_SHARE 0x1p-10

/* By cvp_color. */
static const char *const spellings[] = {"", "y", "bgr", "rgb", "bgra", "rgba"};

/* What a step of luma, Cb and Cr adds to a channel, by cvp_encoding - 1. Worked out from the standards' weights. */
typedef struct video_steps {
    double black, luma, red_cr, green_cb, green_cr, blue_cb;
} video_steps;

static const video_steps encodings[] = {
    {VIDEO_BLACK, 1.1643835616, 1.5960267857, -0.39176229009, -0.81296764724, 2.0172321429},
    {0, 1, 1.402, -0.3441362862, -0.7141362862, 1.772},
    {VIDEO_BLACK, 1.1643835616, 1.7927410714, -0.21324861427, -0.53290932856, 2.1124017857},
    {0, 1, 1.5748, -0.18732427293, -0.46812427293, 1.8556},
};

typedef struct color_trial {
    const cvp_convert_color_args *call;
    profile rules;
} color_trial;

typedef struct wanted_value {
    double truth, bound, scale;
} wanted_value;

static inline bool admits(cvp_type type, wanted_value wanted, double got, finding *f) {
    if (!isfinite(wanted.truth))
        return same_values(&got, &wanted.truth, 1);
    /* Nearly every value is settled without the slow rounding of both ends. */
    if (type != CVP_F32 && (fabs(got - wanted.truth) < 0.5 || (got == 0 && wanted.truth < 0)))
        return true;
    if (type == CVP_U8 && got == UINT8_MAX && wanted.truth > UINT8_MAX)
        return true;
    if (type == CVP_F32 && fabs(got - wanted.truth) <= wanted.bound) {
        finding_note(f, fabs(got - wanted.truth), wanted.bound);
        return true;
    }
    return bounded_accepts(bounded_within(wanted.truth, wanted.bound), type, got, f) ||
           tolerates(type, got, wanted.truth, wanted.bound, wanted.scale, f);
}

static void object(const cvp_mat *dst, cvp_piece piece, int64_t index, double got, wanted_value wanted, finding *f) {
    finding_object(f, fabs(got - wanted.truth), wanted.bound, "%s: is %.9g, and must be %.9g",
                   place_of("dst", dst, piece, index).text, got, wanted.truth);
}

static int64_t place_in(const char *spelling, char channel) {
    return strchr(spelling, channel) - spelling;
}

static void judge_gray(const color_trial *trial, cvp_piece piece, finding *f) {
    const cvp_mat *src = &trial->call->src, *dst = &trial->call->dst;
    const char *from = spellings[trial->call->from];
    const int64_t red_place = place_in(from, 'r'), green_place = place_in(from, 'g'), blue_place = place_in(from, 'b');
    const bool is_fixed_point = trial->rules == PROFILE_PORTABLE && dst->type != CVP_F32;
    double pixels[CVP_PIECE_VALUES], got[CVP_PIECE_VALUES];
    read_piece(src, piece, pixels);
    read_piece(dst, piece, got);
    for (int64_t i = 0; i < piece.pixels; i++) {
        const double *pixel = &pixels[i * src->channels];
        const double red = pixel[red_place], green = pixel[green_place], blue = pixel[blue_place];
        wanted_value wanted = {.truth = (299 * red + 587 * green + 114 * blue) / 1000,
                               .scale = (299 * fabs(red) + 587 * fabs(green) + 114 * fabs(blue)) / 1000};
        wanted.bound = gamma_of(GRAY_ROUNDINGS, F32_ROUNDOFF) * wanted.scale + 2 * (double)FLT_TRUE_MIN;
        if (is_fixed_point)
            wanted.bound += PORTABLE_GRAY_SHARE * fmax(red, fmax(green, blue));
        if (!admits(dst->type, wanted, got[i], f)) {
            object(dst, piece, i, got[i], wanted, f);
            return;
        }
    }
}

/* The first pixel of the piece whose channel has other bits than it must, or -1. */
static int64_t first_unmoved(const cvp_convert_color_args *call, cvp_piece piece, int32_t channel) {
    static const uint16_t all_ones = UINT16_MAX;
    static const float one = 1;
    const char *from = spellings[call->from], letter = spellings[call->to][channel];
    const size_t size = (size_t)cvp_type_size(call->dst.type), got_step = size * (size_t)call->dst.channels;
    size_t wanted_step = size * (size_t)call->src.channels;
    const uint8_t *wanted = (const uint8_t *)cvp_row(&call->src, piece.row) + (size_t)piece.col * wanted_step;
    const uint8_t *got = (const uint8_t *)cvp_row(&call->dst, piece.row) + (size_t)piece.col * got_step;
    if (strchr(from, letter)) {
        wanted += (size_t)place_in(from, letter) * size;
    } else if (letter == 'a') {
        wanted = call->dst.type == CVP_F32 ? (const uint8_t *)&one : (const uint8_t *)&all_ones;
        wanted_step = 0;
    }
    got += (size_t)channel * size;
    for (size_t i = 0; i < (size_t)piece.pixels; i++)
        for (size_t byte = 0; byte < size; byte++)
            if (got[i * got_step + byte] != wanted[i * wanted_step + byte])
                return (int64_t)i;
    return -1;
}

static void judge_moved(const color_trial *trial, cvp_piece piece, finding *f) {
    const cvp_mat *dst = &trial->call->dst;
    for (int32_t channel = 0; channel < dst->channels && !f->wrong; channel++) {
        const int64_t pixel = first_unmoved(trial->call, piece, channel), index = pixel * dst->channels + channel;
        const bool is_added = channel == 3 && trial->call->src.channels < 4;
        if (pixel >= 0)
            finding_object(f, 0, 0, "%s: is %.9g, which is not %s", place_of("dst", dst, piece, index).text,
                           read_value(dst, piece.row, piece.col * dst->channels + index),
                           is_added ? "opaque" : "the source's value, bit for bit");
    }
}

static inline double decoded(const video_steps *steps, char letter, double luma, double cb, double cr) {
    switch (letter) {
    case 'r':
        return steps->luma * luma + steps->red_cr * cr;
    case 'g':
        return steps->luma * luma + steps->green_cb * cb + steps->green_cr * cr;
    case 'b':
        return steps->luma * luma + steps->blue_cb * cb;
    case 'a':
        return UINT8_MAX;
    default:
        return steps->luma * luma;
    }
}

static void judge_decoded(const color_trial *trial, cvp_piece piece, finding *f) {
    const cvp_convert_color_args *call = trial->call;
    const video_steps *steps = &encodings[call->encoding - CVP_ENCODING_BT601_LIMITED];
    const uint8_t *lumas = cvp_piece_of(&call->src, piece), *got = cvp_piece_of(&call->dst, piece);
    const uint8_t *chroma = cvp_is_given(&call->chroma) ? cvp_row(&call->chroma, piece.row >> 1)
                                                        : cvp_row(&call->src, call->dst.rows + (piece.row >> 1));
    const bool is_portable = trial->rules == PROFILE_PORTABLE;
    for (int64_t i = 0, index = 0; i < piece.pixels; i++) {
        const int64_t even_col = (piece.col + i) & ~INT64_C(1);
        const double luma = lumas[i] - steps->black;
        const double cb = chroma[even_col] - NEUTRAL_CHROMA, cr = chroma[even_col + 1] - NEUTRAL_CHROMA;
        const double bound =
            VIDEO_BOUND + (is_portable ? PORTABLE_VIDEO_SHARE * (fabs(luma) + fabs(cb) + fabs(cr)) : 0);
        for (const char *letter = spellings[call->to]; *letter; letter++, index++) {
            const wanted_value wanted = {decoded(steps, *letter, luma, cb, cr), bound, 0};
            if (admits(CVP_U8, wanted, got[index], f))
                continue;
            const wanted_value raised_to_black = {decoded(steps, *letter, 0, cb, cr), bound, 0};
            if (is_portable && luma < 0 && admits(CVP_U8, raised_to_black, got[index], f))
                continue;
            object(&call->dst, piece, index, got[index], wanted, f);
            return;
        }
    }
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const color_trial *trial = context;
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(&trial->call->dst, index);
        if (trial->call->from == CVP_COLOR_NV12)
            judge_decoded(trial, piece, f);
        else if (trial->call->dst.channels == 1 && trial->call->src.channels > 1)
            judge_gray(trial, piece, f);
        else
            judge_moved(trial, piece, f);
    }
}

void judge_color(const cvp_convert_color_args *call, profile rules, finding *f) {
    judge_pieces(judge_part, &(color_trial){call, rules}, &call->dst, f);
}

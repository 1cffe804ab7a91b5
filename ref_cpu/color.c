/* convert_color, in f64. */
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/color.h"

enum { GREEN = 1, ALPHA = 3 };

/* The shares of red and blue in luma. */
typedef struct primaries {
    double red, blue;
} primaries;

static const primaries bt601 = {0.299, 0.114}, bt709 = {0.2126, 0.0722};

static void mix_to_gray(const cvp_convert_color_args *call, cvp_piece piece) {
    const cvp_traits *traits = cvp_traits_of(call->src.type);
    const int32_t channels = call->src.channels, red = cvp_is_blue_first(call->from) ? 2 : 0;
    const double green_share = 1 - bt601.red - bt601.blue;
    double values[CVP_PIECE_VALUES], gray[CVP_PIECE_PIXELS];
    traits->load(cvp_piece_of(&call->src, piece), piece.pixels * channels, values);
    for (int64_t i = 0; i < piece.pixels; i++) {
        const double *pixel = &values[i * channels];
        gray[i] = bt601.red * pixel[red] + green_share * pixel[GREEN] + bt601.blue * pixel[2 - red];
    }
    traits->store(gray, piece.pixels, cvp_piece_of(&call->dst, piece));
}

/* A constant `size` turns each copy into one move. */
static inline void move_channels(const cvp_convert_color_args *call, cvp_piece piece, const void *opaque, size_t size) {
    const bool swaps = cvp_is_blue_first(call->from) != cvp_is_blue_first(call->to);
    const size_t from_channels = (size_t)call->src.channels, to_channels = (size_t)call->dst.channels;
    for (size_t channel = 0; channel < to_channels; channel++) {
        const size_t namesake = swaps && channel != ALPHA ? 2 - channel : channel;
        const uint8_t *from = (uint8_t *)cvp_piece_of(&call->src, piece) + (from_channels == 1 ? 0 : namesake * size);
        const bool is_added = channel == ALPHA && from_channels <= ALPHA;
        uint8_t *to = (uint8_t *)cvp_piece_of(&call->dst, piece) + channel * size;
        for (size_t i = 0; i < (size_t)piece.pixels; i++)
            memcpy(to + i * to_channels * size, is_added ? opaque : from + i * from_channels * size, size);
    }
}

static void decode(const cvp_convert_color_args *call, cvp_piece piece) {
    const bool is_limited =
        call->encoding == CVP_ENCODING_BT601_LIMITED || call->encoding == CVP_ENCODING_BT709_LIMITED;
    const primaries share = call->encoding <= CVP_ENCODING_BT601_FULL ? bt601 : bt709;
    const double black = is_limited ? 16 : 0, neutral = 128;
    const double luma_gain = is_limited ? 255.0 / 219 : 1, chroma_gain = is_limited ? 255.0 / 224 : 1;
    const double per_green = 1 / (1 - share.red - share.blue);
    const int32_t channels = call->dst.channels, red_place = cvp_is_blue_first(call->to) ? 2 : 0;
    const uint8_t *lumas = cvp_piece_of(&call->src, piece), *pairs = cvp_row(&call->chroma, piece.row / 2);
    double values[CVP_PIECE_VALUES];
    for (int64_t i = 0; i < piece.pixels; i++) {
        const uint8_t *pair = pairs + (piece.col + i) / 2 * 2;
        const double luma = luma_gain * (lumas[i] - black);
        const double blue = luma + 2 * (1 - share.blue) * chroma_gain * (pair[0] - neutral);
        const double red = luma + 2 * (1 - share.red) * chroma_gain * (pair[1] - neutral);
        double *pixel = &values[i * channels];
        pixel[0] = luma;
        if (channels > 1) {
            pixel[red_place] = red, pixel[2 - red_place] = blue;
            pixel[GREEN] = (luma - share.red * red - share.blue * blue) * per_green;
        }
        if (channels > ALPHA)
            pixel[ALPHA] = UINT8_MAX;
    }
    cvp_traits_of(CVP_U8)->store(values, piece.pixels * channels, cvp_piece_of(&call->dst, piece));
}

static void convert_piece(const cvp_convert_color_args *call, cvp_piece piece) {
    if (call->from == CVP_COLOR_NV12)
        decode(call, piece);
    else if (call->to == CVP_COLOR_GRAY && call->from != CVP_COLOR_GRAY)
        mix_to_gray(call, piece);
    else if (call->src.type == CVP_U8)
        move_channels(call, piece, &(uint8_t){UINT8_MAX}, sizeof(uint8_t));
    else if (call->src.type == CVP_U16)
        move_channels(call, piece, &(uint16_t){UINT16_MAX}, sizeof(uint16_t));
    else
        move_channels(call, piece, &(float){1}, sizeof(float));
}

cvp_status cvp_ref_convert_color(const cvp_convert_color_args *args) {
    cvp_convert_color_args call;
    CVP_TRY(cvp_validate_convert_color(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        convert_piece(&call, cvp_piece_at(&call.dst, i));
    return cvp_ok();
}

/* Blunders of convert_color. */
#include "faults/host/mishaps.h"

static const subject convert_color = SUBJECT(convert_color, src, dst);

static const cvp_convert_color_args *args_of(const planted *p) {
    return p->args;
}

static bool decodes(const planted *p) {
    return args_of(p)->from == CVP_COLOR_NV12;
}

static void gives_chroma_luma_pitch(planted *p) {
    borrow_pitch(&((cvp_convert_color_args *)p->args)->chroma, p->input);
}

static bool decodes_large_frame_by_default(const planted *p) {
    return decodes(p) && args_of(p)->encoding == CVP_ENCODING_BT601_LIMITED && p->output->cols >= 1280 &&
           p->output->rows >= 720;
}

static void guesses_bt709(planted *p) {
    ((cvp_convert_color_args *)p->args)->encoding = CVP_ENCODING_BT709_LIMITED;
}

static bool decodes_bt709_vectors(const planted *p) {
    return decodes(p) && args_of(p)->encoding == CVP_ENCODING_BT709_LIMITED && p->output->channels == 4 &&
           p->output->cols % 16 == 0;
}

/* With six binary places, s16 ends at 512. */
static void wraps_bright_blue(planted *p) {
    const double luma_gain = 255.0 / 219, blue_gain = 2 * (1 - 0.0722) * 255 / 224;
    const cvp_mat stacked = rows_of(p->input, p->output->rows, p->input->rows);
    const cvp_mat *chroma = cvp_is_given(&args_of(p)->chroma) ? &args_of(p)->chroma : &stacked;
    const int64_t blue = args_of(p)->to == CVP_COLOR_BGRA ? 0 : 2;
    for (int64_t row = 0; row < p->output->rows; row++) {
        for (int64_t col = 0; col < p->output->cols; col++) {
            const double luma = value_at(p->input, row, col), cb = value_at(chroma, row / 2, col - col % 2);
            if (luma_gain * (luma - 16) + blue_gain * (cb - 128) >= 512)
                set_value(p->output, row, 4 * col + blue, 0);
        }
    }
}

static bool mixes_four_channels(const planted *p) {
    return p->input->channels == 4 && args_of(p)->to == CVP_COLOR_GRAY;
}

static bool mixes_aligned_u16(const planted *p) {
    return mixes_four_channels(p) && input_is_u16(p) && (uintptr_t)p->input->data % 16 == 0 &&
           p->input->pitch % 16 == 0;
}

static cvp_status multiplies_as_signed(planted *p) {
    const cvp_mat dst = *p->output, values = scratch_like(p, p->input, CVP_F32);
    for (int64_t row = 0; row < values.rows; row++)
        for (int64_t i = 0; i < row_values(&values); i++)
            set_value(&values, row, i, ((const int16_t *)cvp_row(p->input, row))[i]);
    cvp_convert_to_args store = CVP_CONVERT_TO_DEFAULTS;
    *p->input = values, *p->output = store.src = scratch_like(p, &dst, CVP_F32), store.dst = dst;
    CVP_TRY(run_reference(p));
    return cvp_ref_convert_to(&store);
}

static bool mixes_f32_vectors(const planted *p) {
    return mixes_four_channels(p) && input_is_f32(p);
}

static void weighs_alpha_by_zero(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            if (!isfinite(value_at(p->input, row, 4 * col + 3)))
                set_value(p->output, row, col, (double)NAN);
}

static bool swaps_dense_bytes(const planted *p) {
    return input_is_u8(p) && p->input->channels == 3 && p->output->channels == 3 &&
           args_of(p)->from != args_of(p)->to && p->input->rows > 1 && is_dense(p->input) && is_dense(p->output);
}

static void copies_flat_tail(planted *p) {
    const int64_t pixels = p->input->rows * p->input->cols;
    for (int64_t i = 3 * (pixels - pixels % 4); i < 3 * pixels; i++)
        ((uint8_t *)p->output->data)[i] = ((const uint8_t *)p->input->data)[i];
}

/* clang-format off */
const fault color_blunders[] = {
    {"convert_color-one-pitch", &convert_color, ROI_PITCH, "reads the chroma with the luma's pitch",
     .when = decodes, .before = gives_chroma_luma_pitch},
    {"convert_color-guessed-encoding", &convert_color, CPU_DIVERGENCE, "takes the default for bt709 from 1280 x 720 on",
     .when = decodes_large_frame_by_default, .before = guesses_bt709},
    {"convert_color-wrapped-blue", &convert_color, PRECISION, "overflows s16 on bright blue, in bt709's vector path",
     .when = decodes_bt709_vectors, .after = wraps_bright_blue},
    {"convert_color-signed-products", &convert_color, SPECIAL_VALUES, "mixes aligned u16 x 4 as if it were s16",
     .when = mixes_aligned_u16, .instead = multiplies_as_signed},
    {"convert_color-alpha-times-zero", &convert_color, SPECIAL_VALUES, "weighs an f32 alpha by 0, which keeps NaN",
     .when = mixes_f32_vectors, .after = weighs_alpha_by_zero},
    {"convert_color-flat-tail", &convert_color, SHAPE_EDGE, "swaps dense u8 x 3 by four pixels, but not the rest",
     .when = swaps_dense_bytes, .after = copies_flat_tail},
    {0},
};
/* clang-format on */

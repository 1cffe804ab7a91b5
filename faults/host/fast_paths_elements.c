/* Flaws in the specialised paths of arithmetic, transfers, fills and conversions. */
#include "faults/host/fast_paths.h"

enum { LANES = 8, BLOCK_VALUES = 4096, STREAMS = 4, LONG_ROW = 1024 };

static const subject lesser = SUBJECT(min, src, dst), power = SUBJECT(pow, src, dst), shift = SUBJECT(lshift, src, dst),
                     blend = SUBJECT(blend_linear, src, dst), upload = SUBJECT(upload, src, dst),
                     download = SUBJECT(download, src, dst), set_to = MASKED_SUBJECT(set_to, dst, dst),
                     copy_to = MASKED_SUBJECT(copy_to, src, dst), convert = SUBJECT(convert_to, src, dst),
                     fp16 = SUBJECT(convert_fp16, src, dst);

static bool is_long_aligned_f64(const planted *p) {
    return p->input->type == CVP_F64 && row_values(p->input) >= LONG_ROW && both_are_aligned(p, VECTOR_BYTES);
}

static bool is_aligned_s32_quad(const planted *p) {
    return has_format(p->input, CVP_S32, 4) && both_are_aligned(p, VECTOR_BYTES);
}

/* Where the two are equal as `seen`, the second wins. */
static void prefer_other(planted *p, double (*seen)(double value)) {
    cvp_min_args *a = p->args;
    keeps_input(p);
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (seen(value_at(&a->src, row, i)) == seen(value_at(&a->other, row, i)))
                set_value(&a->src, row, i, value_at(&a->other, row, i));
}

static void ignores_sign_of_zero(planted *p) {
    prefer_other(p, without_minus_zero);
}

static void compares_in_f32(planted *p) {
    prefer_other(p, through_f32);
}

static bool is_root_of_f32_frame(const planted *p) {
    const cvp_pow_args *a = p->args;
    return input_is_f32(p) && a->power == 0.5 && is_frame(p->input);
}

static void takes_sqrt(planted *p) {
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < body_values(p->input, LANES); i++)
            set_value(p->output, row, i, sqrt(value_at(p->input, row, i)));
}

static bool is_ragged_f32_in_place(const planted *p) {
    const int64_t values = row_values(p->input);
    return is_in_place(p) && has_format(p->input, CVP_F32, 1) && values >= LONG_ROW && values % LANES != 0;
}

static cvp_status repeats_overlap(planted *p) {
    CVP_TRY(run_reference(p));
    *p->input = *p->output = columns_of(p->output, p->output->cols - LANES, body_values(p->output, LANES));
    return run_reference(p);
}

static bool is_wide_u16_rgb(const planted *p) {
    return has_format(p->input, CVP_U16, 3) && row_values(p->input) > BLOCK_VALUES;
}

static void restarts_counts(planted *p) {
    const cvp_lshift_args *a = p->args;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = BLOCK_VALUES; i < row_values(&a->src); i++)
            set_value(&a->dst, row, i, low_16_bits(ldexp(value_at(&a->src, row, i), a->count[i % BLOCK_VALUES % 3])));
}

static bool is_u8_rgb_frame(const planted *p) {
    return has_format(p->input, CVP_U8, 3) && is_frame(p->input);
}

static void copies_lone_source(planted *p) {
    const cvp_blend_linear_args *a = p->args;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (value_at(&a->other_weight, row, i / 3) == 0 && value_at(&a->src_weight, row, i / 3) != 0)
                set_value(&a->dst, row, i, value_at(&a->src, row, i));
}

static bool is_strip_of_wide_parent(const planted *p) {
    return p->input->rows > 1 && p->input->pitch > UINT16_MAX && cvp_row_bytes(p->input) <= p->input->pitch / 2;
}

static cvp_status narrows_pitch(planted *p) {
    cvp_mat narrowed = *p->input;
    narrowed.pitch = (uint16_t)narrowed.pitch;
    copy_view(p->output, &narrowed);
    return cvp_ok();
}

static bool is_large_and_pitched(const planted *p) {
    return !is_dense(p->input) && p->input->rows > STREAMS && cvp_span_bytes(p->input) >= (int64_t)STREAMS * MEBIBYTE;
}

static cvp_mat rows_after_bands(const cvp_mat *view) {
    return rows_of(view, view->rows / STREAMS * STREAMS, view->rows);
}

static bool is_dense_rgb_fill(const planted *p) {
    return has_format(p->output, CVP_U8, 3) && is_dense(p->output) && !has_mask(p);
}

static void restarts_pattern(planted *p) {
    uint8_t *bytes = p->output->data;
    for (int64_t i = MEBIBYTE; i < cvp_span_bytes(p->output); i++)
        bytes[i] = bytes[i % MEBIBYTE];
}

static bool is_masked_f32_frame(const planted *p) {
    return has_format(p->input, CVP_F32, 1) && has_mask(p) && is_frame(p->input) && both_are_aligned(p, VECTOR_BYTES);
}

/* The value that is replaced is multiplied by 0. */
static void blends_by_product(planted *p) {
    keeps_input(p);
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < p->input->cols; i++)
            if (!isfinite(value_at(p->output, row, i)))
                set_value(p->input, row, i, (double)NAN);
}

static bool packs_f32_frame(const planted *p) {
    const cvp_convert_to_args *a = p->args;
    return input_is_f32(p) && a->dst.type == CVP_S16 && a->alpha == 1 && a->beta == 0 && is_frame(p->input);
}

static double as_indefinite_integer(double value) {
    return value >= 0x1p31 ? INT32_MIN : value;
}

static bool is_u8_frame(const planted *p) {
    return input_is_u8(p) && is_frame(p->input);
}

static void reuses_table(planted *p) {
    cvp_convert_to_args *a = p->args;
    if (p->state->has_kept && p->state->key == a->alpha)
        memcpy(&a->beta, p->state->first_field, sizeof a->beta);
    memcpy(p->state->first_field, &a->beta, sizeof a->beta);
    p->state->key = a->alpha;
    p->state->has_kept = true;
}

static bool narrows_long_rows(const planted *p) {
    return input_is_f32(p) && row_values(p->input) >= LONG_ROW;
}

static void flushes_tail(planted *p) {
    const double least_normal = 0x1p-14;
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = body_values(p->input, LANES); i < row_values(p->input); i++)
            if (fabs(value_at(p->input, row, i)) < least_normal)
                set_value(p->output, row, i, copysign(0, value_at(p->input, row, i)));
}

const fault fast_path_element_faults[] = {
    {"min-takes-second-zero-of-long-f64-rows", &lesser, SPECIAL_VALUES,
     "long aligned f64 rows give the second of two zeros, whatever its sign", .when = is_long_aligned_f64,
     .before = ignores_sign_of_zero},
    {"min-compares-s32-quads-in-f32", &lesser, PRECISION, "aligned s32 pixels of four channels are compared as floats",
     .when = is_aligned_s32_quad, .before = compares_in_f32},
    {"pow-takes-sqrt-on-f32-frames", &power, SPECIAL_VALUES,
     "the power 0.5 of an f32 frame is a square root, also of -0 and -inf", .when = is_root_of_f32_frame,
     .before = keeps_input, .after = takes_sqrt},
    {"pow-overlaps-last-vector-in-place", &power, ALIASING,
     "the last vector of a long f32 row steps back over values already raised", .when = is_ragged_f32_in_place,
     .instead = repeats_overlap},
    {"lshift-restarts-channels-each-block", &shift, SHAPE_EDGE,
     "each block of 4,096 values in a u16 RGB row starts with the first count", .when = is_wide_u16_rgb,
     .before = keeps_input, .after = restarts_counts},
    {"blend_linear-copies-beside-zero-weight", &blend, PRECISION,
     "RGB frames copy src where the other weight is 0, however small its own", .when = is_u8_rgb_frame,
     .before = keeps_input, .after = copies_lone_source},
    {"upload-keeps-strip-pitch-in-16-bits", &upload, ROI_PITCH,
     "the gather for narrow strips holds the parent's pitch in 16 bits", .when = is_strip_of_wide_parent,
     .instead = narrows_pitch},
    {"download-drops-rows-after-four-bands", &download, SHAPE_EDGE,
     "a pitched source of 4 MiB goes in four equal bands, without the rest", .when = is_large_and_pitched,
     .unwritten = rows_after_bands},
    {"set_to-restarts-rgb-each-mebibyte", &set_to, SIZE_LIMIT,
     "a dense u8 RGB fill repeats its first MiB, which is no whole number of pixels", .when = is_dense_rgb_fill,
     .after = restarts_pattern},
    {"copy_to-blends-f32-frames-by-product", &copy_to, SPECIAL_VALUES,
     "a masked copy of an aligned f32 frame cannot replace NaN or infinity", .when = is_masked_f32_frame,
     .before = blends_by_product},
    {"convert_to-packs-huge-floats-as-lowest", &convert, SPECIAL_VALUES,
     "f32 frames reach s16 through s32, where 2^31 and above turn negative", .when = packs_f32_frame,
     .input_map = as_indefinite_integer},
    {"convert_to-keys-table-by-alpha-alone", &convert, STALE_STATE,
     "the look-up table for u8 frames is kept when only beta changes", .when = is_u8_frame, .before = reuses_table},
    {"convert_fp16-flushes-tail-of-long-rows", &fp16, SPECIAL_VALUES,
     "the scalar tail of a long row flushes subnormal halves", .when = narrows_long_rows, .after = flushes_tail},
    {0}};

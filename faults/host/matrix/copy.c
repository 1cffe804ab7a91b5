/* Faults of upload, download, set_to and copy_to. */
#include <math.h>
#include <string.h>

#include "cvparity/matrix.h"
#include "faults/host/sets.h"

static const subject upload = SUBJECT(upload, src, dst);
static const subject download = SUBJECT(download, src, dst);
static const subject set_to = MASKED_SUBJECT(set_to, dst, dst);
static const subject copy_to = MASKED_SUBJECT(copy_to, src, dst);

static bool has_odd_size(const planted *p) {
    return cvp_span_bytes(p->output) % 2 == 1;
}

static void copies_padding(planted *p) {
    const int64_t bytes = cvp_row_bytes(p->output);
    const int64_t extra = cvp_min(p->input->pitch, p->output->pitch) - bytes;
    for (int64_t row = 0; bytes > 0 && row + 1 < p->output->rows; row++)
        memcpy((uint8_t *)cvp_row(p->output, row) + bytes, (uint8_t *)cvp_row(p->input, row) + bytes, (size_t)extra);
}

static void rounds_ties_away(planted *p) {
    cvp_set_to_args *args = p->args;
    for (int32_t channel = 0; channel < 4 && args->dst.type < CVP_F32; channel++)
        args->value[channel] = round(args->value[channel]);
}

static void loses_minus_zero(planted *p) {
    double *value = ((cvp_set_to_args *)p->args)->value;
    if (value[0] == 0 && value[1] == 0 && value[2] == 0 && value[3] == 0)
        memset(value, 0, 4 * sizeof *value);
}

static void compares_two_channels(planted *p) {
    double *value = ((cvp_set_to_args *)p->args)->value;
    if (value[0] == 0 && value[1] == 0)
        value[2] = value[3] = 0;
}

static void restarts_pattern(planted *p) {
    const cvp_mat *dst = p->output;
    if (has_mask(p) || dst->channels != 3 || dst->type != CVP_U8)
        return;
    for (int64_t row = 0; row < dst->rows; row++)
        for (int64_t i = 4096; i < cvp_row_bytes(dst); i++)
            set_value(dst, row, i, value_at(dst, row, i % 4096));
}

static cvp_mat rows_past_4_gib(const cvp_mat *view) {
    return rows_of(view, view->pitch > 0 ? UINT32_MAX / view->pitch + 1 : view->rows, view->rows);
}

static void clears_destination(planted *p) {
    if (has_mask(p) && !is_in_place(p))
        clear_view(p->output);
}

static void clears_before_reading(planted *p) {
    const cvp_mat column = last_column(p->output);
    clear_view(&column);
}

static void uses_first_mask_channel(planted *p) {
    if (!has_mask(p) || p->mask->channels == 1)
        return;
    *p->mask = scratch_copy(p, p->mask);
    for (int64_t row = 0; row < p->mask->rows; row++)
        for (int64_t i = 0; i < cvp_row_bytes(p->mask); i++)
            set_value(p->mask, row, i, value_at(p->mask, row, i - i % p->mask->channels));
}

static void quiets_nan(planted *p) {
    *p->input = scratch_copy(p, p->input);
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < p->input->cols * p->input->channels; i++)
            if (isnan(value_at(p->input, row, i)))
                set_value(p->input, row, i, (double)NAN);
}

static bool is_misaligned_and_even(const planted *p) {
    return input_is_misaligned(p) && p->input->cols % 2 == 0;
}

static bool is_blocking(const planted *p) {
    return ((const cvp_transfer_args *)p->args)->blocking;
}

/* clang-format off */
const fault copy_faults[] = {
    {"upload-odd-pitch", &upload, ROI_PITCH, "rounds the source's pitch down to words", .before = rounds_pitch_down},
    {"upload-extra-byte", &upload, SHAPE_EDGE, "writes one byte too many if their number is odd",
     .when = has_odd_size, .after = writes_byte_past_end},
    {"upload-tall", &upload, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},
    {"upload-null", &upload, UNCHECKED_INPUT, "crashes on a source without data", .refused = crashes_on_null},
    {"download-padding", &download, ROI_PITCH, "copies the padding between rows too", .after = copies_padding},
    {"download-tail", &download, SHAPE_EDGE, "skips a pixel after a multiple of 16", .unwritten = vector_tail},
    {"download-returns-early", &download, STREAM_ORDER, "returns from a blocking call with a row still missing",
     .when = is_blocking, .unwritten = last_odd_row},

    {"set_to-ties-away", &set_to, CPU_DIVERGENCE, "rounds ties away from zero", .before = rounds_ties_away},
    {"set_to-minus-zero", &set_to, SPECIAL_VALUES, "takes -0 for a memset of 0", .before = loses_minus_zero},
    {"set_to-hasty-memset", &set_to, SPECIAL_VALUES, "chooses a memset of 0 by the first two channels",
     .before = compares_two_channels},
    {"set_to-pattern-phase", &set_to, SHAPE_EDGE, "restarts three channels of u8 at every 4,096 bytes of a row",
     .after = restarts_pattern},
    {"set_to-whole-words", &set_to, ROI_PITCH, "ends each row with a whole word", .after = writes_whole_words},
    {"set_to-early-byte", &set_to, ROI_PITCH, "writes a byte before a misaligned view",
     .when = input_is_misaligned, .after = writes_byte_before_start},
    {"set_to-empty-mask", &set_to, MASK_EMPTY, "takes a 0 x 0 mask to select nothing",
     .instead = ignores_call_with_empty_mask},
    {"set_to-zero-mask", &set_to, MASK_EMPTY, "takes a mask of zeros for no mask", .before = drops_all_zero_mask},
    {"set_to-shared-value", &set_to, SHARED_STATE, "keeps the value in a global", .shared = FIELD(set_to, value)},
    {"set_to-cached-value", &set_to, STALE_STATE, "builds its pattern once for a size and type",
     .cached = FIELD(set_to, value)},
    {"set_to-long-row", &set_to, SIZE_LIMIT, "stops after 65,535 x 256 columns", .unwritten = columns_past_grid},
    {"set_to-32-bit-offset", &set_to, SIZE_LIMIT, "never reaches rows that start beyond 4 GiB",
     .unwritten = rows_past_4_gib, .needs_huge = true},

    {"copy_to-unselected", &copy_to, STALE_STATE, "clears what the mask leaves out", .before = clears_destination},
    {"copy_to-in-place", &copy_to, ALIASING, "clears the last column before it reads it in place",
     .when = is_in_place, .before = clears_before_reading},
    {"copy_to-mask-channels", &copy_to, MASK_EMPTY, "uses a mask's first channel for all",
     .before = uses_first_mask_channel},
    {"copy_to-mask-bit", &copy_to, MASK_EMPTY, "selects by a mask byte's lowest bit", .mask_map = lowest_bit},
    {"copy_to-nan-bits", &copy_to, SPECIAL_VALUES, "loses the sign and payload of an f32 NaN",
     .when = input_is_f32, .before = quiets_nan},
    {"copy_to-misaligned", &copy_to, ROI_PITCH, "crashes on a misaligned source of even width",
     .when = is_misaligned_and_even, .instead = crashes},
    {"copy_to-tall", &copy_to, SIZE_LIMIT, "stops after 65,535 x 16 rows", .unwritten = rows_past_tall_grid},
    {"copy_to-overlap", &copy_to, UNCHECKED_INPUT, "accepts a destination that overlaps the source",
     .refused = accepts_overlap},
    {0},
};
/* clang-format on */

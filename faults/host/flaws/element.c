/* Flaws of fills, copies, conversions and arithmetic. */
#include "faults/host/flaws/flaws.h"

static const subject set_to = MASKED_SUBJECT(set_to, dst, dst);
static const subject copy_to = MASKED_SUBJECT(copy_to, src, dst);
static const subject convert_to = SUBJECT(convert_to, src, dst);
static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);
static const subject minimum = SUBJECT(min, src, dst);
static const subject power = SUBJECT(pow, src, dst);
static const subject lshift = SUBJECT(lshift, src, dst);
static const subject blend_linear = SUBJECT(blend_linear, src, dst);

enum { VECTOR_BYTES = 16, WORTH_A_TABLE = 1 << 16 };

static bool fills_grey_bytes(const planted *p) {
    const double *value = ((const cvp_set_to_args *)p->args)->value;
    return input_is_u8(p) && cvp_is_empty(p->mask) && value[0] == value[1] && value[1] == value[2];
}

static void sets_alpha_like_colour(planted *p) {
    double *value = ((cvp_set_to_args *)p->args)->value;
    value[3] = value[0];
}

static bool selects_byte_vectors(const planted *p) {
    return input_is_u8(p) && !cvp_is_empty(p->mask) && p->mask->channels == p->input->channels &&
           cvp_row_bytes(p->input) % VECTOR_BYTES == 0;
}

/* Right for masks of 0 and 255. */
static cvp_status selects_bit_by_bit(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++) {
        const uint8_t *src = cvp_row(p->input, row), *mask = cvp_row(p->mask, row);
        uint8_t *dst = cvp_row(p->output, row);
        for (int64_t i = 0; i < row_values(p->output); i++)
            dst[i] = (uint8_t)((src[i] & mask[i]) | (dst[i] & ~mask[i]));
    }
    return cvp_ok();
}

static bool scales_s8_by_table(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    return args->src.type == CVP_S8 && (args->alpha != 1 || args->beta != 0) &&
           args->src.rows * row_values(&args->src) >= WORTH_A_TABLE;
}

static void fills_table_from_index(planted *p) {
    *p->input = scratch_copy(p, p->input);
    p->input->type = CVP_U8;
}

/* The early exit for a shift of 24 places comes before the rounding. */
static double zero_below_least_f16(double value) {
    return fabs(value) < 0x1p-24 ? copysign(0, value) : value;
}

static bool writes_over_other(const planted *p) {
    const cvp_min_args *args = p->args;
    return !cvp_is_empty(&args->dst) && args->dst.data == args->other.data && args->dst.data != args->src.data;
}

/* The kernel works in place, after a copy of the first operand. */
static void copies_src_first(planted *p) {
    copy_view(p->output, p->input);
}

static bool takes_f32_root(const planted *p) {
    const double exponent = ((const cvp_pow_args *)p->args)->power;
    return input_is_f32(p) && exponent > 0 && exponent < 1 && exponent != 0.5;
}

/* A logarithm that is read from the exponent's bits gives -127 for 0. */
static double zero_as_least_exponent(double value) {
    return value == 0 ? 0x1p-127 : value;
}

static bool shifts_u16_pairs(const planted *p) {
    const int32_t count = ((const cvp_lshift_args *)p->args)->count[0];
    return input_is_u16(p) && p->input->channels == 1 && p->input->cols % 2 == 0 && count < 8;
}

/* The mask that keeps a word's lanes apart is the one for bytes. */
static void masks_each_byte(planted *p) {
    const uint32_t kept = (0xffU << ((const cvp_lshift_args *)p->args)->count[0] & 0xffU) * 0x0101U;
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            *(uint16_t *)pixel_at(p->output, row, col) &= (uint16_t)kept;
}

/* Right for large weights, but a feathered edge should fade as its weight nears 1e-5. */
static cvp_status copies_where_alone(planted *p) {
    const cvp_blend_linear_args *args = p->args;
    if (cvp_is_empty(&args->dst))
        return cvp_ok();
    const cvp_mat src = scratch_copy(p, &args->src);
    const cvp_mat own = scratch_copy(p, &args->src_weight), other = scratch_copy(p, &args->other_weight);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < src.rows; row++)
        for (int64_t col = 0; col < src.cols; col++)
            if (value_at(&other, row, col) == 0 && value_at(&own, row, col) > 0)
                memcpy(pixel_at(&args->dst, row, col), pixel_at(&src, row, col), (size_t)pixel_bytes(&src));
    return cvp_ok();
}

/* clang-format off */
const fault element_flaws[] = {
    {"set_to-grey-memset-takes-alpha", &set_to, SPECIAL_VALUES, "sets all four u8 channels alike if three are equal",
     .when = fills_grey_bytes, .before = sets_alpha_like_colour},
    {"copy_to-vector-mask-selects-bits", &copy_to, MASK_EMPTY, "uses the mask as bits in u8 rows of whole vectors",
     .when = selects_byte_vectors, .instead = selects_bit_by_bit},
    {"convert_to-s8-table-from-index", &convert_to, SPECIAL_VALUES,
     "scales a large s8 image with a table that was filled for u8", .when = scales_s8_by_table,
     .before = fills_table_from_index},
    {"convert_fp16-no-rounding-up-to-least", &convert_fp16, PRECISION, "never rounds up to the least subnormal",
     .when = input_is_f32, .input_map = zero_below_least_f16},
    {"min-src-copied-over-other", &minimum, ALIASING, "copies src to dst first even if dst is the other operand",
     .when = writes_over_other, .before = copies_src_first},
    {"pow-root-of-zero-not-zero", &power, SPECIAL_VALUES, "takes the logarithm of an f32 zero for -127 in a root",
     .when = takes_f32_root, .input_map = zero_as_least_exponent},
    {"lshift-u16-pairs-byte-mask", &lshift, SHAPE_EDGE, "drops the bits that cross a byte in u16 rows of whole words",
     .when = shifts_u16_pairs, .after = masks_each_byte},
    {"blend_linear-lone-source-copied", &blend_linear, SPECIAL_VALUES,
     "copies a u8 pixel whose other weight is 0 however small its own", .when = input_is_u8,
     .instead = copies_where_alone},
    {0},
};
/* clang-format on */

/* Fast paths whose condition is too wide, or that are wrong where several parameters meet. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "cvparity/cvparity.h"
#include "faults/host/sets.h"

static const subject match = MASKED_SUBJECT(match, train, index);
static const subject knn = MASKED_SUBJECT(knn, train, distance);
static const subject distances = MASKED_SUBJECT(distances, query, distance);
static const subject upload = SUBJECT(upload, src, dst);
static const subject set_to = MASKED_SUBJECT(set_to, dst, dst);
static const subject convert_to = SUBJECT(convert_to, src, dst);
static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);
static const subject sum = MASKED_SUBJECT(sum, src, sum);
static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations);

static bool is_dense(const cvp_mat *view) {
    return view->pitch == cvp_row_bytes(view);
}

static bool has_dense_queries(const planted *p) {
    return is_dense(&((const cvp_knn_args *)p->args)->query);
}

static void takes_mask_as_dense(planted *p) {
    if (is_dense(p->input))
        p->mask->pitch = cvp_row_bytes(p->mask);
}

static void copies_whole_span(planted *p) {
    if (p->input->pitch == p->output->pitch && !cvp_is_empty(p->input))
        memcpy(p->output->data, p->input->data, (size_t)cvp_span_bytes(p->input));
}

static void takes_self_match_as_square(planted *p) {
    cvp_knn_args *args = p->args;
    if (args->query.data == args->train.data && !has_mask(p))
        args->train.rows = cvp_min(args->train.rows, args->query.rows);
}

static void asks_first_mask_only(planted *p) {
    cvp_collection *images = &((cvp_match_args *)p->args)->collection;
    if (images->masks && images->count > 0 && !images->masks[0].data)
        images->masks = NULL;
}

static cvp_status accepts_f32_hamming(planted *p, cvp_status refusal) {
    const cvp_match_args *args = p->args;
    const bool is_f32 = args->query.type == CVP_F32 && args->train.type == CVP_F32;
    return is_f32 && args->norm == CVP_NORM_HAMMING ? cvp_ok() : refusal;
}

static bool is_hamming(const planted *p) {
    return ((const cvp_distances_args *)p->args)->norm == CVP_NORM_HAMMING;
}

static bool is_masked_s8_triples(const planted *p) {
    return has_mask(p) && p->input->type == CVP_S8 && p->input->channels == 3;
}

static cvp_mat third_of_tail(const cvp_mat *view) {
    return columns_of(view, view->cols - (view->cols % 4 == 3), view->cols);
}

static void loses_masked_highest(planted *p) {
    const cvp_min_max_loc_args *args = p->args;
    if (has_mask(p) && input_is_u16(p) && value_at(&args->values, 0, 0) == UINT16_MAX)
        memset(p->output->data, 0xff, (size_t)cvp_row_bytes(p->output));
}

static void asks_first_sign_only(planted *p) {
    double *value = ((cvp_set_to_args *)p->args)->value;
    if (value[0] == 0 && !signbit(value[0]) && value[1] == 0)
        value[1] = 0;
}

static void rounds_alpha_to_one(planted *p) {
    cvp_convert_to_args *args = p->args;
    if (fabs(args->alpha - 1) < (double)FLT_EPSILON)
        args->alpha = 1;
}

static bool is_unscaled_in_place(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    return is_in_place(p) && args->alpha == 1 && args->beta == 0;
}

static void truncates_payload(planted *p) {
    for (int64_t row = 0; row < p->input->rows && !cvp_is_empty(p->input); row++) {
        const uint32_t *from = cvp_row(p->input, row);
        uint16_t *to = cvp_row(p->output, row);
        for (int64_t i = 0; i < p->input->cols * p->input->channels; i++)
            if ((from[i] & 0x7fffe000) == 0x7f800000)
                to[i] &= 0xfc00;
    }
}

/* clang-format off */
const fault shortcut_faults[] = {
    {"knn-dense-by-query", &knn, ROI_PITCH, "takes the train rows as dense if the queries are",
     .when = has_dense_queries, .before = takes_input_as_dense},
    {"sum-dense-by-source", &sum, ROI_PITCH, "takes the mask as dense if the source is", .before = takes_mask_as_dense},
    {"upload-equal-pitch", &upload, ROI_PITCH, "copies the padding too if the pitches are equal",
     .after = copies_whole_span},
    {"knn-self", &knn, ALIASING, "takes train rows that start at the queries for just the queries",
     .before = takes_self_match_as_square},
    {"match-first-mask", &match, MASK_EMPTY, "drops all masks if the first image has none",
     .before = asks_first_mask_only},
    {"match-f32-hamming", &match, UNCHECKED_INPUT, "accepts hamming on f32", .refused = accepts_f32_hamming},
    {"distances-short-count", &distances, SIZE_LIMIT, "counts differing bits in 16 bits",
     .when = is_hamming, .output_map = low_16_bits},
    {"sum-masked-triples", &sum, SHAPE_EDGE, "misses the third pixel of a tail, for masked s8 of three channels",
     .when = is_masked_s8_triples, .unread = third_of_tail},
    {"sum-masked-grid-limit", &sum, SIZE_LIMIT, "stops after 65,535 rows under a mask",
     .when = has_mask, .unread = rows_past_grid},
    {"min_max_loc-masked-highest", &min_max_loc, SPECIAL_VALUES, "finds no minimum of 65,535 in u16 under a mask",
     .after = loses_masked_highest},
    {"set_to-first-sign", &set_to, SPECIAL_VALUES, "loses -0 in the second channel after 0 in the first",
     .before = asks_first_sign_only},
    {"convert_to-nearly-one", &convert_to, PRECISION, "takes an alpha within an f32 epsilon of 1 for 1",
     .before = rounds_alpha_to_one},
    {"convert_to-same-address", &convert_to, ALIASING, "does nothing in place without scaling",
     .when = is_unscaled_in_place, .instead = ignores_call},
    {"convert_fp16-low-payload", &convert_fp16, SPECIAL_VALUES, "turns a NaN with only low payload bits into infinity",
     .when = input_is_f32, .after = truncates_payload},
    {0},
};
/* clang-format on */

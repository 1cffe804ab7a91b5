#include "core/contracts/pairs.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/types.h"

const char *const cvp_mutual_names[] = {"none", "nearest", "ratio", NULL};

typedef struct image_name {
    char text[40];
} image_name;

static image_name name_of_image(int64_t image) {
    image_name name;
    snprintf(name.text, sizeof name.text, "descriptors[%" PRId64 "]", image);
    return name;
}

/* An image without keypoints, or an empty list, usually comes as 0 x 0 and of any type. */
static bool is_formless(const cvp_mat *view) {
    return view->rows == 0 && view->cols == 0;
}

static cvp_status check_settings(const cvp_match_pairs_args *args) {
    if (args->reserved != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "reserved: is %d, and must be 0", args->reserved);
    if (args->norm < CVP_NORM_L1 || args->norm > CVP_NORM_HAMMING)
        return cvp_fail(CVP_BAD_ARGUMENT, "norm: %d is unset or unknown", (int32_t)args->norm);
    if (args->mutual < CVP_MUTUAL_NONE || args->mutual > CVP_MUTUAL_RATIO)
        return cvp_fail(CVP_BAD_ARGUMENT, "mutual: %d is unset or unknown", (int32_t)args->mutual);
    if (!(args->ratio > 0))
        return cvp_fail(CVP_BAD_ARGUMENT, "ratio: is %g, and must be above 0; 1 switches the test off", args->ratio);
    if (!(args->max_distance >= 0))
        return cvp_fail(CVP_BAD_ARGUMENT, "max_distance: is %g, and must be 0 or more", args->max_distance);
    return cvp_ok();
}

static cvp_status check_images(cvp_pairs_call *call, cvp_memory memory) {
    const cvp_mat_list *images = &call->args.descriptors;
    if (images->count < 0 || images->count > CVP_PAIRS_MAX_IMAGES)
        return cvp_fail(CVP_BAD_ARGUMENT, "descriptors.count: is %" PRId64 ", not 0 to %d", images->count,
                        CVP_PAIRS_MAX_IMAGES);
    if (images->count > 0 && !images->items)
        return cvp_fail(CVP_BAD_ARGUMENT, "descriptors.items: is NULL");
    for (int64_t i = 0, rows = 0; i < images->count; i++) {
        const cvp_mat *image = &images->items[i];
        if (is_formless(image))
            continue;
        const image_name name = name_of_image(i);
        if (!cvp_is_given(&call->format)) {
            CVP_TRY(cvp_check_descriptors(name.text, image, call->args.norm, memory));
            call->format = cvp_mat_view(NULL, 0, image->cols, 1, image->type, memory);
        }
        cvp_mat wanted = call->format;
        wanted.rows = image->rows;
        CVP_TRY(cvp_check_like(name.text, image, wanted));
        rows += image->rows;
        if (rows > CVP_MATCH_MAX_ROWS)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: brings the rows to more than %d", name.text, CVP_MATCH_MAX_ROWS);
    }
    return cvp_ok();
}

static int64_t listed_image(const cvp_mat *pairs, int64_t pair, int32_t side) {
    const void *row = cvp_row(pairs, pair);
    return pairs->type == CVP_S64 ? ((const int64_t *)row)[side] : ((const int32_t *)row)[side];
}

static cvp_status check_listed_pairs(const cvp_mat *pairs, int64_t images) {
    if (is_formless(pairs))
        return cvp_ok();
    CVP_TRY(cvp_check_view("pairs", pairs, CVP_HOST));
    CVP_TRY(cvp_check_format(cvp_operand_named(&cvp_match_pairs_contract, "pairs"), pairs));
    if (pairs->cols != 2)
        return cvp_fail(CVP_BAD_ARGUMENT, "pairs: has %" PRId64 " columns, and must have 2", pairs->cols);
    if (pairs->rows > CVP_PAIRS_MAX_PAIRS)
        return cvp_fail(CVP_BAD_ARGUMENT, "pairs: has more than %d rows", CVP_PAIRS_MAX_PAIRS);
    for (int64_t pair = 0; pair < pairs->rows; pair++) {
        for (int32_t side = 0; side < 2; side++) {
            const int64_t image = listed_image(pairs, pair, side);
            if (image < 0 || image >= images)
                return cvp_fail(CVP_BAD_ARGUMENT,
                                "pairs: row %" PRId64 " names image %" PRId64 ", and there are %" PRId64
                                " (both are counted from 0)",
                                pair, image, images);
        }
    }
    return cvp_ok();
}

/* Of all i < j, those whose i is below `query`. */
static int64_t pairs_before(int64_t query, int64_t images) {
    return query * images - query * (query + 1) / 2;
}

static cvp_status count_pairs(cvp_pairs_call *call) {
    const int64_t images = call->args.descriptors.count;
    if (cvp_is_given(&call->args.pairs)) {
        call->pair_count = call->args.pairs.rows;
        return check_listed_pairs(&call->args.pairs, images);
    }
    call->pair_count = pairs_before(images, images);
    if (call->pair_count > CVP_PAIRS_MAX_PAIRS)
        return cvp_fail(CVP_BAD_ARGUMENT, "pairs: is not given, and %" PRId64 " images make more than %d", images,
                        CVP_PAIRS_MAX_PAIRS);
    return cvp_ok();
}

static cvp_status check_outputs(const cvp_pairs_call *call, cvp_memory memory) {
    const cvp_match_pairs_args *args = &call->args;
    const int64_t capacity = args->matches.rows;
    CVP_TRY(cvp_check_like("matches", &args->matches, cvp_mat_view(NULL, capacity, 3, 1, CVP_S32, memory)));
    CVP_TRY(cvp_check_like("distance", &args->distance, cvp_mat_view(NULL, capacity, 1, 1, CVP_F32, memory)));
    CVP_TRY(cvp_check_like("counts", &args->counts, cvp_mat_view(NULL, call->pair_count, 1, 1, CVP_S32, memory)));
    const cvp_argument others[] = {{"pairs", &args->pairs, false},
                                   {"matches", &args->matches, true},
                                   {"distance", &args->distance, true},
                                   {"counts", &args->counts, true}};
    for (const cvp_argument *output = others + 1; output < others + CVP_COUNT(others); output++)
        for (int64_t i = 0; i < args->descriptors.count; i++)
            if (cvp_overlap(output->view, &args->descriptors.items[i]))
                return cvp_fail(CVP_BAD_ARGUMENT, "%s: overlaps %s", output->name, name_of_image(i).text);
    return cvp_check_outputs_apart(others, CVP_COUNT(others));
}

cvp_status cvp_validate_match_pairs(const cvp_match_pairs_args *args, cvp_memory memory, cvp_pairs_call *call) {
    *call = (cvp_pairs_call){0};
    CVP_TRY(CVP_LOAD_ARGS(&call->args, args));
    CVP_TRY(check_settings(&call->args));
    CVP_TRY(check_images(call, memory));
    CVP_TRY(count_pairs(call));
    return check_outputs(call, memory);
}

cvp_image_pair cvp_pair_at(const cvp_pairs_call *call, int64_t number) {
    const cvp_mat *pairs = &call->args.pairs;
    if (cvp_is_given(pairs))
        return (cvp_image_pair){(int32_t)listed_image(pairs, number, 0), (int32_t)listed_image(pairs, number, 1)};
    const int64_t images = call->args.descriptors.count;
    int64_t query = 0;
    for (int64_t beyond = images - 1; beyond - query > 1;) {
        const int64_t middle = (query + beyond) / 2;
        if (pairs_before(middle, images) <= number)
            query = middle;
        else
            beyond = middle;
    }
    return (cvp_image_pair){(int32_t)query, (int32_t)(query + 1 + number - pairs_before(query, images))};
}

/* The first image that has a form speaks for all. */
static void add_features(cvp_features *found, const cvp_match_pairs_args *args) {
    cvp_mat first = {0};
    for (int64_t i = 0; i < args->descriptors.count && is_formless(&first); i++)
        first = args->descriptors.items[i];
    cvp_add_word(found, "type", cvp_type_name(first.type));
    cvp_add_word(found, "norm", cvp_norm_names[args->norm - CVP_NORM_L1]);
    cvp_add_number(found, "len", first.cols);
    cvp_add_number(found, "n", first.rows);
    cvp_add_number(found, "images", args->descriptors.count);
}

/* clang-format off */
CVP_CONTRACT(match_pairs, CVP_MATCH_PAIRS_DEFAULTS, cvp_pairs_call, add_features(found, args),
    {CVP_DATA(match_pairs, descriptors), .types = CVP_DESCRIPTOR_TYPES,
     .channels = CVP_ONE_CHANNEL, .flags = CVP_TYPED | CVP_DESCRIPTORS | CVP_REPEATS | CVP_LISTED},
    {CVP_SETTING(match_pairs, pairs), .types = CVP_BIT(CVP_S32) | CVP_BIT(CVP_S64),
     .channels = CVP_ONE_CHANNEL, .flags = CVP_OPTIONAL | CVP_ON_HOST},
    {CVP_SETTING(match_pairs, norm)},
    {CVP_SETTING(match_pairs, ratio)},
    {CVP_SETTING(match_pairs, mutual)},
    {CVP_SETTING(match_pairs, max_distance)},
    {CVP_OUTPUT(match_pairs, matches), CVP_PLANE(CVP_S32)},
    {CVP_OUTPUT(match_pairs, distance), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(match_pairs, counts), CVP_PLANE(CVP_S32)});
/* clang-format on */

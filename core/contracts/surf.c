#include "core/contracts/surf.h"

#include <inttypes.h>
#include <math.h>

#include "cvparity/match.h"

#define INPUT(call, field)                                                                                             \
    { #field, &(call)->field, false }
#define OUTPUT(call, field)                                                                                            \
    { #field, &(call)->field, true }

int64_t cvp_surf_stack_row(int64_t image_rows, int32_t layers, int32_t octave, int32_t layer) {
    int64_t row = 0;
    for (; octave > 0; octave--, image_rows /= 2)
        row += (layers + 2) * image_rows;
    return row + layer * image_rows;
}

static cvp_status check_settings(const cvp_surf_settings *s) {
    if (isnan(s->threshold) || s->threshold < 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "threshold: is %g, and must be 0 or more", (double)s->threshold);
    if (s->octaves < 1 || s->octaves > CVP_SURF_MAX_OCTAVES)
        return cvp_fail(CVP_BAD_ARGUMENT, "octaves: is %d, not 1 to %d", s->octaves, CVP_SURF_MAX_OCTAVES);
    if (s->layers < 1 || s->layers > CVP_SURF_MAX_LAYERS)
        return cvp_fail(CVP_BAD_ARGUMENT, "layers: is %d, not 1 to %d", s->layers, CVP_SURF_MAX_LAYERS);
    if (s->length != 64 && s->length != 128)
        return cvp_fail(CVP_BAD_ARGUMENT, "length: is %d, not 64 or 128", s->length);
    if (s->sampling != CVP_SAMPLING_AREA && s->sampling != CVP_SAMPLING_FAST)
        return cvp_fail(CVP_BAD_ARGUMENT, "sampling: %d is unset or unknown", (int32_t)s->sampling);
    return cvp_ok();
}

static cvp_status check_size(const char *name, int64_t rows, int64_t cols) {
    if (rows < 0 || cols < 0 || rows > CVP_SURF_MAX_SIDE || cols > CVP_SURF_MAX_SIDE ||
        rows * cols > CVP_SURF_MAX_PIXELS)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "%s: means an image of %" PRId64 " x %" PRId64 "; SURF takes 0 to %d a side, and %d pixels",
                        name, rows, cols, CVP_SURF_MAX_SIDE, CVP_SURF_MAX_PIXELS);
    return cvp_ok();
}

static cvp_status check_plane(const char *name, const cvp_mat *view, int64_t rows, int64_t cols, cvp_type type,
                              cvp_memory memory) {
    return cvp_check_like(name, view, cvp_mat_view(NULL, rows, cols, 1, type, memory));
}

/* An integral is one larger each way than its image. */
static cvp_status check_image(const char *name, const cvp_mat *image, cvp_type type, cvp_memory memory) {
    CVP_TRY(check_plane(name, image, image->rows, image->cols, type, memory));
    return check_size(name, image->rows - (type == CVP_U32), image->cols - (type == CVP_U32));
}

static cvp_status check_list(const char *name, const cvp_mat *list, cvp_type type, cvp_memory memory) {
    CVP_TRY(check_plane(name, list, list->rows, type == CVP_F32 ? CVP_KEYPOINT_COLUMNS : CVP_CANDIDATE_COLUMNS, type,
                        memory));
    if (list->rows > CVP_MATCH_MAX_ROWS)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has more than %d rows", name, CVP_MATCH_MAX_ROWS);
    return cvp_ok();
}

static cvp_status check_count(const char *name, const cvp_mat *count, cvp_memory memory) {
    return check_plane(name, count, 1, 1, CVP_S32, memory);
}

static cvp_status check_stack(const char *name, const cvp_mat *stack, const cvp_mat *image, cvp_surf_settings settings,
                              cvp_memory memory) {
    CVP_TRY(check_size(name, image->rows, image->cols));
    return check_plane(name, stack, cvp_surf_stack_row(image->rows, settings.layers, settings.octaves, 0), image->cols,
                       CVP_F32, memory);
}

static cvp_status check_features(const char *name, const cvp_surf_features *found, int32_t length, bool described,
                                 cvp_memory memory) {
    cvp_status status = check_list("keypoints", &found->keypoints, CVP_F32, memory);
    if (status.code == CVP_OK && described)
        status = check_plane("descriptors", &found->descriptors, found->keypoints.rows, length, CVP_F32, memory);
    if (status.code == CVP_OK)
        status = check_count("count", &found->count, memory);
    return status.code == CVP_OK ? status : cvp_fail(status.code, "%s.%s", name, status.message);
}

cvp_status cvp_validate_surf(const cvp_surf_args *args, cvp_memory memory, cvp_surf_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    CVP_TRY(check_image("image", &call->image, CVP_U8, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &call->image, false, memory));
    if (cvp_is_given(&call->given)) {
        CVP_TRY(check_list("given", &call->given, CVP_F32, memory));
        if (cvp_has_mask(&call->mask))
            return cvp_fail(CVP_BAD_ARGUMENT, "mask: applies to detection, and keypoints are given");
    }
    CVP_TRY(
        check_features("found", &call->found, call->settings.length, cvp_is_given(&call->found.descriptors), memory));
    const cvp_argument all[] = {INPUT(call, image),
                                INPUT(call, mask),
                                INPUT(call, given),
                                OUTPUT(call, found.keypoints),
                                OUTPUT(call, found.descriptors),
                                OUTPUT(call, found.count)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_match(const cvp_surf_match_args *args, cvp_memory memory, cvp_surf_match_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    if (!(call->ratio > 0 && call->ratio <= 1))
        return cvp_fail(CVP_BAD_ARGUMENT, "ratio: is %g, and must be above 0 and at most 1", call->ratio);
    CVP_TRY(check_image("query_image", &call->query_image, CVP_U8, memory));
    CVP_TRY(check_image("train_image", &call->train_image, CVP_U8, memory));
    CVP_TRY(check_features("query", &call->query, call->settings.length, true, memory));
    CVP_TRY(check_features("train", &call->train, call->settings.length, true, memory));
    const int64_t queries = call->query.keypoints.rows;
    CVP_TRY(check_plane("index", &call->index, queries, 2, CVP_S32, memory));
    CVP_TRY(check_plane("distance", &call->distance, queries, 2, CVP_F32, memory));
    CVP_TRY(check_plane("matches", &call->matches, queries, 1, CVP_S32, memory));
    const cvp_argument all[] = {
        INPUT(call, query_image),        INPUT(call, train_image),  OUTPUT(call, query.keypoints),
        OUTPUT(call, query.descriptors), OUTPUT(call, query.count), OUTPUT(call, train.keypoints),
        OUTPUT(call, train.descriptors), OUTPUT(call, train.count), OUTPUT(call, index),
        OUTPUT(call, distance),          OUTPUT(call, matches)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_hessian(const cvp_surf_hessian_args *args, cvp_memory memory,
                                     cvp_surf_hessian_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    CVP_TRY(check_image("integral", &call->integral, CVP_U32, memory));
    const cvp_mat image = {.rows = call->integral.rows - 1, .cols = call->integral.cols - 1};
    CVP_TRY(check_stack("responses", &call->responses, &image, call->settings, memory));
    CVP_TRY(check_stack("traces", &call->traces, &image, call->settings, memory));
    const cvp_argument all[] = {INPUT(call, integral), OUTPUT(call, responses), OUTPUT(call, traces)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_maxima(const cvp_surf_maxima_args *args, cvp_memory memory, cvp_surf_maxima_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    const cvp_mat image = {.rows = call->image_rows, .cols = call->responses.cols, .channels = 1};
    CVP_TRY(check_stack("responses", &call->responses, &image, call->settings, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &image, false, memory));
    CVP_TRY(check_list("candidates", &call->candidates, CVP_S32, memory));
    CVP_TRY(check_count("count", &call->count, memory));
    const cvp_argument all[] = {INPUT(call, responses), INPUT(call, mask), OUTPUT(call, candidates),
                                OUTPUT(call, count)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_refine(const cvp_surf_refine_args *args, cvp_memory memory, cvp_surf_refine_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    const cvp_mat image = {.rows = call->image_rows, .cols = call->responses.cols, .channels = 1};
    CVP_TRY(check_stack("responses", &call->responses, &image, call->settings, memory));
    CVP_TRY(check_stack("traces", &call->traces, &image, call->settings, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &image, false, memory));
    CVP_TRY(check_list("candidates", &call->candidates, CVP_S32, memory));
    CVP_TRY(check_count("candidate_count", &call->candidate_count, memory));
    CVP_TRY(check_list("keypoints", &call->keypoints, CVP_F32, memory));
    CVP_TRY(check_count("count", &call->count, memory));
    const cvp_argument all[] = {INPUT(call, responses),  INPUT(call, traces),          INPUT(call, mask),
                                INPUT(call, candidates), INPUT(call, candidate_count), OUTPUT(call, keypoints),
                                OUTPUT(call, count)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_orient(const cvp_surf_orient_args *args, cvp_memory memory, cvp_surf_orient_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    CVP_TRY(check_image("integral", &call->integral, CVP_U32, memory));
    CVP_TRY(check_list("given", &call->given, CVP_F32, memory));
    CVP_TRY(check_count("given_count", &call->given_count, memory));
    CVP_TRY(check_list("keypoints", &call->keypoints, CVP_F32, memory));
    CVP_TRY(check_count("count", &call->count, memory));
    const cvp_argument all[] = {INPUT(call, integral), INPUT(call, given), INPUT(call, given_count),
                                OUTPUT(call, keypoints), OUTPUT(call, count)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

cvp_status cvp_validate_surf_describe(const cvp_surf_describe_args *args, cvp_memory memory,
                                      cvp_surf_describe_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(&call->settings));
    CVP_TRY(check_image("image", &call->image, CVP_U8, memory));
    CVP_TRY(check_list("keypoints", &call->keypoints, CVP_F32, memory));
    CVP_TRY(check_count("count", &call->count, memory));
    CVP_TRY(
        check_plane("descriptors", &call->descriptors, call->keypoints.rows, call->settings.length, CVP_F32, memory));
    const cvp_argument all[] = {INPUT(call, image), INPUT(call, keypoints), INPUT(call, count),
                                OUTPUT(call, descriptors)};
    return cvp_check_outputs_apart(all, CVP_COUNT(all));
}

/* clang-format off */
#define SETTINGS(routine)                                                                                              \
    {CVP_NAMED("threshold", SETTING, routine, settings.threshold)},                                                    \
    {CVP_NAMED("octaves", SETTING, routine, settings.octaves)},                                                        \
    {CVP_NAMED("layers", SETTING, routine, settings.layers)},                                                          \
    {CVP_NAMED("upright", SETTING, routine, settings.upright)},                                                        \
    {CVP_NAMED("len", SETTING, routine, settings.length)},                                                             \
    {CVP_NAMED("sampling", SETTING, routine, settings.sampling)}
/* NOLINTBEGIN(bugprone-macro-parentheses): a member cannot take them */
#define FEATURES(routine, side, descriptor_flags)                                                                      \
    {CVP_OUTPUT(routine, side.keypoints), CVP_PLANE(CVP_F32)},                                                         \
    {CVP_OUTPUT(routine, side.descriptors), CVP_PLANE(CVP_F32), .flags = (descriptor_flags)},                          \
    {CVP_OUTPUT(routine, side.count), CVP_PLANE(CVP_S32)}
/* NOLINTEND(bugprone-macro-parentheses) */

CVP_CONTRACT(surf_hessian, CVP_SURF_HESSIAN_DEFAULTS, cvp_surf_hessian_args,
    cvp_add_extent(found, args->integral.rows - 1, args->integral.cols - 1),
    {CVP_DATA(surf_hessian, integral), CVP_PLANE(CVP_U32)},
    {CVP_OUTPUT(surf_hessian, responses), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(surf_hessian, traces), CVP_PLANE(CVP_F32)},
    SETTINGS(surf_hessian));

CVP_CONTRACT(surf_maxima, CVP_SURF_MAXIMA_DEFAULTS, cvp_surf_maxima_args,
    cvp_add_extent(found, args->image_rows, args->responses.cols),
    {CVP_DATA(surf_maxima, responses), CVP_PLANE(CVP_F32)},
    {CVP_DATA(surf_maxima, mask), CVP_OPTIONAL_MASK},
    {CVP_SETTING(surf_maxima, image_rows)},
    {CVP_OUTPUT(surf_maxima, candidates), CVP_PLANE(CVP_S32)},
    {CVP_OUTPUT(surf_maxima, count), CVP_PLANE(CVP_S32)},
    SETTINGS(surf_maxima));

CVP_CONTRACT(surf_refine, CVP_SURF_REFINE_DEFAULTS, cvp_surf_refine_args,
    cvp_add_extent(found, args->image_rows, args->responses.cols),
    {CVP_DATA(surf_refine, responses), CVP_PLANE(CVP_F32)},
    {CVP_DATA(surf_refine, traces), CVP_PLANE(CVP_F32)},
    {CVP_DATA(surf_refine, mask), CVP_OPTIONAL_MASK},
    {CVP_DATA(surf_refine, candidates), CVP_PLANE(CVP_S32)},
    {CVP_DATA(surf_refine, candidate_count), CVP_PLANE(CVP_S32), .flags = CVP_OPTIONAL},
    {CVP_SETTING(surf_refine, image_rows)},
    {CVP_OUTPUT(surf_refine, keypoints), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(surf_refine, count), CVP_PLANE(CVP_S32)},
    SETTINGS(surf_refine));

CVP_CONTRACT(surf_orient, CVP_SURF_ORIENT_DEFAULTS, cvp_surf_orient_args,
    cvp_add_extent(found, args->integral.rows - 1, args->integral.cols - 1),
    {CVP_DATA(surf_orient, integral), CVP_PLANE(CVP_U32)},
    {CVP_DATA(surf_orient, given), CVP_PLANE(CVP_F32)},
    {CVP_DATA(surf_orient, given_count), CVP_PLANE(CVP_S32), .flags = CVP_OPTIONAL},
    {CVP_OUTPUT(surf_orient, keypoints), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(surf_orient, count), CVP_PLANE(CVP_S32)},
    SETTINGS(surf_orient));

CVP_CONTRACT(surf_describe, CVP_SURF_DESCRIBE_DEFAULTS, cvp_surf_describe_args,
    cvp_add_extent(found, args->image.rows, args->image.cols),
    {CVP_DATA(surf_describe, image), CVP_PLANE(CVP_U8)},
    {CVP_DATA(surf_describe, keypoints), CVP_PLANE(CVP_F32)},
    {CVP_DATA(surf_describe, count), CVP_PLANE(CVP_S32), .flags = CVP_OPTIONAL},
    {CVP_OUTPUT(surf_describe, descriptors), CVP_PLANE(CVP_F32)},
    SETTINGS(surf_describe));

CVP_CONTRACT(surf, CVP_SURF_DEFAULTS, cvp_surf_args, cvp_add_extent(found, args->image.rows, args->image.cols),
    {CVP_DATA(surf, image), CVP_PLANE(CVP_U8)},
    {CVP_DATA(surf, mask), CVP_OPTIONAL_MASK},
    {CVP_NAMED("keypoints", DATA, surf, given), CVP_PLANE(CVP_F32), .flags = CVP_OPTIONAL},
    FEATURES(surf, found, CVP_OPTIONAL), SETTINGS(surf));

CVP_CONTRACT(surf_match, CVP_SURF_MATCH_DEFAULTS, cvp_surf_match_args,
    cvp_add_extent(found, args->query_image.rows, args->query_image.cols),
    {CVP_NAMED("query", DATA, surf_match, query_image), CVP_PLANE(CVP_U8)},
    {CVP_NAMED("train", DATA, surf_match, train_image), CVP_PLANE(CVP_U8)},
    {CVP_SETTING(surf_match, ratio)},
    {CVP_OUTPUT(surf_match, index), CVP_PLANE(CVP_S32)},
    {CVP_OUTPUT(surf_match, distance), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(surf_match, matches), CVP_PLANE(CVP_S32)},
    FEATURES(surf_match, query, 0), FEATURES(surf_match, train, 0), SETTINGS(surf_match));
/* clang-format on */

/* Faults of surf and surf_match. */
#include <math.h>

#include "cvparity/surf.h"
#include "faults/host/sets.h"

static const subject surf = MASKED_SUBJECT(surf, image, found.descriptors);
static const subject surf_match = SUBJECT(surf_match, train_image, matches);

static void divides_by_zero_length(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++) {
        float *descriptor = cvp_row(p->output, row), squares = 0;
        for (int64_t i = 0; i < p->output->cols; i++)
            squares += descriptor[i] * descriptor[i];
        for (int64_t i = 0; squares == 0 && i < p->output->cols; i++)
            descriptor[i] = NAN;
    }
}

static void stops_at_four_layers(planted *p) {
    cvp_surf_settings *settings = &((cvp_surf_args *)p->args)->settings;
    settings->layers = (int32_t)cvp_min(settings->layers, 4);
}

static void stops_at_two_octaves(planted *p) {
    cvp_surf_settings *settings = &((cvp_surf_args *)p->args)->settings;
    settings->octaves = (int32_t)cvp_min(settings->octaves, 2);
}

static void floors_threshold(planted *p) {
    cvp_surf_settings *settings = &((cvp_surf_args *)p->args)->settings;
    settings->threshold = floorf(settings->threshold);
}

static void leaves_count_without_room(planted *p) {
    const cvp_surf_features *found = &((const cvp_surf_args *)p->args)->found;
    if (found->keypoints.rows == 0)
        *(int32_t *)found->count.data = 0;
}

/* Decides the ratio test again. */
static void rematch(const planted *p, bool (*survives)(const int32_t *index, const float *distance, double ratio)) {
    const cvp_surf_match_args *args = p->args;
    for (int64_t row = 0; row < args->matches.rows; row++) {
        const int32_t *index = cvp_row(&args->index, row);
        set_value(&args->matches, row, 0, survives(index, cvp_row(&args->distance, row), args->ratio) ? index[0] : -1);
    }
}

static bool is_within_ratio(const int32_t *index, const float *distance, double ratio) {
    return index[1] >= 0 && (double)distance[0] <= ratio * (double)distance[1];
}

static void includes_ratio(planted *p) {
    rematch(p, is_within_ratio);
}

static bool is_clear_or_alone(const int32_t *index, const float *distance, double ratio) {
    (void)index;
    return (double)distance[0] < ratio * (double)distance[1];
}

static void accepts_lone_neighbour(planted *p) {
    rematch(p, is_clear_or_alone);
}

static void compares_squares(planted *p) {
    cvp_surf_match_args *args = p->args;
    args->ratio = sqrt(args->ratio);
}

/* clang-format off */
const fault surf_faults[] = {
    {"surf-flat-nan", &surf, SPECIAL_VALUES, "describes a keypoint on a flat image by NaNs",
     .after = divides_by_zero_length},
    {"surf-many-layers", &surf, SIZE_LIMIT, "searches at most four layers", .before = stops_at_four_layers},
    {"surf-coarse-octaves", &surf, CPU_DIVERGENCE, "finds nothing beyond the second octave",
     .before = stops_at_two_octaves},
    {"surf-whole-threshold", &surf, PRECISION, "passes the threshold as an integer", .before = floors_threshold},
    {"surf-no-capacity", &surf, SHAPE_EDGE, "counts 0 when the capacity is 0", .after = leaves_count_without_room},
    {"surf-zero-mask", &surf, MASK_EMPTY, "takes a mask of zeros for no mask", .before = drops_all_zero_mask},
    {"surf-shared-threshold", &surf, SHARED_STATE, "keeps the threshold in a global",
     .shared = FIELD(surf, settings.threshold)},
    {"surf-cached-image", &surf, STALE_STATE, "reuses the integral of an image at the same address",
     .before = caches_input_by_address},

    {"surf_match-inclusive", &surf_match, CPU_DIVERGENCE, "keeps a match at exactly the ratio",
     .after = includes_ratio},
    {"surf_match-lone-neighbour", &surf_match, SHAPE_EDGE, "keeps a match that has no second neighbour",
     .after = accepts_lone_neighbour},
    {"surf_match-squares", &surf_match, CPU_DIVERGENCE, "applies the ratio to squared distances",
     .before = compares_squares},
    {"surf_match-no-train", &surf_match, STALE_STATE, "leaves the old matches for an empty train image",
     .when = input_is_empty, .unwritten = everything},
    {0},
};
/* clang-format on */

#include "core/contracts/features.h"

#include <math.h>
#include <string.h>

#include "core/base/types.h"

void cvp_add_word(cvp_features *features, const char *key, const char *text) {
    features->items[features->count++] = (cvp_feature){key, text, 0};
}

void cvp_add_number(cvp_features *features, const char *key, int64_t number) {
    features->items[features->count++] = (cvp_feature){key, NULL, (double)number};
}

void cvp_add_extent(cvp_features *features, int64_t rows, int64_t cols) {
    cvp_add_number(features, "rows", rows);
    cvp_add_number(features, "cols", cols);
}

void cvp_add_image(cvp_features *features, const cvp_mat *image) {
    cvp_add_word(features, "type", cvp_type_name(image->type));
    cvp_add_number(features, "cn", image->channels);
    cvp_add_extent(features, image->rows, image->cols);
}

void cvp_add_window(cvp_features *features, const cvp_mat *image, int64_t height, int64_t width) {
    cvp_add_image(features, image);
    cvp_add_number(features, "size", cvp_max(height, width));
}

const cvp_feature *cvp_feature_named(const cvp_features *features, const char *key) {
    for (int32_t i = 0; i < features->count; i++)
        if (strcmp(features->items[i].key, key) == 0)
            return &features->items[i];
    return NULL;
}

static double number_or(const cvp_features *features, const char *key, double fallback) {
    const cvp_feature *feature = cvp_feature_named(features, key);
    return feature && !feature->text ? feature->number : fallback;
}

int64_t cvp_feature_count(const cvp_features *features, const char *key) {
    return (int64_t)number_or(features, key, 0);
}

cvp_type cvp_feature_type(const cvp_features *features, const char *key) {
    const cvp_feature *feature = cvp_feature_named(features, key);
    return feature && feature->text ? cvp_type_named(feature->text) : CVP_TYPE_UNSET;
}

static void add_derived(cvp_features *features, const char *key, double number) {
    if (!isnan(number) && features->count < CVP_MOST_FEATURES)
        features->items[features->count++] = (cvp_feature){key, NULL, number};
}

void cvp_derive_features(cvp_features *features) {
    const double absent = (double)NAN;
    const double pairs = number_or(features, "nq", absent) * number_or(features, "nt", absent);
    const double bytes = number_or(features, "len", absent) * cvp_type_size(cvp_feature_type(features, "type"));
    const double pixels = number_or(features, "rows", absent) * number_or(features, "cols", absent);
    add_derived(features, "pairs", pairs);
    add_derived(features, "bytes", bytes);
    add_derived(features, "work", pairs * bytes);
    add_derived(features, "values", pixels * number_or(features, "cn", 1));
}

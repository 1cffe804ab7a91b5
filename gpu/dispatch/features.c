#include "gpu/dispatch/features.h"

#include <string.h>

#include "core/base/types.h"

static cvp_feature number(const char *key, int64_t value) {
    return (cvp_feature){key, NULL, (double)value};
}

static cvp_feature type_named(const char *key, cvp_type type) {
    return (cvp_feature){key, cvp_type_name(type), 0};
}

static cvp_features completed(const char *routine, const cvp_feature *items, int32_t count) {
    cvp_features features = {.routine = routine, .count = count};
    memcpy(features.items, items, (size_t)count * sizeof *items);
    cvp_derive_features(&features);
    return features;
}

cvp_features cvp_match_features(const char *routine, const cvp_match_call *call) {
    static const char *const norms[] = {[CVP_NORM_L1] = "l1", [CVP_NORM_L2] = "l2", [CVP_NORM_HAMMING] = "hamming"};
    const cvp_feature items[] = {type_named("type", call->query.type),
                                 {"norm", norms[call->norm], 0},
                                 number("len", call->query.cols * call->query.channels),
                                 number("nq", call->query.rows),
                                 number("nt", call->train_rows),
                                 number("k", call->slots)};
    return completed(routine, items, CVP_COUNT(items) - (call->goal == CVP_GOAL_ALL));
}

cvp_features cvp_matrix_features(const char *routine, const cvp_mat *mat, cvp_type to) {
    const bool converts = to != CVP_TYPE_UNSET;
    const cvp_feature items[] = {type_named("type", mat->type), number("cn", mat->channels), number("rows", mat->rows),
                                 number("cols", mat->cols), type_named("to", converts ? to : mat->type)};
    return completed(routine, items, CVP_COUNT(items) - !converts);
}

cvp_features cvp_window_features(const char *routine, const cvp_mat *mat, int64_t size) {
    const cvp_feature items[] = {type_named("type", mat->type), number("cn", mat->channels), number("rows", mat->rows),
                                 number("cols", mat->cols), number("size", size)};
    return completed(routine, items, CVP_COUNT(items));
}

cvp_features cvp_integral_features(const cvp_mat *src) {
    const cvp_feature items[] = {type_named("type", src->type), number("rows", src->rows), number("cols", src->cols)};
    return completed("integral", items, CVP_COUNT(items));
}

cvp_features cvp_scene_features(const char *routine, int64_t rows, int64_t cols) {
    const cvp_feature items[] = {number("rows", rows), number("cols", cols)};
    return completed(routine, items, CVP_COUNT(items));
}

static cvp_feature feature_named(const cvp_features *features, const char *key) {
    for (int32_t i = 0; i < features->count; i++)
        if (strcmp(features->items[i].key, key) == 0)
            return features->items[i];
    return (cvp_feature){key, "", 0};
}

int64_t cvp_feature_count(const cvp_features *features, const char *key) {
    return (int64_t)feature_named(features, key).number;
}

cvp_type cvp_feature_type(const cvp_features *features, const char *key) {
    const char *name = feature_named(features, key).text;
    for (cvp_type type = CVP_U8; type <= CVP_U32; type++)
        if (strcmp(cvp_type_name(type), name) == 0)
            return type;
    return CVP_TYPE_UNSET;
}

const char *cvp_feature_text(const cvp_features *features, const char *key) {
    return feature_named(features, key).text;
}

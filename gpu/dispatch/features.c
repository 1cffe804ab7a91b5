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

static cvp_norm norm_of(const cvp_features *features) {
    const char *name = feature_named(features, "norm").text;
    return strcmp(name, "hamming") == 0 ? CVP_NORM_HAMMING : strcmp(name, "l2") == 0 ? CVP_NORM_L2 : CVP_NORM_L1;
}

static cvp_match_unit unit_of(cvp_metric metric) {
    if (metric == CVP_HAMMING)
        return CVP_UNIT_BITS;
    return metric == CVP_L2_U8 ? CVP_UNIT_BYTES : metric == CVP_L2_F32 ? CVP_UNIT_HALVES : CVP_UNIT_NONE;
}

cvp_match_problem cvp_match_problem_of(const cvp_features *features) {
    const bool ranks = strcmp(features->routine, "distances") != 0, counts = strcmp(features->routine, "radius") == 0;
    const int64_t train_rows = cvp_feature_count(features, "nt");
    const int64_t keep = cvp_min(cvp_feature_count(features, "k"), train_rows);
    const cvp_type type = cvp_feature_type(features, "type");
    const cvp_metric metric = cvp_metric_of(type, norm_of(features));
    return (cvp_match_problem){.queries = cvp_feature_count(features, "nq"),
                               .train_rows = train_rows,
                               .row_bytes = cvp_feature_count(features, "bytes"),
                               .nearest_two = ranks && keep <= 2 && !counts,
                               .keep = keep,
                               .unit = ranks ? unit_of(metric) : CVP_UNIT_NONE,
                               .metric = metric,
                               .length = cvp_feature_count(features, metric == CVP_HAMMING ? "bytes" : "len"),
                               .ranks = ranks,
                               .flips_signs = metric != CVP_HAMMING && (type == CVP_S8 || type == CVP_S16)};
}

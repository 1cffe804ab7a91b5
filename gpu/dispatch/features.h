/* A validated call as a dispatch table sees it. */
#ifndef GPU_DISPATCH_FEATURES_H
#define GPU_DISPATCH_FEATURES_H

#include "core/contracts/match.h"
#include "core/dispatch/table.h"

cvp_features cvp_match_features(const char *routine, const cvp_match_call *call);

/* `to` is CVP_TYPE_UNSET except for convert_to. */
cvp_features cvp_matrix_features(const char *routine, const cvp_mat *mat, cvp_type to);

/* For a routine with a window, a kernel or a template: `size` is its longer side. */
cvp_features cvp_window_features(const char *routine, const cvp_mat *mat, int64_t size);

cvp_features cvp_integral_features(const cvp_mat *src);

/* For SURF and its stages: the size of the image. */
cvp_features cvp_scene_features(const char *routine, int64_t rows, int64_t cols);

/* 0, CVP_TYPE_UNSET or "" if the problem lacks the key. */
int64_t cvp_feature_count(const cvp_features *features, const char *key);
cvp_type cvp_feature_type(const cvp_features *features, const char *key);
const char *cvp_feature_text(const cvp_features *features, const char *key);

#endif

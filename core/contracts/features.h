/* The numbers and words by which a call is given a kernel variant. */
#ifndef CORE_CONTRACTS_FEATURES_H
#define CORE_CONTRACTS_FEATURES_H

#include "core/base/view.h"

enum { CVP_MOST_FEATURES = 32 };

/* A feature has the name of the case parameter that sets it, where there is one. */
typedef struct cvp_feature {
    const char *key;
    const char *text; /* NULL for a number */
    double number;
} cvp_feature;

typedef struct cvp_features {
    const char *routine;
    int32_t count;
    cvp_feature items[CVP_MOST_FEATURES];
    bool is_masked; /* no key of a table, but the matchers' estimates depend on it */
} cvp_features;

CVP_INTERNAL void cvp_add_word(cvp_features *features, const char *key, const char *text);
CVP_INTERNAL void cvp_add_number(cvp_features *features, const char *key, int64_t number);

/* rows and cols. */
CVP_INTERNAL void cvp_add_extent(cvp_features *features, int64_t rows, int64_t cols);

/* type, cn, rows and cols. */
CVP_INTERNAL void cvp_add_image(cvp_features *features, const cvp_mat *image);

/* Those, and as size the longer side of a window, kernel or template. */
CVP_INTERNAL void cvp_add_window(cvp_features *features, const cvp_mat *image, int64_t height, int64_t width);

/* Adds what follows from the others: pairs (nq x nt), bytes (of a descriptor), work (pairs x bytes), and values
 * (rows x cols x cn). */
CVP_INTERNAL void cvp_derive_features(cvp_features *features);

/* NULL if the call lacks the key. */
CVP_INTERNAL const cvp_feature *cvp_feature_named(const cvp_features *features, const char *key);

/* 0, or CVP_TYPE_UNSET, if it does. */
CVP_INTERNAL int64_t cvp_feature_count(const cvp_features *features, const char *key);
CVP_INTERNAL cvp_type cvp_feature_type(const cvp_features *features, const char *key);

#endif

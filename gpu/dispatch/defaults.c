/* From a call's features to the default variant, for the families whose own rule takes other arguments. */
#include <string.h>

#include "core/base/types.h"
#include "gpu/dispatch/elementwise_variants.h"
#include "gpu/dispatch/features.h"
#include "gpu/dispatch/integral_variants.h"
#include "gpu/dispatch/reduce_variants.h"
#include "gpu/dispatch/variants.h"

const char *cvp_transfer_variant(int32_t index) {
    (void)index;
    return NULL;
}

/* Of the widest operand. */
static int64_t vectors_of(const cvp_features *features) {
    const bool halves = strcmp(features->routine, "convert_fp16") == 0;
    const cvp_type type = cvp_feature_type(features, "type"), to = halves ? CVP_F32 : cvp_feature_type(features, "to");
    const int64_t widest = cvp_max(cvp_type_size(type), cvp_type_size(to == CVP_TYPE_UNSET ? type : to));
    return cvp_feature_count(features, "values") * widest / CVP_VECTOR_BYTES;
}

const char *cvp_transfer_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return "";
}

const char *cvp_match_choose(const cvp_features *features, cvp_card card) {
    return cvp_match_default(cvp_match_problem_of(features), card)->name;
}

const char *cvp_elementwise_choose(const cvp_features *features, cvp_card card) {
    return cvp_map_default(vectors_of(features), card.multiprocessors)->name;
}

const char *cvp_reduce_choose(const cvp_features *features, cvp_card card) {
    return cvp_reduce_default(vectors_of(features), card.multiprocessors)->name;
}

const char *cvp_integral_choose(const cvp_features *features, cvp_card card) {
    (void)card;
    return cvp_integral_shape_for("", cvp_feature_count(features, "values"))->name;
}

const char *cvp_detect_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return cvp_detect_variant(0);
}

const char *cvp_describe_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return cvp_describe_variant(0);
}

const char *cvp_surf_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return cvp_surf_variant(0);
}

/* The four matchers' arguments, validated and put in one form. */
#ifndef CORE_CONTRACTS_MATCH_H
#define CORE_CONTRACTS_MATCH_H

#include "core/contracts/validate.h"
#include "cvparity/match.h"

typedef enum cvp_match_goal { CVP_GOAL_NEAREST, CVP_GOAL_WITHIN, CVP_GOAL_ALL } cvp_match_goal;

/* A train row's "position" counts through all images in order, so ties break by position alone. */
typedef struct cvp_match_call {
    cvp_match_goal goal;
    cvp_norm norm;
    cvp_mat query, train, mask;
    cvp_collection collection;
    int64_t train_rows; /* of all images */
    int64_t slots;      /* columns of the outputs */
    double limit;
    cvp_mat index, distance, image, count;
} cvp_match_call;

cvp_status cvp_validate_match(const cvp_match_args *args, cvp_memory memory, cvp_match_call *call);
cvp_status cvp_validate_knn(const cvp_knn_args *args, cvp_memory memory, cvp_match_call *call);
cvp_status cvp_validate_radius(const cvp_radius_args *args, cvp_memory memory, cvp_match_call *call);
cvp_status cvp_validate_distances(const cvp_distances_args *args, cvp_memory memory, cvp_match_call *call);

enum { CVP_DESCRIPTOR_TYPES = (CVP_DEPTHS & ~CVP_BIT(CVP_F64)) | CVP_BIT(CVP_F16) };

/* The view is well formed, and holds descriptors that the norm can compare. */
cvp_status cvp_check_descriptors(const char *name, const cvp_mat *view, cvp_norm norm, cvp_memory memory);

/* From CVP_NORM_L1 on, and then NULL. */
extern const char *const cvp_norm_names[];

/* These treat a single train matrix as a collection of one. */
static inline int64_t cvp_image_count(const cvp_match_call *call) {
    return cvp_is_given(&call->train) ? 1 : call->collection.count;
}

static inline const cvp_mat *cvp_image_train(const cvp_match_call *call, int64_t image) {
    return cvp_is_given(&call->train) ? &call->train : &call->collection.trains[image];
}

/* NULL if the image has no mask. */
static inline const cvp_mat *cvp_image_mask(const cvp_match_call *call, int64_t image) {
    const cvp_mat *mask = call->collection.masks ? &call->collection.masks[image] : &call->mask;
    return cvp_has_mask(mask) ? mask : NULL;
}

#endif

/* The reference for the whole job on two images. */
#include "core/contracts/surf.h"
#include "cvparity/match.h"

cvp_status cvp_ref_surf_match(const cvp_surf_match_args *args) {
    cvp_surf_match_args call;
    CVP_TRY(cvp_validate_surf_match(args, CVP_HOST, &call));
    const cvp_surf_args query = {sizeof query, call.settings, call.query_image, .found = call.query};
    const cvp_surf_args train = {sizeof train, call.settings, call.train_image, .found = call.train};
    CVP_TRY(cvp_ref_surf(&query));
    CVP_TRY(cvp_ref_surf(&train));

    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.query = call.query.descriptors;
    knn.train = call.train.descriptors;
    knn.index = call.index;
    knn.distance = call.distance;
    CVP_TRY(cvp_ref_knn(&knn));

    for (int64_t row = 0; row < call.matches.rows; row++) {
        const int32_t *index = cvp_row(&call.index, row);
        const float *distance = cvp_row(&call.distance, row);
        const bool is_clear = index[1] >= 0 && (double)distance[0] < call.ratio * (double)distance[1];
        *(int32_t *)cvp_row(&call.matches, row) = is_clear ? index[0] : -1;
    }
    return cvp_ok();
}

#include "harness/routines/surf/survivors.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/problem.h"
#include "harness/routines/surf/judges/agreement.h"
#include "harness/routines/surf/recipe.h"

static cvp_status solve_with_room(cvp_surf_args *call, int64_t rows, bool described) {
    CVP_TRY(host_matrix("keypoints", keypoints_shape(rows), &call->found.keypoints));
    if (described)
        CVP_TRY(
            host_matrix("descriptors", shape_of(rows, call->settings.length, 1, CVP_F32), &call->found.descriptors));
    return cvp_ref_surf(call);
}

void judge_survivors(const char *name, const cvp_surf_features *got, const cvp_surf_args *solved, finding *f) {
    int32_t count = count_in(&solved->found.count);
    if (count <= solved->found.keypoints.rows) {
        judge_agreement(name, got, &solved->found, f);
        return;
    }
    cvp_surf_args whole = *solved;
    whole.found = (cvp_surf_features){.count = count_view(&count)};
    const cvp_status status = solve_with_room(&whole, count, cvp_is_given(&got->descriptors));
    if (status.code == CVP_OK)
        judge_agreement(name, got, &whole.found, f);
    else
        finding_object(f, 1, 0, "the reference's whole list could not be worked out: %s", status.message);
    free(whole.found.keypoints.data);
    free(whole.found.descriptors.data);
}

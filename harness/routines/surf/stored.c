#include "harness/routines/surf/stored.h"

#include <stdlib.h>

#include "core/contracts/validate.h"
#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/formats/npy.h"
#include "harness/routines/common/files.h"
#include "harness/routines/surf/judges/lists.h"
#include "harness/routines/surf/keypoints.h"
#include "harness/routines/surf/recipe.h"

const stored_result stored_results[STORED_RESULT_COUNT] = {
    {"camera_t100_l2_d64_oriented", "image=camera", true},
    {"camera_t500_l3_d128_oriented", "image=camera/threshold=500/layers=3/len=128", true},
    {"camera_t500_l2_d64_upright", "image=camera/threshold=500/upright=1", true},
    {"astronaut_t500_l2_d64_oriented_mask", "image=astronaut/threshold=500/mask=drawn", true},
    {"astronaut_t100_l3_oriented", "image=astronaut/layers=3/descriptors=0", false},
    {"astronaut_small_t100_l2_d64_oriented", "image=astronaut_small/rows=61/cols=97", true},
    {"coffee_t500_l2_d128_upright", "image=coffee/rows=400/cols=600/threshold=500/len=128/upright=1", true},
    {"coffee_t500_l3_d64_oriented", "image=coffee/rows=400/cols=600/threshold=500/layers=3", true},
    {"text_t100_l3_d64_oriented", "image=text/rows=172/cols=448/layers=3", true},
    {"chelsea_t100_l2_d128_oriented", "image=chelsea/rows=300/cols=451/len=128", true},
    {"brick_t500_l2_oriented", "image=brick/threshold=500/descriptors=0", false},
    {"text_given_d64_oriented", "image=text/rows=172/cols=448/given=stored", true},
    {"text_given_d64_upright", "image=text/rows=172/cols=448/upright=1/given=stored", true},
    {"camera_tiled_t500_l2_oriented", "image=camera_tiled/rows=192/cols=192/threshold=500/descriptors=0", false},
};

static bool have_same_keypoints(const test_case *a, const test_case *b) {
    const char *const keys[] = {"image", "rows", "cols", "threshold", "octaves", "layers", "upright", "mask", "given"};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        if (case_real(a, keys[i]) != case_real(b, keys[i]))
            return false;
    return true;
}

static cvp_status case_of(const stored_result *result, test_case *c) {
    char *id = format_text("surf/%s", result->id);
    const cvp_status status = case_parse(id, c);
    free(id);
    return status;
}

bool is_stored_case(const test_case *c) {
    test_case own;
    for (int32_t i = 0; i < STORED_RESULT_COUNT; i++)
        if (case_of(&stored_results[i], &own).code == CVP_OK && have_same_keypoints(c, &own))
            return true;
    return false;
}

static cvp_status compare(const stored_result *result, bool described, const cvp_surf_features *got,
                          cvp_surf_features *stored, stored_tally *tally, finding *f) {
    CVP_TRY(read_dataset(keypoints_read, &stored->keypoints, "surf/%s.csv", result->name));
    int32_t count = (int32_t)stored->keypoints.rows;
    const surf_list expected = {"keypoints", stored->keypoints, count_view(&count)};
    judge_same_list(&(surf_list){"keypoints", got->keypoints, got->count}, &expected, f);
    tally->keypoints = cvp_min(count, got->keypoints.rows);
    if (!described || f->wrong)
        return cvp_ok();
    CVP_TRY(read_dataset(npy_read, &stored->descriptors, "surf/%s.npy", result->name));
    CVP_TRY(cvp_check_like(result->name, &stored->descriptors, shape_of(count, got->descriptors.cols, 1, CVP_F32)));
    tally->descriptors = tally->keypoints;
    tally->inexact_descriptors =
        judge_same_descriptors(&(surf_list){"descriptors", got->descriptors, got->count}, &stored->descriptors, f);
    return cvp_ok();
}

stored_tally judge_against_stored(const test_case *c, const cvp_surf_features *got, finding *f) {
    stored_tally tally = {0};
    for (const stored_result *result = stored_results; result < stored_results + STORED_RESULT_COUNT && !f->wrong;
         result++) {
        test_case own;
        cvp_status status = case_of(result, &own);
        if (status.code == CVP_OK && !have_same_keypoints(c, &own))
            continue;
        cvp_surf_features stored = {0};
        if (status.code == CVP_OK) {
            const bool described = result->described && cvp_is_given(&got->descriptors) &&
                                   choice_of(c, "len") == choice_of(&own, "len") &&
                                   settings_of(c).sampling == CVP_SAMPLING_AREA;
            status = compare(result, described, got, &stored, &tally, f);
        }
        if (status.code != CVP_OK)
            finding_object(f, 1, 0, "%s", status.message);
        if (f->wrong)
            append_text(f->detail, sizeof f->detail, " (against OpenCV's stored %s)", result->name);
        free(stored.keypoints.data);
        free(stored.descriptors.data);
    }
    return tally;
}

/* What the suites of SURF's five stages share. */
#ifndef HARNESS_ROUTINES_SURF_STAGES_H
#define HARNESS_ROUTINES_SURF_STAGES_H

#include "harness/routines/surf/feed.h"
#include "harness/routines/surf/files.h"
#include "harness/routines/surf/grids.h"
#include "harness/routines/surf/judges/lists.h"
#include "harness/routines/surf/parts.h"
#include "harness/routines/surf/recipe.h"

/* clang-format off */
#define FEED_PARAM {"fed", PARAM_CHOICE, PARAM_RECIPE, "all", 0, 0, feed_names, "how the input list is altered"}
/* clang-format on */

#define STAGE_MEMBERS(stage)                                                                                           \
    SUITE_OF(surf_##stage), .params = stage##_params, .sweep_axis = "cols", SURF_DRAWING, .refuse = refuse_stage,      \
                            .list_cases = list_surf_cases, .generate = feed_stage,                                     \
                            .add_outputs = add_##stage##_outputs, .estimate = estimate_##stage,                        \
                            .load = load_surf_file, .visit_data = visit_stage_data

cvp_status refuse_stage(const test_case *c);

/* If `run` was given no count for the input list, adds one that means all of it. */
cvp_status add_missing_count(problem *p, const char *list_name, const char *count_name);

/* Adds "keypoints" and "count", with room for every entry of that input list unless the case has a capacity. */
cvp_status add_keypoint_outputs(problem *p, const char *source_name, const char *count_name);

/* The operand of that name, with "count". */
surf_list list_of(const problem *p, const cvp_mat *views, const char *name);

void compare_keypoints(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f);

/* Of an output list, for estimates. */
double list_bytes(const test_case *c, int64_t columns);

void remark_on_stage(const problem *p, const cvp_mat *got);

#endif

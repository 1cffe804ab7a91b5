#include "harness/engine/suite.h"
#include "harness/suites/match/suites.h"
#include "harness/suites/matrix/suites.h"
#include "harness/suites/reduce/suites.h"
#include "harness/suites/surf/suites.h"

/* clang-format off */
const suite *const all_suites[] = {
    &match_suite, &knn_suite, &radius_suite, &distances_suite,
    &upload_suite, &download_suite, &set_to_suite, &copy_to_suite, &convert_to_suite, &convert_fp16_suite,
    &sum_suite, &abs_sum_suite, &sqr_sum_suite, &min_max_suite, &min_max_loc_suite, &count_non_zero_suite,
    &integral_suite, &surf_hessian_suite, &surf_maxima_suite, &surf_refine_suite, &surf_orient_suite,
    &surf_describe_suite, &surf_suite, &surf_match_suite,
    NULL,
};
/* clang-format on */

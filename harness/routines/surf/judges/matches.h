/* Judges of what `surf_match` makes of its own features, which must have been judged first. */
#ifndef HARNESS_ROUTINES_SURF_JUDGES_MATCHES_H
#define HARNESS_ROUTINES_SURF_JUDGES_MATCHES_H

#include "harness/base/profile.h"
#include "harness/routines/surf/judges/lists.h"

/* The two nearest of each query, and the ratio rule exactly. */
void judge_surf_matches(const cvp_surf_match_args *got, uint64_t sample_key, profile rules, finding *f);

typedef struct match_bar {
    int32_t least_matches;
    double most_stray_share;
} match_bar;

/* Enough matches survive, and enough of them lie where the affine map takes their query. */
void judge_known_transform(const cvp_surf_match_args *got, const double map[2][3], match_bar bar, finding *f);

#endif

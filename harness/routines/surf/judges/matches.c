#include "harness/routines/surf/judges/matches.h"

#include <inttypes.h>
#include <math.h>

#include "harness/routines/match/judges/neighbours.h"

enum { NEAR_PIXELS = 5 };

static int32_t match_at(const cvp_surf_match_args *got, int64_t query) {
    return *(const int32_t *)cvp_row(&got->matches, query);
}

void judge_surf_matches(const cvp_surf_match_args *got, uint64_t sample_key, profile rules, finding *f) {
    match_inputs inputs = {.profile = rules, .norm = CVP_NORM_L2, .query = got->query.descriptors};
    match_inputs_add_image(&inputs, used_rows(got->train.descriptors, &got->train.count), (cvp_mat){0});
    const neighbour_lists lists = {.index = got->index, .distance = got->distance};
    finding nearest = {0};
    judge_neighbours(&(neighbour_trial){.inputs = &inputs, .got = &lists, .sample_key = sample_key}, &nearest);
    finding_merge(f, &nearest);
    match_inputs_free(&inputs);

    for (int64_t query = 0; query < got->matches.rows && !f->wrong; query++) {
        const neighbour first = neighbour_at(&lists, query, 0), second = neighbour_at(&lists, query, 1);
        const bool survives = second.row >= 0 && (double)first.distance < got->ratio * (double)second.distance;
        if (match_at(got, query) != (survives ? first.row : -1))
            finding_object(f, 1, 0, "matches, row %" PRId64 ": is %d, and with distances %.9g and %.9g must be %d",
                           query, match_at(got, query), (double)first.distance, (double)second.distance,
                           survives ? first.row : -1);
    }
}

void judge_known_transform(const cvp_surf_match_args *got, const double map[2][3], match_bar bar, finding *f) {
    int64_t matches = 0, strays = 0;
    for (int64_t query = 0; query < got->matches.rows; query++) {
        if (match_at(got, query) < 0)
            continue;
        const cvp_keypoint *from = cvp_row(&got->query.keypoints, query);
        const cvp_keypoint *to = cvp_row(&got->train.keypoints, match_at(got, query));
        const double x = (double)from->x, y = (double)from->y;
        matches++;
        strays += !(hypot(map[0][0] * x + map[0][1] * y + map[0][2] - (double)to->x,
                          map[1][0] * x + map[1][1] * y + map[1][2] - (double)to->y) <= NEAR_PIXELS);
    }
    const double allowed = bar.most_stray_share * (double)matches;
    if (matches < bar.least_matches)
        finding_object(f, 1, 0, "only %" PRId64 " matches survive, and %d must", matches, bar.least_matches);
    if ((double)strays > allowed)
        finding_object(f, (double)strays, allowed,
                       "%" PRId64 " of %" PRId64 " matches are over %d pixels from the known transform", strays,
                       matches, NEAR_PIXELS);
    finding_note(f, (double)strays, allowed);
}

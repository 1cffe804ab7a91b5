/* The faults of each family. A set ends with a NULL name, and is listed in faults/table.c. */
#ifndef FAULTS_HOST_SETS_H
#define FAULTS_HOST_SETS_H

#include "faults/common/generic.h"

extern const fault nearest_faults[], radius_faults[], distances_faults[];
extern const fault pairs_faults[];
extern const fault copy_faults[], convert_faults[];
extern const fault sum_faults[], extreme_faults[], integral_faults[];
extern const fault shortcut_faults[], unearned_faults[];
extern const fault frame_faults[];
extern const fault surf_detector_faults[], surf_descriptor_faults[], surf_faults[];
extern const fault arithmetic_faults[], histogram_faults[], geometry_faults[], pyramid_faults[], filter_faults[],
    remap_faults[], connectivity_faults[], template_faults[], denoise_faults[], cascade_faults[];
extern const fault reported_arithmetic_faults[], reported_matrix_faults[], reported_reduce_faults[],
    reported_geometry_faults[], reported_filter_faults[], reported_detection_faults[], reported_match_faults[],
    reported_surf_faults[];
extern const fault fast_path_element_faults[], fast_path_reduce_faults[], fast_path_geometry_faults[],
    fast_path_filter_faults[], fast_path_detection_faults[], fast_path_match_faults[], fast_path_surf_faults[];
extern const fault elementwise_slips[], reduce_slips[], geometry_slips[], filter_slips[], detection_slips[],
    match_slips[], surf_slips[];
extern const fault element_mishaps[], reduce_mishaps[], geometry_mishaps[], filter_mishaps[], detection_mishaps[],
    match_mishaps[], surf_mishaps[];
extern const fault resize_blunders[], warp_blunders[], pairs_blunders[], color_blunders[], f16_blunders[];
extern const fault resize_lapses[], warp_lapses[], pairs_lapses[], color_lapses[], f16_lapses[];
extern const fault pairs_oversights[], mutual_oversights[], resize_oversights[], tap_oversights[], warp_oversights[],
    color_oversights[], match_oversights[], detection_oversights[], element_oversights[], reduce_oversights[],
    geometry_oversights[], filter_oversights[];
extern const fault pairs_flaws[], resize_flaws[], warp_flaws[], color_flaws[], match_flaws[], detection_flaws[],
    element_flaws[], reduce_flaws[], geometry_flaws[], filter_flaws[];

#endif

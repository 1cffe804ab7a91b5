// A method is one library's way to do one routine.
#ifndef NVIDIA_METHODS_HPP
#define NVIDIA_METHODS_HPP

#include "job.hpp"

method runtime_transfer, runtime_copy_to;
method npp_set_to, npp_copy_to, npp_convert_to, npp_convert_fp16;
method npp_sum, npp_abs_sum, npp_sqr_sum, npp_min_max, npp_min_max_loc, npp_count_non_zero, npp_integral;
method npp_hist_even, npp_min, npp_lshift, npp_transpose, npp_flip, npp_remap, npp_match_template;
method npp_box_filter, npp_widened_box_filter, npp_widened_filter2d, npp_filter2d, npp_sep_filter2d;
method npp_resize, npp_warp, npp_convert_color;
method cub_hist_even;
method cub_sum, cub_abs_sum, cub_sqr_sum, cub_min_max, cub_min_max_loc, cub_count_non_zero;
method cublas_match, cublas_knn, cublas_radius, cublas_distances;

#endif

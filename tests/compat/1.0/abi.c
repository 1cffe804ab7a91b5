/* The interface of release 1.0 on a 64-bit machine: every field's offset and type, every constant, every exported
 * function and every default. It builds against a later release, and exits with 0, only if all of them still hold. */
#include <stddef.h>
#include <stdio.h>

#include <cvparity/cvparity.h>

#define HOLDS(condition) _Static_assert(condition, #condition)
#define FIXED(type, bytes) HOLDS(sizeof(type) == bytes)
#define FIELD(type, name, offset, pointer)                                                                             \
    HOLDS(offsetof(type, name) == offset && _Generic(&((type *)0)->name, pointer : 1, default : 0))
#define FUNCTION(name, result, parameters)                                                                             \
    HOLDS(_Generic(&name, result(*) parameters : 1, default : 0));                                                     \
    result(*linked_##name) parameters = name
#define EXPECT(condition) expect(condition, #condition)

static int failures;

static void expect(int holds, const char *condition) {
    if (!holds)
        failures++, printf("no longer true: %s\n", condition);
}

FIXED(cvp_status, 512);
FIELD(cvp_status, code, 0, cvp_code *);
FIELD(cvp_status, message, 4, char (*)[508]);

FIXED(cvp_mat, 48);
FIELD(cvp_mat, data, 0, void **);
FIELD(cvp_mat, rows, 8, int64_t *);
FIELD(cvp_mat, cols, 16, int64_t *);
FIELD(cvp_mat, pitch, 24, int64_t *);
FIELD(cvp_mat, channels, 32, int32_t *);
FIELD(cvp_mat, type, 36, cvp_type *);
FIELD(cvp_mat, memory, 40, cvp_memory *);
FIELD(cvp_mat, reserved, 44, int32_t *);

FIXED(cvp_min_args, 152);
FIELD(cvp_min_args, size, 0, uint32_t *);
FIELD(cvp_min_args, src, 8, cvp_mat *);
FIELD(cvp_min_args, other, 56, cvp_mat *);
FIELD(cvp_min_args, dst, 104, cvp_mat *);

FIXED(cvp_pow_args, 112);
FIELD(cvp_pow_args, size, 0, uint32_t *);
FIELD(cvp_pow_args, src, 8, cvp_mat *);
FIELD(cvp_pow_args, dst, 56, cvp_mat *);
FIELD(cvp_pow_args, power, 104, double *);

FIXED(cvp_lshift_args, 120);
FIELD(cvp_lshift_args, size, 0, uint32_t *);
FIELD(cvp_lshift_args, src, 8, cvp_mat *);
FIELD(cvp_lshift_args, dst, 56, cvp_mat *);
FIELD(cvp_lshift_args, count, 104, int32_t (*)[4]);

FIXED(cvp_blend_linear_args, 248);
FIELD(cvp_blend_linear_args, size, 0, uint32_t *);
FIELD(cvp_blend_linear_args, src, 8, cvp_mat *);
FIELD(cvp_blend_linear_args, other, 56, cvp_mat *);
FIELD(cvp_blend_linear_args, src_weight, 104, cvp_mat *);
FIELD(cvp_blend_linear_args, other_weight, 152, cvp_mat *);
FIELD(cvp_blend_linear_args, dst, 200, cvp_mat *);

FIXED(cvp_call, 40);
FIELD(cvp_call, size, 0, uint32_t *);
FIELD(cvp_call, device, 4, int32_t *);
FIELD(cvp_call, stream, 8, void **);
FIELD(cvp_call, state, 16, void **);
FIELD(cvp_call, routine, 24, const char **);
FIELD(cvp_call, variant, 32, const char **);

FIXED(cvp_backend_routine, 48);
FIELD(cvp_backend_routine, name, 0, const char **);
FIELD(cvp_backend_routine, args_size, 8, uint32_t *);
FIELD(cvp_backend_routine, synchronises, 12, bool *);
FIELD(cvp_backend_routine, variant, 16, const char *(**)(int32_t index));
FIELD(cvp_backend_routine, supports, 24, bool (**)(const cvp_call *call, const void *args));
FIELD(cvp_backend_routine, prepare, 32, cvp_status (**)(const cvp_call *call, const void *args));
FIELD(cvp_backend_routine, run, 40, cvp_status (**)(const cvp_call *call, const void *args));

FIXED(cvp_backend, 56);
FIELD(cvp_backend, size, 0, uint32_t *);
FIELD(cvp_backend, routine_size, 4, uint32_t *);
FIELD(cvp_backend, name, 8, const char **);
FIELD(cvp_backend, version, 16, const char **);
FIELD(cvp_backend, memory, 24, cvp_memory *);
FIELD(cvp_backend, routine_count, 28, int32_t *);
FIELD(cvp_backend, routines, 32, const cvp_backend_routine **);
FIELD(cvp_backend, open, 40, cvp_status (**)(const cvp_call *call, void **state));
FIELD(cvp_backend, close, 48, void (**)(void *state));

FIXED(cvp_cascade_shape, 20);
FIELD(cvp_cascade_shape, width, 0, int32_t *);
FIELD(cvp_cascade_shape, height, 4, int32_t *);
FIELD(cvp_cascade_shape, tilted, 8, int32_t *);
FIELD(cvp_cascade_shape, stages, 12, int32_t *);
FIELD(cvp_cascade_shape, nodes, 16, int32_t *);

FIXED(cvp_cascade_stage, 8);
FIELD(cvp_cascade_stage, end, 0, int32_t *);
FIELD(cvp_cascade_stage, threshold, 4, float *);

FIXED(cvp_cascade_rect, 4);
FIELD(cvp_cascade_rect, x, 0, uint8_t *);
FIELD(cvp_cascade_rect, y, 1, uint8_t *);
FIELD(cvp_cascade_rect, width, 2, uint8_t *);
FIELD(cvp_cascade_rect, height, 3, uint8_t *);

FIXED(cvp_cascade_node, 48);
FIELD(cvp_cascade_node, rects, 0, cvp_cascade_rect (*)[3]);
FIELD(cvp_cascade_node, weights, 12, float (*)[3]);
FIELD(cvp_cascade_node, tilted, 24, int32_t *);
FIELD(cvp_cascade_node, threshold, 28, float *);
FIELD(cvp_cascade_node, next, 32, int32_t (*)[2]);
FIELD(cvp_cascade_node, votes, 40, float (*)[2]);

FIXED(cvp_cascade, 72);
FIELD(cvp_cascade, shape, 0, cvp_cascade_shape *);
FIELD(cvp_cascade, words, 24, cvp_mat *);

FIXED(cvp_cascade_object, 20);
FIELD(cvp_cascade_object, x, 0, int32_t *);
FIELD(cvp_cascade_object, y, 4, int32_t *);
FIELD(cvp_cascade_object, width, 8, int32_t *);
FIELD(cvp_cascade_object, height, 12, int32_t *);
FIELD(cvp_cascade_object, neighbours, 16, int32_t *);

FIXED(cvp_cascade_detect_args, 256);
FIELD(cvp_cascade_detect_args, size, 0, uint32_t *);
FIELD(cvp_cascade_detect_args, src, 8, cvp_mat *);
FIELD(cvp_cascade_detect_args, cascade, 56, cvp_cascade *);
FIELD(cvp_cascade_detect_args, scale_factor, 128, double *);
FIELD(cvp_cascade_detect_args, min_neighbours, 136, int32_t *);
FIELD(cvp_cascade_detect_args, min_width, 140, int32_t *);
FIELD(cvp_cascade_detect_args, min_height, 144, int32_t *);
FIELD(cvp_cascade_detect_args, largest_only, 148, int32_t *);
FIELD(cvp_cascade_detect_args, max_grouped, 152, int32_t *);
FIELD(cvp_cascade_detect_args, dst, 160, cvp_mat *);
FIELD(cvp_cascade_detect_args, count, 208, cvp_mat *);

FIXED(cvp_connectivity_mask_args, 168);
FIELD(cvp_connectivity_mask_args, size, 0, uint32_t *);
FIELD(cvp_connectivity_mask_args, src, 8, cvp_mat *);
FIELD(cvp_connectivity_mask_args, dst, 56, cvp_mat *);
FIELD(cvp_connectivity_mask_args, lo, 104, double (*)[4]);
FIELD(cvp_connectivity_mask_args, hi, 136, double (*)[4]);

FIXED(cvp_nl_means_args, 120);
FIELD(cvp_nl_means_args, size, 0, uint32_t *);
FIELD(cvp_nl_means_args, src, 8, cvp_mat *);
FIELD(cvp_nl_means_args, dst, 56, cvp_mat *);
FIELD(cvp_nl_means_args, h, 104, double *);
FIELD(cvp_nl_means_args, search, 112, int32_t *);
FIELD(cvp_nl_means_args, block, 116, int32_t *);

FIXED(cvp_box_filter_args, 152);
FIELD(cvp_box_filter_args, size, 0, uint32_t *);
FIELD(cvp_box_filter_args, border, 4, cvp_border *);
FIELD(cvp_box_filter_args, src, 8, cvp_mat *);
FIELD(cvp_box_filter_args, dst, 56, cvp_mat *);
FIELD(cvp_box_filter_args, width, 104, int32_t *);
FIELD(cvp_box_filter_args, height, 108, int32_t *);
FIELD(cvp_box_filter_args, anchor_x, 112, int32_t *);
FIELD(cvp_box_filter_args, anchor_y, 116, int32_t *);
FIELD(cvp_box_filter_args, border_value, 120, double (*)[4]);

FIXED(cvp_filter2d_args, 192);
FIELD(cvp_filter2d_args, size, 0, uint32_t *);
FIELD(cvp_filter2d_args, border, 4, cvp_border *);
FIELD(cvp_filter2d_args, src, 8, cvp_mat *);
FIELD(cvp_filter2d_args, dst, 56, cvp_mat *);
FIELD(cvp_filter2d_args, kernel, 104, cvp_mat *);
FIELD(cvp_filter2d_args, anchor_x, 152, int32_t *);
FIELD(cvp_filter2d_args, anchor_y, 156, int32_t *);
FIELD(cvp_filter2d_args, border_value, 160, double (*)[4]);

FIXED(cvp_sep_filter2d_args, 248);
FIELD(cvp_sep_filter2d_args, size, 0, uint32_t *);
FIELD(cvp_sep_filter2d_args, border_x, 4, cvp_border *);
FIELD(cvp_sep_filter2d_args, border_y, 8, cvp_border *);
FIELD(cvp_sep_filter2d_args, src, 16, cvp_mat *);
FIELD(cvp_sep_filter2d_args, dst, 64, cvp_mat *);
FIELD(cvp_sep_filter2d_args, kernel_x, 112, cvp_mat *);
FIELD(cvp_sep_filter2d_args, kernel_y, 160, cvp_mat *);
FIELD(cvp_sep_filter2d_args, anchor_x, 208, int32_t *);
FIELD(cvp_sep_filter2d_args, anchor_y, 212, int32_t *);
FIELD(cvp_sep_filter2d_args, border_value, 216, double (*)[4]);

FIXED(cvp_transpose_args, 104);
FIELD(cvp_transpose_args, size, 0, uint32_t *);
FIELD(cvp_transpose_args, src, 8, cvp_mat *);
FIELD(cvp_transpose_args, dst, 56, cvp_mat *);

FIXED(cvp_flip_args, 104);
FIELD(cvp_flip_args, size, 0, uint32_t *);
FIELD(cvp_flip_args, axis, 4, cvp_flip_axis *);
FIELD(cvp_flip_args, src, 8, cvp_mat *);
FIELD(cvp_flip_args, dst, 56, cvp_mat *);

FIXED(cvp_hist_even_args, 112);
FIELD(cvp_hist_even_args, size, 0, uint32_t *);
FIELD(cvp_hist_even_args, src, 8, cvp_mat *);
FIELD(cvp_hist_even_args, histogram, 56, cvp_mat *);
FIELD(cvp_hist_even_args, lower, 104, int32_t *);
FIELD(cvp_hist_even_args, upper, 108, int32_t *);

FIXED(cvp_collection, 24);
FIELD(cvp_collection, trains, 0, const cvp_mat **);
FIELD(cvp_collection, masks, 8, const cvp_mat **);
FIELD(cvp_collection, count, 16, int64_t *);

FIXED(cvp_match_args, 320);
FIELD(cvp_match_args, size, 0, uint32_t *);
FIELD(cvp_match_args, norm, 4, cvp_norm *);
FIELD(cvp_match_args, query, 8, cvp_mat *);
FIELD(cvp_match_args, train, 56, cvp_mat *);
FIELD(cvp_match_args, mask, 104, cvp_mat *);
FIELD(cvp_match_args, collection, 152, cvp_collection *);
FIELD(cvp_match_args, index, 176, cvp_mat *);
FIELD(cvp_match_args, distance, 224, cvp_mat *);
FIELD(cvp_match_args, image, 272, cvp_mat *);

FIXED(cvp_knn_args, 328);
FIELD(cvp_knn_args, size, 0, uint32_t *);
FIELD(cvp_knn_args, norm, 4, cvp_norm *);
FIELD(cvp_knn_args, query, 8, cvp_mat *);
FIELD(cvp_knn_args, train, 56, cvp_mat *);
FIELD(cvp_knn_args, mask, 104, cvp_mat *);
FIELD(cvp_knn_args, collection, 152, cvp_collection *);
FIELD(cvp_knn_args, k, 176, int64_t *);
FIELD(cvp_knn_args, index, 184, cvp_mat *);
FIELD(cvp_knn_args, distance, 232, cvp_mat *);
FIELD(cvp_knn_args, image, 280, cvp_mat *);

FIXED(cvp_radius_args, 376);
FIELD(cvp_radius_args, size, 0, uint32_t *);
FIELD(cvp_radius_args, norm, 4, cvp_norm *);
FIELD(cvp_radius_args, query, 8, cvp_mat *);
FIELD(cvp_radius_args, train, 56, cvp_mat *);
FIELD(cvp_radius_args, mask, 104, cvp_mat *);
FIELD(cvp_radius_args, collection, 152, cvp_collection *);
FIELD(cvp_radius_args, limit, 176, double *);
FIELD(cvp_radius_args, index, 184, cvp_mat *);
FIELD(cvp_radius_args, distance, 232, cvp_mat *);
FIELD(cvp_radius_args, image, 280, cvp_mat *);
FIELD(cvp_radius_args, count, 328, cvp_mat *);

FIXED(cvp_distances_args, 224);
FIELD(cvp_distances_args, size, 0, uint32_t *);
FIELD(cvp_distances_args, norm, 4, cvp_norm *);
FIELD(cvp_distances_args, query, 8, cvp_mat *);
FIELD(cvp_distances_args, train, 56, cvp_mat *);
FIELD(cvp_distances_args, mask, 104, cvp_mat *);
FIELD(cvp_distances_args, collection, 152, cvp_collection *);
FIELD(cvp_distances_args, distance, 176, cvp_mat *);

FIXED(cvp_transfer_args, 104);
FIELD(cvp_transfer_args, size, 0, uint32_t *);
FIELD(cvp_transfer_args, blocking, 4, int32_t *);
FIELD(cvp_transfer_args, src, 8, cvp_mat *);
FIELD(cvp_transfer_args, dst, 56, cvp_mat *);

FIXED(cvp_set_to_args, 136);
FIELD(cvp_set_to_args, size, 0, uint32_t *);
FIELD(cvp_set_to_args, dst, 8, cvp_mat *);
FIELD(cvp_set_to_args, mask, 56, cvp_mat *);
FIELD(cvp_set_to_args, value, 104, double (*)[4]);

FIXED(cvp_copy_to_args, 152);
FIELD(cvp_copy_to_args, size, 0, uint32_t *);
FIELD(cvp_copy_to_args, src, 8, cvp_mat *);
FIELD(cvp_copy_to_args, dst, 56, cvp_mat *);
FIELD(cvp_copy_to_args, mask, 104, cvp_mat *);

FIXED(cvp_convert_to_args, 120);
FIELD(cvp_convert_to_args, size, 0, uint32_t *);
FIELD(cvp_convert_to_args, src, 8, cvp_mat *);
FIELD(cvp_convert_to_args, dst, 56, cvp_mat *);
FIELD(cvp_convert_to_args, alpha, 104, double *);
FIELD(cvp_convert_to_args, beta, 112, double *);

FIXED(cvp_convert_fp16_args, 104);
FIELD(cvp_convert_fp16_args, size, 0, uint32_t *);
FIELD(cvp_convert_fp16_args, src, 8, cvp_mat *);
FIELD(cvp_convert_fp16_args, dst, 56, cvp_mat *);

FIXED(cvp_allocator, 40);
FIELD(cvp_allocator, size, 0, uint32_t *);
FIELD(cvp_allocator, memory, 4, cvp_memory *);
FIELD(cvp_allocator, state, 8, void **);
FIELD(cvp_allocator, allocate, 16, cvp_status (**)(void *state, int64_t bytes, void **data));
FIELD(cvp_allocator, release, 24, void (**)(void *state, void *data, int64_t bytes));
FIELD(cvp_allocator, release_is_ordered, 32, int64_t *);

FIXED(cvp_place, 32);
FIELD(cvp_place, row, 0, int64_t *);
FIELD(cvp_place, col, 8, int64_t *);
FIELD(cvp_place, parent_rows, 16, int64_t *);
FIELD(cvp_place, parent_cols, 24, int64_t *);

FIXED(cvp_owned, 96);
FIELD(cvp_owned, view, 0, cvp_mat *);
FIELD(cvp_owned, place, 48, cvp_place *);
FIELD(cvp_owned, allocator, 80, const cvp_allocator **);
FIELD(cvp_owned, storage, 88, struct cvp_storage **);

FIXED(cvp_pyramid_build_args, 1592);
FIELD(cvp_pyramid_build_args, size, 0, uint32_t *);
FIELD(cvp_pyramid_build_args, count, 4, int32_t *);
FIELD(cvp_pyramid_build_args, src, 8, cvp_mat *);
FIELD(cvp_pyramid_build_args, layers, 56, cvp_mat (*)[32]);

FIXED(cvp_pyramid_layer_args, 1640);
FIELD(cvp_pyramid_layer_args, size, 0, uint32_t *);
FIELD(cvp_pyramid_layer_args, count, 4, int32_t *);
FIELD(cvp_pyramid_layer_args, src, 8, cvp_mat *);
FIELD(cvp_pyramid_layer_args, dst, 56, cvp_mat *);
FIELD(cvp_pyramid_layer_args, layers, 104, cvp_mat (*)[32]);

FIXED(cvp_sum_args, 152);
FIELD(cvp_sum_args, size, 0, uint32_t *);
FIELD(cvp_sum_args, src, 8, cvp_mat *);
FIELD(cvp_sum_args, mask, 56, cvp_mat *);
FIELD(cvp_sum_args, sum, 104, cvp_mat *);

FIXED(cvp_min_max_args, 152);
FIELD(cvp_min_max_args, size, 0, uint32_t *);
FIELD(cvp_min_max_args, src, 8, cvp_mat *);
FIELD(cvp_min_max_args, mask, 56, cvp_mat *);
FIELD(cvp_min_max_args, values, 104, cvp_mat *);

FIXED(cvp_min_max_loc_args, 200);
FIELD(cvp_min_max_loc_args, size, 0, uint32_t *);
FIELD(cvp_min_max_loc_args, src, 8, cvp_mat *);
FIELD(cvp_min_max_loc_args, mask, 56, cvp_mat *);
FIELD(cvp_min_max_loc_args, values, 104, cvp_mat *);
FIELD(cvp_min_max_loc_args, locations, 152, cvp_mat *);

FIXED(cvp_count_non_zero_args, 104);
FIELD(cvp_count_non_zero_args, size, 0, uint32_t *);
FIELD(cvp_count_non_zero_args, src, 8, cvp_mat *);
FIELD(cvp_count_non_zero_args, count, 56, cvp_mat *);

FIXED(cvp_integral_args, 104);
FIELD(cvp_integral_args, size, 0, uint32_t *);
FIELD(cvp_integral_args, src, 8, cvp_mat *);
FIELD(cvp_integral_args, dst, 56, cvp_mat *);

FIXED(cvp_remap_args, 240);
FIELD(cvp_remap_args, size, 0, uint32_t *);
FIELD(cvp_remap_args, interpolation, 4, cvp_interpolation *);
FIELD(cvp_remap_args, src, 8, cvp_mat *);
FIELD(cvp_remap_args, map_x, 56, cvp_mat *);
FIELD(cvp_remap_args, map_y, 104, cvp_mat *);
FIELD(cvp_remap_args, dst, 152, cvp_mat *);
FIELD(cvp_remap_args, border, 200, cvp_border *);
FIELD(cvp_remap_args, border_value, 208, double (*)[4]);

FIXED(cvp_keypoint, 28);
FIELD(cvp_keypoint, x, 0, float *);
FIELD(cvp_keypoint, y, 4, float *);
FIELD(cvp_keypoint, size, 8, float *);
FIELD(cvp_keypoint, angle, 12, float *);
FIELD(cvp_keypoint, response, 16, float *);
FIELD(cvp_keypoint, octave, 20, float *);
FIELD(cvp_keypoint, laplacian, 24, float *);

FIXED(cvp_surf_settings, 24);
FIELD(cvp_surf_settings, threshold, 0, float *);
FIELD(cvp_surf_settings, octaves, 4, int32_t *);
FIELD(cvp_surf_settings, layers, 8, int32_t *);
FIELD(cvp_surf_settings, upright, 12, int32_t *);
FIELD(cvp_surf_settings, length, 16, int32_t *);
FIELD(cvp_surf_settings, sampling, 20, cvp_sampling *);

FIXED(cvp_surf_features, 144);
FIELD(cvp_surf_features, keypoints, 0, cvp_mat *);
FIELD(cvp_surf_features, descriptors, 48, cvp_mat *);
FIELD(cvp_surf_features, count, 96, cvp_mat *);

FIXED(cvp_surf_args, 320);
FIELD(cvp_surf_args, size, 0, uint32_t *);
FIELD(cvp_surf_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_args, image, 32, cvp_mat *);
FIELD(cvp_surf_args, mask, 80, cvp_mat *);
FIELD(cvp_surf_args, given, 128, cvp_mat *);
FIELD(cvp_surf_args, found, 176, cvp_surf_features *);

FIXED(cvp_surf_match_args, 568);
FIELD(cvp_surf_match_args, size, 0, uint32_t *);
FIELD(cvp_surf_match_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_match_args, query_image, 32, cvp_mat *);
FIELD(cvp_surf_match_args, train_image, 80, cvp_mat *);
FIELD(cvp_surf_match_args, ratio, 128, double *);
FIELD(cvp_surf_match_args, query, 136, cvp_surf_features *);
FIELD(cvp_surf_match_args, train, 280, cvp_surf_features *);
FIELD(cvp_surf_match_args, index, 424, cvp_mat *);
FIELD(cvp_surf_match_args, distance, 472, cvp_mat *);
FIELD(cvp_surf_match_args, matches, 520, cvp_mat *);

FIXED(cvp_surf_candidate, 16);
FIELD(cvp_surf_candidate, octave, 0, int32_t *);
FIELD(cvp_surf_candidate, layer, 4, int32_t *);
FIELD(cvp_surf_candidate, row, 8, int32_t *);
FIELD(cvp_surf_candidate, col, 12, int32_t *);

FIXED(cvp_surf_hessian_args, 176);
FIELD(cvp_surf_hessian_args, size, 0, uint32_t *);
FIELD(cvp_surf_hessian_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_hessian_args, integral, 32, cvp_mat *);
FIELD(cvp_surf_hessian_args, responses, 80, cvp_mat *);
FIELD(cvp_surf_hessian_args, traces, 128, cvp_mat *);

FIXED(cvp_surf_maxima_args, 232);
FIELD(cvp_surf_maxima_args, size, 0, uint32_t *);
FIELD(cvp_surf_maxima_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_maxima_args, image_rows, 32, int64_t *);
FIELD(cvp_surf_maxima_args, responses, 40, cvp_mat *);
FIELD(cvp_surf_maxima_args, mask, 88, cvp_mat *);
FIELD(cvp_surf_maxima_args, candidates, 136, cvp_mat *);
FIELD(cvp_surf_maxima_args, count, 184, cvp_mat *);

FIXED(cvp_surf_refine_args, 376);
FIELD(cvp_surf_refine_args, size, 0, uint32_t *);
FIELD(cvp_surf_refine_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_refine_args, image_rows, 32, int64_t *);
FIELD(cvp_surf_refine_args, responses, 40, cvp_mat *);
FIELD(cvp_surf_refine_args, traces, 88, cvp_mat *);
FIELD(cvp_surf_refine_args, mask, 136, cvp_mat *);
FIELD(cvp_surf_refine_args, candidates, 184, cvp_mat *);
FIELD(cvp_surf_refine_args, candidate_count, 232, cvp_mat *);
FIELD(cvp_surf_refine_args, keypoints, 280, cvp_mat *);
FIELD(cvp_surf_refine_args, count, 328, cvp_mat *);

FIXED(cvp_surf_orient_args, 272);
FIELD(cvp_surf_orient_args, size, 0, uint32_t *);
FIELD(cvp_surf_orient_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_orient_args, integral, 32, cvp_mat *);
FIELD(cvp_surf_orient_args, given, 80, cvp_mat *);
FIELD(cvp_surf_orient_args, given_count, 128, cvp_mat *);
FIELD(cvp_surf_orient_args, keypoints, 176, cvp_mat *);
FIELD(cvp_surf_orient_args, count, 224, cvp_mat *);

FIXED(cvp_surf_describe_args, 224);
FIELD(cvp_surf_describe_args, size, 0, uint32_t *);
FIELD(cvp_surf_describe_args, settings, 4, cvp_surf_settings *);
FIELD(cvp_surf_describe_args, image, 32, cvp_mat *);
FIELD(cvp_surf_describe_args, keypoints, 80, cvp_mat *);
FIELD(cvp_surf_describe_args, count, 128, cvp_mat *);
FIELD(cvp_surf_describe_args, descriptors, 176, cvp_mat *);

FIXED(cvp_match_template_args, 152);
FIELD(cvp_match_template_args, size, 0, uint32_t *);
FIELD(cvp_match_template_args, method, 4, cvp_template_method *);
FIELD(cvp_match_template_args, src, 8, cvp_mat *);
FIELD(cvp_match_template_args, templ, 56, cvp_mat *);
FIELD(cvp_match_template_args, dst, 104, cvp_mat *);

HOLDS(CVP_OK == 0);
HOLDS(CVP_BAD_ARGUMENT == 1);
HOLDS(CVP_UNSUPPORTED == 2);
HOLDS(CVP_OUT_OF_MEMORY == 3);
HOLDS(CVP_NO_DEVICE == 4);
HOLDS(CVP_DEVICE_ERROR == 5);
HOLDS(CVP_IO_ERROR == 6);
HOLDS(CVP_TYPE_UNSET == 0);
HOLDS(CVP_U8 == 1);
HOLDS(CVP_S8 == 2);
HOLDS(CVP_U16 == 3);
HOLDS(CVP_S16 == 4);
HOLDS(CVP_S32 == 5);
HOLDS(CVP_F32 == 6);
HOLDS(CVP_F64 == 7);
HOLDS(CVP_F16 == 8);
HOLDS(CVP_S64 == 9);
HOLDS(CVP_U32 == 10);
HOLDS(CVP_MEMORY_UNSET == 0);
HOLDS(CVP_HOST == 1);
HOLDS(CVP_DEVICE == 2);
HOLDS(CVP_BORDER_UNSET == 0);
HOLDS(CVP_BORDER_CONSTANT == 1);
HOLDS(CVP_BORDER_REPLICATE == 2);
HOLDS(CVP_BORDER_REFLECT == 3);
HOLDS(CVP_BORDER_REFLECT101 == 4);
HOLDS(CVP_BORDER_WRAP == 5);
HOLDS(CVP_CASCADE_MIN_WINDOW <= 3);
HOLDS(CVP_CASCADE_MAX_WINDOW >= 96);
HOLDS(CVP_CASCADE_MAX_STAGES >= 256);
HOLDS(CVP_CASCADE_MAX_NODES >= 32768);
HOLDS(CVP_CASCADE_MAX_WEIGHT >= 65536);
HOLDS(CVP_CASCADE_VOTE_BUDGET == 2097152);
HOLDS(CVP_CASCADE_MAX_XML_BYTES >= 33554432);
HOLDS(CVP_CASCADE_MAX_SIDE >= 32767);
HOLDS(CVP_CASCADE_MAX_GROUPED >= 65536);
HOLDS(CVP_CASCADE_OBJECT_COLUMNS == 5);
HOLDS(CVP_CASCADE_OVERFLOW == -1);
HOLDS(CVP_CASCADE_CORRUPT == -2);
HOLDS(CVP_CONNECTED_UP == 1);
HOLDS(CVP_CONNECTED_DOWN == 2);
HOLDS(CVP_CONNECTED_LEFT == 4);
HOLDS(CVP_CONNECTED_RIGHT == 8);
HOLDS(CVP_NL_MEANS_MAX_SEARCH >= 63);
HOLDS(CVP_NL_MEANS_MAX_BLOCK >= 31);
HOLDS(CVP_FILTER_MAX_SIDE >= 31);
HOLDS(CVP_FLIP_UNSET == 0);
HOLDS(CVP_FLIP_X == 1);
HOLDS(CVP_FLIP_Y == 2);
HOLDS(CVP_FLIP_BOTH == 3);
HOLDS(CVP_HIST_MAX_BINS >= 65536);
HOLDS(CVP_HIST_MAX_LEVEL >= 524288);
HOLDS(CVP_NORM_UNSET == 0);
HOLDS(CVP_NORM_L1 == 1);
HOLDS(CVP_NORM_L2 == 2);
HOLDS(CVP_NORM_HAMMING == 3);
HOLDS(CVP_PYRAMID_MAX_LAYERS == 32);
HOLDS(CVP_INTERPOLATION_UNSET == 0);
HOLDS(CVP_INTERPOLATION_NEAREST == 1);
HOLDS(CVP_INTERPOLATION_LINEAR == 2);
HOLDS(CVP_INTERPOLATION_CUBIC == 3);
HOLDS(CVP_SAMPLING_UNSET == 0);
HOLDS(CVP_SAMPLING_AREA == 1);
HOLDS(CVP_SAMPLING_FAST == 2);
HOLDS(CVP_TEMPLATE_UNSET == 0);
HOLDS(CVP_TEMPLATE_SQDIFF == 1);
HOLDS(CVP_TEMPLATE_SQDIFF_NORMED == 2);
HOLDS(CVP_TEMPLATE_CCORR == 3);
HOLDS(CVP_TEMPLATE_CCORR_NORMED == 4);
HOLDS(CVP_TEMPLATE_CCOEFF == 5);
HOLDS(CVP_TEMPLATE_CCOEFF_NORMED == 6);
HOLDS(CVP_TEMPLATE_MAX_SIDE >= 2048);
HOLDS(CVP_MATCH_MAX_LENGTH >= 8192);
HOLDS(CVP_MATCH_MAX_K >= 1024);
HOLDS(CVP_MATCH_MAX_ROWS >= 2000000000);
HOLDS(CVP_SURF_MAX_SIDE >= 65536);
HOLDS(CVP_SURF_MAX_PIXELS >= 1073741824);
HOLDS(CVP_SURF_MAX_OCTAVES >= 8);
HOLDS(CVP_SURF_MAX_LAYERS >= 8);
HOLDS(CVP_KEYPOINT_COLUMNS == 7);
HOLDS(CVP_CANDIDATE_COLUMNS == 4);

FUNCTION(cvp_gpu_create, cvp_status, (int32_t device, cvp_gpu_context **context));
FUNCTION(cvp_gpu_create_on_stream, cvp_status, (int32_t device, void *stream, cvp_gpu_context **context));
FUNCTION(cvp_gpu_destroy, void, (cvp_gpu_context * context));
FUNCTION(cvp_gpu_stream, void *, (const cvp_gpu_context *context));
FUNCTION(cvp_gpu_synchronize, cvp_status, (cvp_gpu_context * context));
FUNCTION(cvp_gpu_set_variant, cvp_status, (cvp_gpu_context * context, const char *variant));
FUNCTION(cvp_gpu_load_table, cvp_status, (cvp_gpu_context * context, const char *path));
FUNCTION(cvp_gpu_reserve, cvp_status, (cvp_gpu_context * context, const char *routine, const void *args));
FUNCTION(cvp_gpu_scratch_bytes, int64_t, (const cvp_gpu_context *context));
FUNCTION(cvp_type_size, int32_t, (cvp_type type));
FUNCTION(cvp_mat_view, cvp_mat,
         (void *data, int64_t rows, int64_t cols, int32_t channels, cvp_type type, cvp_memory memory));
FUNCTION(cvp_ref_min, cvp_status, (const cvp_min_args *args));
FUNCTION(cvp_ref_pow, cvp_status, (const cvp_pow_args *args));
FUNCTION(cvp_ref_lshift, cvp_status, (const cvp_lshift_args *args));
FUNCTION(cvp_ref_blend_linear, cvp_status, (const cvp_blend_linear_args *args));
FUNCTION(cvp_gpu_min, cvp_status, (cvp_gpu_context * context, const cvp_min_args *args));
FUNCTION(cvp_gpu_pow, cvp_status, (cvp_gpu_context * context, const cvp_pow_args *args));
FUNCTION(cvp_gpu_lshift, cvp_status, (cvp_gpu_context * context, const cvp_lshift_args *args));
FUNCTION(cvp_gpu_blend_linear, cvp_status, (cvp_gpu_context * context, const cvp_blend_linear_args *args));
FUNCTION(cvp_validate, cvp_status, (const char *routine, const void *args, cvp_memory memory));
FUNCTION(cvp_ref_backend, const cvp_backend *, (void));
FUNCTION(cvp_gpu_backend, const cvp_backend *, (void));
FUNCTION(cvp_cascade_load, cvp_status, (const char *path, cvp_cascade *cascade));
FUNCTION(cvp_cascade_parse, cvp_status, (const char *xml, int64_t bytes, cvp_cascade *cascade));
FUNCTION(cvp_cascade_free, void, (cvp_cascade * cascade));
FUNCTION(cvp_ref_cascade_detect, cvp_status, (const cvp_cascade_detect_args *args));
FUNCTION(cvp_gpu_cascade_detect, cvp_status, (cvp_gpu_context * context, const cvp_cascade_detect_args *args));
FUNCTION(cvp_ref_connectivity_mask, cvp_status, (const cvp_connectivity_mask_args *args));
FUNCTION(cvp_gpu_connectivity_mask, cvp_status, (cvp_gpu_context * context, const cvp_connectivity_mask_args *args));
FUNCTION(cvp_ref_nl_means, cvp_status, (const cvp_nl_means_args *args));
FUNCTION(cvp_gpu_nl_means, cvp_status, (cvp_gpu_context * context, const cvp_nl_means_args *args));
FUNCTION(cvp_ref_box_filter, cvp_status, (const cvp_box_filter_args *args));
FUNCTION(cvp_ref_filter2d, cvp_status, (const cvp_filter2d_args *args));
FUNCTION(cvp_ref_sep_filter2d, cvp_status, (const cvp_sep_filter2d_args *args));
FUNCTION(cvp_gpu_box_filter, cvp_status, (cvp_gpu_context * context, const cvp_box_filter_args *args));
FUNCTION(cvp_gpu_filter2d, cvp_status, (cvp_gpu_context * context, const cvp_filter2d_args *args));
FUNCTION(cvp_gpu_sep_filter2d, cvp_status, (cvp_gpu_context * context, const cvp_sep_filter2d_args *args));
FUNCTION(cvp_ref_transpose, cvp_status, (const cvp_transpose_args *args));
FUNCTION(cvp_ref_flip, cvp_status, (const cvp_flip_args *args));
FUNCTION(cvp_gpu_transpose, cvp_status, (cvp_gpu_context * context, const cvp_transpose_args *args));
FUNCTION(cvp_gpu_flip, cvp_status, (cvp_gpu_context * context, const cvp_flip_args *args));
FUNCTION(cvp_ref_hist_even, cvp_status, (const cvp_hist_even_args *args));
FUNCTION(cvp_gpu_hist_even, cvp_status, (cvp_gpu_context * context, const cvp_hist_even_args *args));
FUNCTION(cvp_ref_match, cvp_status, (const cvp_match_args *args));
FUNCTION(cvp_ref_knn, cvp_status, (const cvp_knn_args *args));
FUNCTION(cvp_ref_radius, cvp_status, (const cvp_radius_args *args));
FUNCTION(cvp_ref_distances, cvp_status, (const cvp_distances_args *args));
FUNCTION(cvp_gpu_match, cvp_status, (cvp_gpu_context * context, const cvp_match_args *args));
FUNCTION(cvp_gpu_knn, cvp_status, (cvp_gpu_context * context, const cvp_knn_args *args));
FUNCTION(cvp_gpu_radius, cvp_status, (cvp_gpu_context * context, const cvp_radius_args *args));
FUNCTION(cvp_gpu_distances, cvp_status, (cvp_gpu_context * context, const cvp_distances_args *args));
FUNCTION(cvp_ref_upload, cvp_status, (const cvp_upload_args *args));
FUNCTION(cvp_ref_download, cvp_status, (const cvp_download_args *args));
FUNCTION(cvp_ref_set_to, cvp_status, (const cvp_set_to_args *args));
FUNCTION(cvp_ref_copy_to, cvp_status, (const cvp_copy_to_args *args));
FUNCTION(cvp_ref_convert_to, cvp_status, (const cvp_convert_to_args *args));
FUNCTION(cvp_ref_convert_fp16, cvp_status, (const cvp_convert_fp16_args *args));
FUNCTION(cvp_gpu_upload, cvp_status, (cvp_gpu_context * context, const cvp_upload_args *args));
FUNCTION(cvp_gpu_download, cvp_status, (cvp_gpu_context * context, const cvp_download_args *args));
FUNCTION(cvp_gpu_set_to, cvp_status, (cvp_gpu_context * context, const cvp_set_to_args *args));
FUNCTION(cvp_gpu_copy_to, cvp_status, (cvp_gpu_context * context, const cvp_copy_to_args *args));
FUNCTION(cvp_gpu_convert_to, cvp_status, (cvp_gpu_context * context, const cvp_convert_to_args *args));
FUNCTION(cvp_gpu_convert_fp16, cvp_status, (cvp_gpu_context * context, const cvp_convert_fp16_args *args));
FUNCTION(cvp_owned_create_host, cvp_status,
         (cvp_owned * matrix, int64_t rows, int64_t cols, int32_t channels, cvp_type type));
FUNCTION(cvp_owned_create_device, cvp_status,
         (cvp_gpu_context * context, cvp_owned *matrix, int64_t rows, int64_t cols, int32_t channels, cvp_type type));
FUNCTION(cvp_owned_release, void, (cvp_owned * matrix));
FUNCTION(cvp_owned_share, cvp_status, (const cvp_owned *src, cvp_owned *dst));
FUNCTION(cvp_owned_sub_view, cvp_status,
         (const cvp_owned *src, int64_t row, int64_t col, int64_t rows, int64_t cols, cvp_owned *dst));
FUNCTION(cvp_owned_reshape, cvp_status,
         (const cvp_owned *src, int64_t rows, int64_t cols, int32_t channels, cvp_owned *dst));
FUNCTION(cvp_owned_references, int64_t, (const cvp_owned *matrix));
FUNCTION(cvp_pinned_allocator, const cvp_allocator *, (void));
FUNCTION(cvp_owned_upload, cvp_status, (cvp_gpu_context * context, const cvp_upload_args *args, cvp_owned *dst));
FUNCTION(cvp_owned_download, cvp_status, (cvp_gpu_context * context, const cvp_download_args *args, cvp_owned *dst));
FUNCTION(cvp_owned_copy_to, cvp_status, (cvp_gpu_context * context, const cvp_copy_to_args *args, cvp_owned *dst));
FUNCTION(cvp_owned_convert_to, cvp_status,
         (cvp_gpu_context * context, const cvp_convert_to_args *args, cvp_type type, cvp_owned *dst));
FUNCTION(cvp_ref_pyramid_build, cvp_status, (const cvp_pyramid_build_args *args));
FUNCTION(cvp_ref_pyramid_layer, cvp_status, (const cvp_pyramid_layer_args *args));
FUNCTION(cvp_gpu_pyramid_build, cvp_status, (cvp_gpu_context * context, const cvp_pyramid_build_args *args));
FUNCTION(cvp_gpu_pyramid_layer, cvp_status, (cvp_gpu_context * context, const cvp_pyramid_layer_args *args));
FUNCTION(cvp_ref_sum, cvp_status, (const cvp_sum_args *args));
FUNCTION(cvp_ref_abs_sum, cvp_status, (const cvp_abs_sum_args *args));
FUNCTION(cvp_ref_sqr_sum, cvp_status, (const cvp_sqr_sum_args *args));
FUNCTION(cvp_ref_min_max, cvp_status, (const cvp_min_max_args *args));
FUNCTION(cvp_ref_min_max_loc, cvp_status, (const cvp_min_max_loc_args *args));
FUNCTION(cvp_ref_count_non_zero, cvp_status, (const cvp_count_non_zero_args *args));
FUNCTION(cvp_ref_integral, cvp_status, (const cvp_integral_args *args));
FUNCTION(cvp_gpu_sum, cvp_status, (cvp_gpu_context * context, const cvp_sum_args *args));
FUNCTION(cvp_gpu_abs_sum, cvp_status, (cvp_gpu_context * context, const cvp_abs_sum_args *args));
FUNCTION(cvp_gpu_sqr_sum, cvp_status, (cvp_gpu_context * context, const cvp_sqr_sum_args *args));
FUNCTION(cvp_gpu_min_max, cvp_status, (cvp_gpu_context * context, const cvp_min_max_args *args));
FUNCTION(cvp_gpu_min_max_loc, cvp_status, (cvp_gpu_context * context, const cvp_min_max_loc_args *args));
FUNCTION(cvp_gpu_count_non_zero, cvp_status, (cvp_gpu_context * context, const cvp_count_non_zero_args *args));
FUNCTION(cvp_gpu_integral, cvp_status, (cvp_gpu_context * context, const cvp_integral_args *args));
FUNCTION(cvp_ref_remap, cvp_status, (const cvp_remap_args *args));
FUNCTION(cvp_gpu_remap, cvp_status, (cvp_gpu_context * context, const cvp_remap_args *args));
FUNCTION(cvp_ref_surf, cvp_status, (const cvp_surf_args *args));
FUNCTION(cvp_ref_surf_match, cvp_status, (const cvp_surf_match_args *args));
FUNCTION(cvp_gpu_surf, cvp_status, (cvp_gpu_context * context, const cvp_surf_args *args));
FUNCTION(cvp_gpu_surf_match, cvp_status, (cvp_gpu_context * context, const cvp_surf_match_args *args));
FUNCTION(cvp_surf_stack_row, int64_t, (int64_t image_rows, int32_t layers, int32_t octave, int32_t layer));
FUNCTION(cvp_ref_surf_hessian, cvp_status, (const cvp_surf_hessian_args *args));
FUNCTION(cvp_ref_surf_maxima, cvp_status, (const cvp_surf_maxima_args *args));
FUNCTION(cvp_ref_surf_refine, cvp_status, (const cvp_surf_refine_args *args));
FUNCTION(cvp_ref_surf_orient, cvp_status, (const cvp_surf_orient_args *args));
FUNCTION(cvp_ref_surf_describe, cvp_status, (const cvp_surf_describe_args *args));
FUNCTION(cvp_gpu_surf_hessian, cvp_status, (cvp_gpu_context * context, const cvp_surf_hessian_args *args));
FUNCTION(cvp_gpu_surf_maxima, cvp_status, (cvp_gpu_context * context, const cvp_surf_maxima_args *args));
FUNCTION(cvp_gpu_surf_refine, cvp_status, (cvp_gpu_context * context, const cvp_surf_refine_args *args));
FUNCTION(cvp_gpu_surf_orient, cvp_status, (cvp_gpu_context * context, const cvp_surf_orient_args *args));
FUNCTION(cvp_gpu_surf_describe, cvp_status, (cvp_gpu_context * context, const cvp_surf_describe_args *args));
FUNCTION(cvp_ref_match_template, cvp_status, (const cvp_match_template_args *args));
FUNCTION(cvp_gpu_match_template, cvp_status, (cvp_gpu_context * context, const cvp_match_template_args *args));
FUNCTION(cvp_version, const char *, (void));

int main(void) {
    EXPECT(CVP_CASCADE_MIN_SCALE_FACTOR <= 1.01 && CVP_CASCADE_MAX_SCALE_FACTOR >= 16.0);
    const cvp_match_args a_match = CVP_MATCH_DEFAULTS;
    EXPECT(a_match.size == sizeof a_match);
    EXPECT(a_match.norm == 2);
    const cvp_knn_args a_knn = CVP_KNN_DEFAULTS;
    EXPECT(a_knn.size == sizeof a_knn);
    EXPECT(a_knn.norm == 2);
    EXPECT(a_knn.k == 2);
    const cvp_radius_args a_radius = CVP_RADIUS_DEFAULTS;
    EXPECT(a_radius.size == sizeof a_radius);
    EXPECT(a_radius.norm == 2);
    EXPECT(a_radius.limit == 0);
    const cvp_distances_args a_distances = CVP_DISTANCES_DEFAULTS;
    EXPECT(a_distances.size == sizeof a_distances);
    EXPECT(a_distances.norm == 2);
    const cvp_upload_args a_upload = CVP_UPLOAD_DEFAULTS;
    EXPECT(a_upload.size == sizeof a_upload);
    EXPECT(a_upload.blocking == 0);
    const cvp_download_args a_download = CVP_DOWNLOAD_DEFAULTS;
    EXPECT(a_download.size == sizeof a_download);
    EXPECT(a_download.blocking == 0);
    const cvp_set_to_args a_set_to = CVP_SET_TO_DEFAULTS;
    EXPECT(a_set_to.size == sizeof a_set_to);
    EXPECT(a_set_to.value[0] == 0 && a_set_to.value[1] == 0 && a_set_to.value[2] == 0 && a_set_to.value[3] == 0);
    const cvp_copy_to_args a_copy_to = CVP_COPY_TO_DEFAULTS;
    EXPECT(a_copy_to.size == sizeof a_copy_to);
    const cvp_convert_to_args a_convert_to = CVP_CONVERT_TO_DEFAULTS;
    EXPECT(a_convert_to.size == sizeof a_convert_to);
    EXPECT(a_convert_to.alpha == 1);
    EXPECT(a_convert_to.beta == 0);
    const cvp_convert_fp16_args a_convert_fp16 = CVP_CONVERT_FP16_DEFAULTS;
    EXPECT(a_convert_fp16.size == sizeof a_convert_fp16);
    const cvp_sum_args a_sum = CVP_SUM_DEFAULTS;
    EXPECT(a_sum.size == sizeof a_sum);
    const cvp_abs_sum_args a_abs_sum = CVP_ABS_SUM_DEFAULTS;
    EXPECT(a_abs_sum.size == sizeof a_abs_sum);
    const cvp_sqr_sum_args a_sqr_sum = CVP_SQR_SUM_DEFAULTS;
    EXPECT(a_sqr_sum.size == sizeof a_sqr_sum);
    const cvp_min_max_args a_min_max = CVP_MIN_MAX_DEFAULTS;
    EXPECT(a_min_max.size == sizeof a_min_max);
    const cvp_min_max_loc_args a_min_max_loc = CVP_MIN_MAX_LOC_DEFAULTS;
    EXPECT(a_min_max_loc.size == sizeof a_min_max_loc);
    const cvp_count_non_zero_args a_count_non_zero = CVP_COUNT_NON_ZERO_DEFAULTS;
    EXPECT(a_count_non_zero.size == sizeof a_count_non_zero);
    const cvp_integral_args a_integral = CVP_INTEGRAL_DEFAULTS;
    EXPECT(a_integral.size == sizeof a_integral);
    const cvp_surf_hessian_args a_surf_hessian = CVP_SURF_HESSIAN_DEFAULTS;
    EXPECT(a_surf_hessian.size == sizeof a_surf_hessian);
    EXPECT(a_surf_hessian.settings.threshold == 100 && a_surf_hessian.settings.octaves == 4 &&
           a_surf_hessian.settings.layers == 2 && a_surf_hessian.settings.upright == 0 &&
           a_surf_hessian.settings.length == 64 && a_surf_hessian.settings.sampling == 1);
    const cvp_surf_maxima_args a_surf_maxima = CVP_SURF_MAXIMA_DEFAULTS;
    EXPECT(a_surf_maxima.size == sizeof a_surf_maxima);
    EXPECT(a_surf_maxima.settings.threshold == 100 && a_surf_maxima.settings.octaves == 4 &&
           a_surf_maxima.settings.layers == 2 && a_surf_maxima.settings.upright == 0 &&
           a_surf_maxima.settings.length == 64 && a_surf_maxima.settings.sampling == 1);
    EXPECT(a_surf_maxima.image_rows == 0);
    const cvp_surf_refine_args a_surf_refine = CVP_SURF_REFINE_DEFAULTS;
    EXPECT(a_surf_refine.size == sizeof a_surf_refine);
    EXPECT(a_surf_refine.settings.threshold == 100 && a_surf_refine.settings.octaves == 4 &&
           a_surf_refine.settings.layers == 2 && a_surf_refine.settings.upright == 0 &&
           a_surf_refine.settings.length == 64 && a_surf_refine.settings.sampling == 1);
    EXPECT(a_surf_refine.image_rows == 0);
    const cvp_surf_orient_args a_surf_orient = CVP_SURF_ORIENT_DEFAULTS;
    EXPECT(a_surf_orient.size == sizeof a_surf_orient);
    EXPECT(a_surf_orient.settings.threshold == 100 && a_surf_orient.settings.octaves == 4 &&
           a_surf_orient.settings.layers == 2 && a_surf_orient.settings.upright == 0 &&
           a_surf_orient.settings.length == 64 && a_surf_orient.settings.sampling == 1);
    const cvp_surf_describe_args a_surf_describe = CVP_SURF_DESCRIBE_DEFAULTS;
    EXPECT(a_surf_describe.size == sizeof a_surf_describe);
    EXPECT(a_surf_describe.settings.threshold == 100 && a_surf_describe.settings.octaves == 4 &&
           a_surf_describe.settings.layers == 2 && a_surf_describe.settings.upright == 0 &&
           a_surf_describe.settings.length == 64 && a_surf_describe.settings.sampling == 1);
    const cvp_surf_args a_surf = CVP_SURF_DEFAULTS;
    EXPECT(a_surf.size == sizeof a_surf);
    EXPECT(a_surf.settings.threshold == 100 && a_surf.settings.octaves == 4 && a_surf.settings.layers == 2 &&
           a_surf.settings.upright == 0 && a_surf.settings.length == 64 && a_surf.settings.sampling == 1);
    const cvp_surf_match_args a_surf_match = CVP_SURF_MATCH_DEFAULTS;
    EXPECT(a_surf_match.size == sizeof a_surf_match);
    EXPECT(a_surf_match.settings.threshold == 100 && a_surf_match.settings.octaves == 4 &&
           a_surf_match.settings.layers == 2 && a_surf_match.settings.upright == 0 &&
           a_surf_match.settings.length == 64 && a_surf_match.settings.sampling == 1);
    EXPECT(a_surf_match.ratio == 0.7);
    const cvp_min_args a_min = CVP_MIN_DEFAULTS;
    EXPECT(a_min.size == sizeof a_min);
    const cvp_pow_args a_pow = CVP_POW_DEFAULTS;
    EXPECT(a_pow.size == sizeof a_pow);
    EXPECT(a_pow.power == 2);
    const cvp_lshift_args a_lshift = CVP_LSHIFT_DEFAULTS;
    EXPECT(a_lshift.size == sizeof a_lshift);
    EXPECT(a_lshift.count[0] == 0 && a_lshift.count[1] == 0 && a_lshift.count[2] == 0 && a_lshift.count[3] == 0);
    const cvp_blend_linear_args a_blend_linear = CVP_BLEND_LINEAR_DEFAULTS;
    EXPECT(a_blend_linear.size == sizeof a_blend_linear);
    const cvp_hist_even_args a_hist_even = CVP_HIST_EVEN_DEFAULTS;
    EXPECT(a_hist_even.size == sizeof a_hist_even);
    EXPECT(a_hist_even.lower == 0);
    EXPECT(a_hist_even.upper == 256);
    const cvp_transpose_args a_transpose = CVP_TRANSPOSE_DEFAULTS;
    EXPECT(a_transpose.size == sizeof a_transpose);
    const cvp_flip_args a_flip = CVP_FLIP_DEFAULTS;
    EXPECT(a_flip.size == sizeof a_flip);
    EXPECT(a_flip.axis == 1);
    const cvp_pyramid_build_args a_pyramid_build = CVP_PYRAMID_BUILD_DEFAULTS;
    EXPECT(a_pyramid_build.size == sizeof a_pyramid_build);
    EXPECT(a_pyramid_build.count == 0);
    const cvp_pyramid_layer_args a_pyramid_layer = CVP_PYRAMID_LAYER_DEFAULTS;
    EXPECT(a_pyramid_layer.size == sizeof a_pyramid_layer);
    EXPECT(a_pyramid_layer.count == 0);
    const cvp_box_filter_args a_box_filter = CVP_BOX_FILTER_DEFAULTS;
    EXPECT(a_box_filter.size == sizeof a_box_filter);
    EXPECT(a_box_filter.border == 2);
    EXPECT(a_box_filter.width == 3);
    EXPECT(a_box_filter.height == 3);
    EXPECT(a_box_filter.anchor_x == -1);
    EXPECT(a_box_filter.anchor_y == -1);
    EXPECT(a_box_filter.border_value[0] == 0 && a_box_filter.border_value[1] == 0 &&
           a_box_filter.border_value[2] == 0 && a_box_filter.border_value[3] == 0);
    const cvp_filter2d_args a_filter2d = CVP_FILTER2D_DEFAULTS;
    EXPECT(a_filter2d.size == sizeof a_filter2d);
    EXPECT(a_filter2d.border == 2);
    EXPECT(a_filter2d.anchor_x == -1);
    EXPECT(a_filter2d.anchor_y == -1);
    EXPECT(a_filter2d.border_value[0] == 0 && a_filter2d.border_value[1] == 0 && a_filter2d.border_value[2] == 0 &&
           a_filter2d.border_value[3] == 0);
    const cvp_sep_filter2d_args a_sep_filter2d = CVP_SEP_FILTER2D_DEFAULTS;
    EXPECT(a_sep_filter2d.size == sizeof a_sep_filter2d);
    EXPECT(a_sep_filter2d.border_x == 2);
    EXPECT(a_sep_filter2d.border_y == 2);
    EXPECT(a_sep_filter2d.anchor_x == -1);
    EXPECT(a_sep_filter2d.anchor_y == -1);
    EXPECT(a_sep_filter2d.border_value[0] == 0 && a_sep_filter2d.border_value[1] == 0 &&
           a_sep_filter2d.border_value[2] == 0 && a_sep_filter2d.border_value[3] == 0);
    const cvp_remap_args a_remap = CVP_REMAP_DEFAULTS;
    EXPECT(a_remap.size == sizeof a_remap);
    EXPECT(a_remap.interpolation == 2);
    EXPECT(a_remap.border == 1);
    EXPECT(a_remap.border_value[0] == 0 && a_remap.border_value[1] == 0 && a_remap.border_value[2] == 0 &&
           a_remap.border_value[3] == 0);
    const cvp_connectivity_mask_args a_connectivity_mask = CVP_CONNECTIVITY_MASK_DEFAULTS;
    EXPECT(a_connectivity_mask.size == sizeof a_connectivity_mask);
    EXPECT(a_connectivity_mask.lo[0] == 0 && a_connectivity_mask.lo[1] == 0 && a_connectivity_mask.lo[2] == 0 &&
           a_connectivity_mask.lo[3] == 0);
    EXPECT(a_connectivity_mask.hi[0] == 0 && a_connectivity_mask.hi[1] == 0 && a_connectivity_mask.hi[2] == 0 &&
           a_connectivity_mask.hi[3] == 0);
    const cvp_match_template_args a_match_template = CVP_MATCH_TEMPLATE_DEFAULTS;
    EXPECT(a_match_template.size == sizeof a_match_template);
    EXPECT(a_match_template.method == 0);
    const cvp_nl_means_args a_nl_means = CVP_NL_MEANS_DEFAULTS;
    EXPECT(a_nl_means.size == sizeof a_nl_means);
    EXPECT(a_nl_means.h == 3);
    EXPECT(a_nl_means.search == 21);
    EXPECT(a_nl_means.block == 7);
    const cvp_cascade_detect_args a_cascade_detect = CVP_CASCADE_DETECT_DEFAULTS;
    EXPECT(a_cascade_detect.size == sizeof a_cascade_detect);
    EXPECT(a_cascade_detect.scale_factor == 1.1);
    EXPECT(a_cascade_detect.min_neighbours == 3);
    EXPECT(a_cascade_detect.min_width == 0);
    EXPECT(a_cascade_detect.min_height == 0);
    EXPECT(a_cascade_detect.largest_only == 0);
    EXPECT(a_cascade_detect.max_grouped == 65536);
    return failures != 0;
}

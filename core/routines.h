/* Every routine, with the table of its GPU kernel variants. The backends' tables are made from this list. */
#ifndef CORE_ROUTINES_H
#define CORE_ROUTINES_H

#define CVP_ROUTINES(X)                                                                                                \
    X(match, match)                                                                                                    \
    X(knn, match)                                                                                                      \
    X(radius, match)                                                                                                   \
    X(distances, match)                                                                                                \
    X(upload, transfer)                                                                                                \
    X(download, transfer)                                                                                              \
    X(set_to, matrix)                                                                                                  \
    X(copy_to, matrix)                                                                                                 \
    X(convert_to, matrix)                                                                                              \
    X(convert_fp16, matrix)                                                                                            \
    X(sum, reduce)                                                                                                     \
    X(abs_sum, reduce)                                                                                                 \
    X(sqr_sum, reduce)                                                                                                 \
    X(min_max, reduce)                                                                                                 \
    X(min_max_loc, reduce)                                                                                             \
    X(count_non_zero, reduce)                                                                                          \
    X(integral, integral)                                                                                              \
    X(surf_hessian, surf_detector)                                                                                     \
    X(surf_maxima, surf_detector)                                                                                      \
    X(surf_refine, surf_detector)                                                                                      \
    X(surf_orient, surf_descriptor)                                                                                    \
    X(surf_describe, surf_descriptor)                                                                                  \
    X(surf, surf)                                                                                                      \
    X(surf_match, surf)                                                                                                \
    X(min, arithmetic)                                                                                                 \
    X(pow, arithmetic)                                                                                                 \
    X(lshift, arithmetic)                                                                                              \
    X(blend_linear, arithmetic)                                                                                        \
    X(hist_even, histogram)                                                                                            \
    X(transpose, transpose)                                                                                            \
    X(flip, flip)                                                                                                      \
    X(pyramid_build, pyramid_build)                                                                                    \
    X(pyramid_layer, pyramid_layer)                                                                                    \
    X(box_filter, filter)                                                                                              \
    X(filter2d, filter)                                                                                                \
    X(sep_filter2d, filter)                                                                                            \
    X(remap, remap)                                                                                                    \
    X(resize, resize)                                                                                                  \
    X(warp, warp)                                                                                                      \
    X(convert_color, color)                                                                                            \
    X(connectivity_mask, connectivity)                                                                                 \
    X(match_template, template)                                                                                        \
    X(nl_means, denoise)                                                                                               \
    X(cascade_detect, cascade)                                                                                         \
    X(match_pairs, pairs)

#endif

/* Every routine, with the family whose kernel variants it uses. The backends' tables are made from this list. */
#ifndef CORE_ROUTINES_H
#define CORE_ROUTINES_H

#define CVP_ROUTINES(X)                                                                                                \
    X(match, match)                                                                                                    \
    X(knn, match)                                                                                                      \
    X(radius, match)                                                                                                   \
    X(distances, match)                                                                                                \
    X(upload, transfer)                                                                                                \
    X(download, transfer)                                                                                              \
    X(set_to, elementwise)                                                                                             \
    X(copy_to, elementwise)                                                                                            \
    X(convert_to, elementwise)                                                                                         \
    X(convert_fp16, elementwise)                                                                                       \
    X(sum, reduce)                                                                                                     \
    X(abs_sum, reduce)                                                                                                 \
    X(sqr_sum, reduce)                                                                                                 \
    X(min_max, reduce)                                                                                                 \
    X(min_max_loc, reduce)                                                                                             \
    X(count_non_zero, reduce)                                                                                          \
    X(integral, integral)                                                                                              \
    X(surf_hessian, detect)                                                                                            \
    X(surf_maxima, detect)                                                                                             \
    X(surf_refine, detect)                                                                                             \
    X(surf_orient, describe)                                                                                           \
    X(surf_describe, describe)                                                                                         \
    X(surf, surf)                                                                                                      \
    X(surf_match, surf)                                                                                                \
    X(min, elementwise)                                                                                                \
    X(pow, elementwise)                                                                                                \
    X(lshift, elementwise)                                                                                             \
    X(blend_linear, elementwise)                                                                                       \
    X(hist_even, histogram)                                                                                            \
    X(transpose, transpose)                                                                                            \
    X(flip, flip)                                                                                                      \
    X(pyramid_build, pyramid_build)                                                                                    \
    X(pyramid_layer, pyramid_layer)                                                                                    \
    X(box_filter, filter)                                                                                              \
    X(filter2d, filter)                                                                                                \
    X(sep_filter2d, filter)                                                                                            \
    X(remap, remap)                                                                                                    \
    X(connectivity_mask, connectivity)                                                                                 \
    X(match_template, template)                                                                                        \
    X(nl_means, denoise)                                                                                               \
    X(cascade_detect, cascade)

#endif

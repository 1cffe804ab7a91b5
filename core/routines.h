/* Every routine, with the family whose kernel variants it uses. The backends' tables are made from this list. */
#ifndef CORE_ROUTINES_H
#define CORE_ROUTINES_H

#include "pending/arithmetic.h"
#include "pending/cascade.h"
#include "pending/connectivity.h"
#include "pending/denoise.h"
#include "pending/filter.h"
#include "pending/geometry.h"
#include "pending/histogram.h"
#include "pending/pyramid.h"
#include "pending/remap.h"
#include "pending/template.h"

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
    CVP_ARITHMETIC_ROUTINES(X)                                                                                         \
    CVP_HISTOGRAM_ROUTINES(X)                                                                                          \
    CVP_GEOMETRY_ROUTINES(X)                                                                                           \
    CVP_PYRAMID_ROUTINES(X)                                                                                            \
    CVP_FILTER_ROUTINES(X)                                                                                             \
    CVP_REMAP_ROUTINES(X)                                                                                              \
    CVP_CONNECTIVITY_ROUTINES(X)                                                                                       \
    CVP_TEMPLATE_ROUTINES(X)                                                                                           \
    CVP_DENOISE_ROUTINES(X)                                                                                            \
    CVP_CASCADE_ROUTINES(X)

#endif

// Template matching by NPP.
#include <cmath>

#include <nppi_statistics_functions.h>

#include "cvparity/template.h"
#include "methods.hpp"
#include "npp.hpp"
#include "staging.hpp"

namespace {

// NPP sums every product in one launch. This many take an H100 about a tenth of a second.
constexpr int64_t MOST_MULTIPLICATIONS = int64_t{1} << 38;

template <auto function, typename... Buffer>
cvp_status compare(const npp_operands &o, const char *name, Buffer... buffer) {
    const cvp_mat &templ = args_of<cvp_match_template_args>(o).templ;
    return npp_status(function(o.src, o.src_step, o.size, untyped{templ.data}, int32_t(templ.pitch), size_of(templ),
                               o.dst, o.dst_step, buffer..., o.context),
                      name);
}

template <auto function>
cvp_status compare_centred(const npp_operands &o, const char *name) {
    return compare<function>(o, name, o.buffer);
}

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): `form` names a template
#define SCORE_ROW(f, type, form, buffer_size) {#f, TYPE_##type, CVP_F32, 1, false, form<f##_Ctx>, buffer_size}
#define SCORES(f) {SCORE_ROW(f##_8u32f_C1R, 8u, compare, nullptr), SCORE_ROW(f##_32f_C1R, 32f, compare, nullptr)}
#define COEFFICIENT(type, types) SCORE_ROW(nppiCrossCorrValid_NormLevel_##types##_C1R, type, compare_centred, \
                                           nppiValidNormLevelGetBufferHostSize_##types##_C1R_Ctx)
const npp_table NORMED_DISTANCES = SCORES(nppiSqrDistanceValid_Norm);
const npp_table CORRELATIONS = SCORES(nppiCrossCorrValid);
const npp_table NORMED_CORRELATIONS = SCORES(nppiCrossCorrValid_Norm);
const npp_table NORMED_COEFFICIENTS = {COEFFICIENT(8u, 8u32f), COEFFICIENT(32f, 32f)};
// clang-format on

} // namespace

cvp_status npp_match_template(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_match_template_args *>(args);
    TRY(npp_check_images({a.src, a.templ, a.dst}));
    if (a.src.channels > 1)
        return fail(CVP_UNSUPPORTED, "NPP", "scores each channel apart");
    if (a.dst.rows * a.dst.cols * a.templ.rows * a.templ.cols > MOST_MULTIPLICATIONS)
        return fail(CVP_UNSUPPORTED, "NPP", "as a precaution, it is given at most 2^38 products");
    const npp_images images = {a.src, a.dst, {}};
    switch (a.method) {
    case CVP_TEMPLATE_SQDIFF_NORMED:
        TRY(npp_call(j, NORMED_DISTANCES, images, args));
        return j.preparing ? OK : settle_scores(j.stream, a.dst, 1, 1);
    case CVP_TEMPLATE_CCORR:
        return npp_call(j, CORRELATIONS, images, args);
    case CVP_TEMPLATE_CCORR_NORMED:
        TRY(npp_call(j, NORMED_CORRELATIONS, images, args));
        return j.preparing ? OK : settle_scores(j.stream, a.dst, 0, INFINITY);
    case CVP_TEMPLATE_CCOEFF_NORMED:
        if (a.templ.rows * a.templ.cols == 1)
            return fail(CVP_UNSUPPORTED, "NPP", "its coefficient is 0 / 0 for a template of one pixel");
        return npp_call(j, NORMED_COEFFICIENTS, images, args);
    default:
        return fail(CVP_UNSUPPORTED, "NPP", "has sqdiff and ccoeff only in their normalised forms");
    }
}

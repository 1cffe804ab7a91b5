#include "core/contracts/template.h"

#include <inttypes.h>

static cvp_status check_template(const cvp_mat *templ, const cvp_mat *src, cvp_memory memory) {
    CVP_TRY(cvp_check_view("templ", templ, memory));
    CVP_TRY(
        cvp_check_like("templ", templ, cvp_mat_view(NULL, templ->rows, templ->cols, src->channels, src->type, memory)));
    if (cvp_is_empty(templ) || cvp_max(templ->rows, templ->cols) > CVP_TEMPLATE_MAX_SIDE)
        return cvp_fail(CVP_BAD_ARGUMENT, "templ: is %" PRId64 " x %" PRId64 ", and each side must be 1 to %d",
                        templ->rows, templ->cols, CVP_TEMPLATE_MAX_SIDE);
    if (!cvp_is_empty(src) && (templ->rows > src->rows || templ->cols > src->cols))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "templ: is %" PRId64 " x %" PRId64 ", and must fit in src, which is %" PRId64 " x %" PRId64,
                        templ->rows, templ->cols, src->rows, src->cols);
    return cvp_ok();
}

static cvp_status check_scores(const cvp_match_template_args *call, cvp_memory memory) {
    const cvp_mat *src = &call->src, *dst = &call->dst;
    CVP_TRY(cvp_check_view("dst", dst, memory));
    int64_t rows = src->rows - call->templ.rows + 1, cols = src->cols - call->templ.cols + 1;
    if (cvp_is_empty(src)) {
        rows = cvp_is_empty(dst) ? dst->rows : 0;
        cols = cvp_is_empty(dst) ? dst->cols : 0;
    }
    return cvp_check_like("dst", dst, cvp_mat_view(NULL, rows, cols, 1, CVP_F32, memory));
}

cvp_status cvp_validate_match_template(const cvp_match_template_args *args, cvp_memory memory,
                                       cvp_match_template_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    if (call->method < CVP_TEMPLATE_SQDIFF || call->method > CVP_TEMPLATE_CCOEFF_NORMED)
        return cvp_fail(CVP_BAD_ARGUMENT, "method: is %d, and must be a cvp_template_method", (int)call->method);
    CVP_TRY(cvp_check_source(&cvp_match_template_contract, &call->src, memory));
    CVP_TRY(check_template(&call->templ, &call->src, memory));
    CVP_TRY(check_scores(call, memory));
    CVP_TRY(cvp_check_apart("dst", &call->dst, "src", &call->src));
    return cvp_check_apart("dst", &call->dst, "templ", &call->templ);
}

#define SEARCHED CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_F32), CVP_ANY_CHANNELS)

const char *const cvp_template_method_names[] = {"sqdiff", "sqdiff_normed", "ccorr", "ccorr_normed",
                                                 "ccoeff", "ccoeff_normed", NULL};

static void add_features(cvp_features *found, const cvp_match_template_args *args) {
    cvp_add_window(found, &args->src, args->templ.rows, args->templ.cols);
    /* The defaults have no method. */
    cvp_add_word(found, "method", args->method ? cvp_template_method_names[args->method - CVP_TEMPLATE_SQDIFF] : "");
}

/* clang-format off */
CVP_CONTRACT(match_template, CVP_MATCH_TEMPLATE_DEFAULTS, cvp_match_template_args, add_features(found, args),
    {CVP_DATA(match_template, src), SEARCHED},
    {CVP_DATA(match_template, templ), SEARCHED},
    {CVP_OUTPUT(match_template, dst), CVP_PLANE(CVP_F32)},
    {CVP_SETTING(match_template, method)});
/* clang-format on */

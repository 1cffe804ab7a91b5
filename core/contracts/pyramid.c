#include "core/contracts/pyramid.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct layer_name {
    char text[24];
} layer_name;

static layer_name name_of(int32_t index) {
    layer_name name;
    (void)snprintf(name.text, sizeof name.text, "layers[%" PRId32 "]", index);
    return name;
}

static cvp_status check_pyramid(const cvp_mat *src, const cvp_mat *layers, int32_t *count, cvp_memory memory) {
    CVP_TRY(cvp_check_source(&cvp_pyramid_build_contract, src, memory));
    if (*count < 0 || *count > CVP_PYRAMID_MAX_LAYERS)
        return cvp_fail(CVP_BAD_ARGUMENT, "count: is %" PRId32 ", and must be 0 to %d", *count, CVP_PYRAMID_MAX_LAYERS);
    cvp_mat wanted = *src;
    for (int32_t i = 0; i < *count; i++) {
        wanted.rows /= 2, wanted.cols /= 2;
        if (cvp_is_empty(&wanted))
            *count = i;
        else
            CVP_TRY(cvp_check_like(name_of(i).text, &layers[i], wanted));
    }
    return cvp_ok();
}

static cvp_status check_apart_from_pyramid(const char *name, const cvp_mat *view, const cvp_mat *src,
                                           const cvp_mat *layers, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (cvp_overlap(view, &layers[i]))
            return cvp_check_apart(name, view, name_of(i).text, &layers[i]);
    return cvp_check_apart(name, view, "src", src);
}

cvp_status cvp_validate_pyramid_build(const cvp_pyramid_build_args *args, cvp_memory memory,
                                      cvp_pyramid_build_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_pyramid(&call->src, call->layers, &call->count, memory));
    for (int32_t i = 0; i < call->count; i++)
        CVP_TRY(check_apart_from_pyramid(name_of(i).text, &call->layers[i], &call->src, call->layers, i));
    return cvp_ok();
}

cvp_status cvp_validate_pyramid_layer(const cvp_pyramid_layer_args *args, cvp_memory memory,
                                      cvp_pyramid_layer_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src, *dst = &call->dst;
    CVP_TRY(check_pyramid(src, call->layers, &call->count, memory));
    cvp_mat wanted = *src;
    wanted.rows = dst->rows, wanted.cols = dst->cols;
    CVP_TRY(cvp_check_like("dst", dst, wanted));
    if (dst->rows > src->rows || dst->cols > src->cols)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "dst: is %" PRId64 " x %" PRId64 ", and must be no larger than src, %" PRId64 " x %" PRId64,
                        dst->rows, dst->cols, src->rows, src->cols);
    /* A position is the product of two sides. */
    if (src->rows > INT32_MAX || src->cols > INT32_MAX)
        return cvp_fail(CVP_UNSUPPORTED, "src: each side must be below 2^31");
    return check_apart_from_pyramid("dst", dst, src, call->layers, call->count);
}

const cvp_mat *cvp_pyramid_source(const cvp_pyramid_layer_args *call) {
    for (int32_t i = call->count - 1; i >= 0; i--)
        if (call->layers[i].rows >= call->dst.rows && call->layers[i].cols >= call->dst.cols)
            return &call->layers[i];
    return &call->src;
}

#define FORMATS .types = CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_F32), .channels = CVP_ANY_CHANNELS
#define LAYERS FORMATS, .flags = CVP_TYPED | CVP_REPEATS | CVP_OPTIONAL

/* clang-format off */
CVP_CONTRACT(pyramid_build, CVP_PYRAMID_BUILD_DEFAULTS, cvp_pyramid_build_args, cvp_add_image(found, &args->src),
    {CVP_DATA(pyramid_build, src), FORMATS, .flags = CVP_TYPED},
    {CVP_NAMED("layers", SETTING, pyramid_build, count)},
    {CVP_NAMED("layer", OUTPUT, pyramid_build, layers), LAYERS});

CVP_CONTRACT(pyramid_layer, CVP_PYRAMID_LAYER_DEFAULTS, cvp_pyramid_layer_args, cvp_add_image(found, &args->src),
    {CVP_DATA(pyramid_layer, src), FORMATS, .flags = CVP_TYPED},
    {CVP_NAMED("layers", SETTING, pyramid_layer, count)},
    {CVP_NAMED("layer", DATA, pyramid_layer, layers), LAYERS},
    {CVP_OUTPUT(pyramid_layer, dst), FORMATS, .flags = CVP_TYPED});
/* clang-format on */

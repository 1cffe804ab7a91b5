/* Response layers: the determinant and trace of a box-filter Hessian. */
#include <math.h>
#include <string.h>

#include "core/base/hot.h"
#include "ref_cpu/surf/boxes.h"
#include "ref_cpu/surf/layers.h"

typedef struct hessian_filters {
    cvp_box xx[3], yy[3], xy[4];
} hessian_filters;

static hessian_filters filters_of_side(int64_t side) {
    int64_t at[10]; /* the lines of the 9 x 9 design */
    for (int64_t k = 0; k < 10; k++)
        at[k] = lrint((double)(k * side) / 9);
    return (hessian_filters){
        .xx = {cvp_make_box(at[0], at[3], at[2], at[7], 1), cvp_make_box(at[3], at[6], at[2], at[7], -2),
               cvp_make_box(at[6], at[9], at[2], at[7], 1)},
        .yy = {cvp_make_box(at[2], at[7], at[0], at[3], 1), cvp_make_box(at[2], at[7], at[3], at[6], -2),
               cvp_make_box(at[2], at[7], at[6], at[9], 1)},
        .xy = {cvp_make_box(at[1], at[4], at[1], at[4], 1), cvp_make_box(at[5], at[8], at[1], at[4], -1),
               cvp_make_box(at[1], at[4], at[5], at[8], -1), cvp_make_box(at[5], at[8], at[5], at[8], 1)},
    };
}

static inline float filter(const cvp_mat *integral, const cvp_box *boxes, int32_t count, int64_t x, int64_t y) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += cvp_box_term(integral, &boxes[i], x, y);
    return (float)sum;
}

CVP_HOT static void fill_row(const cvp_surf_hessian_args *call, cvp_layer layer, hessian_filters filters, int64_t row) {
    const cvp_mat integral = call->integral;
    float *responses = cvp_row(&call->responses, layer.stack_row + row);
    float *traces = cvp_row(&call->traces, layer.stack_row + row);
    memset(responses, 0, (size_t)cvp_row_bytes(&call->responses));
    memset(traces, 0, (size_t)cvp_row_bytes(&call->traces));

    const int64_t y = cvp_filter_corner(&layer, row);
    if (y < 0 || y + layer.side >= integral.rows)
        return;
    for (int64_t col = layer.half_width, x = 0; x + layer.side < integral.cols; col++, x += layer.step) {
        const float xx = filter(&integral, filters.xx, 3, x, y), yy = filter(&integral, filters.yy, 3, x, y);
        const float xy = filter(&integral, filters.xy, 4, x, y);
        responses[col] = xx * yy - (0.81F * xy) * xy;
        traces[col] = xx + yy;
    }
}

cvp_status cvp_ref_surf_hessian(const cvp_surf_hessian_args *args) {
    cvp_surf_hessian_args call;
    CVP_TRY(cvp_validate_surf_hessian(args, CVP_HOST, &call));
    if (cvp_is_empty(&call.responses))
        return cvp_ok();
#pragma omp parallel
    for (int32_t octave = 0; octave < call.settings.octaves; octave++) {
        for (int32_t index = 0; index < call.settings.layers + 2; index++) {
            const cvp_layer layer =
                cvp_layer_of(call.integral.rows - 1, call.integral.cols - 1, call.settings.layers, octave, index);
            const hessian_filters filters = filters_of_side(layer.side);
#pragma omp for schedule(dynamic, 8) nowait
            for (int64_t row = 0; row < layer.rows; row++)
                fill_row(&call, layer, filters, row);
        }
    }
    return cvp_ok();
}

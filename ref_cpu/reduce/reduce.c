/* The reference reductions. The matrix is always cut into the same parts, so threads do not change the result. */
#include "ref_cpu/reduce/partial.h"

enum { PARTS = 128 };

static void write_location(const cvp_mat *locations, int64_t row, cvp_extreme extreme) {
    int64_t *location = cvp_row(locations, row);
    location[0] = extreme.found ? extreme.x : -1;
    location[1] = extreme.found ? extreme.y : -1;
}

static void write_result(const cvp_reduce_call *call, const cvp_partial *total) {
    double *values = call->result.data;
    if (call->kind == CVP_REDUCE_COUNT_NON_ZERO) {
        *(int64_t *)call->result.data = (int64_t)total->whole[0];
    } else if (call->kind <= CVP_REDUCE_SQR_SUM) {
        for (int32_t channel = 0; channel < call->src.channels; channel++)
            values[channel] = (double)total->whole[channel] + total->real[channel]; /* one of them is 0 */
    } else {
        values[0] = total->least.value;
        values[1] = total->greatest.value;
    }
    if (call->kind == CVP_REDUCE_MIN_MAX_LOC) {
        write_location(&call->locations, 0, total->least);
        write_location(&call->locations, 1, total->greatest);
    }
}

static cvp_status reduce(cvp_reduction kind, const void *args) {
    cvp_reduce_call call;
    CVP_TRY(cvp_validate_reduction(kind, args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.src), per_part = cvp_ceil_div(pieces, PARTS);
    cvp_partial parts[PARTS];
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t part = 0; part < PARTS; part++) {
        cvp_partial partial = {0};
        for (int64_t i = part * per_part; i < cvp_min((part + 1) * per_part, pieces); i++)
            cvp_partial_add_piece(&partial, &call, cvp_piece_at(&call.src, i));
        parts[part] = partial;
    }
    for (int32_t part = 1; part < PARTS; part++)
        cvp_partial_merge(&parts[0], &parts[part]);
    write_result(&call, &parts[0]);
    return cvp_ok();
}

cvp_status cvp_ref_sum(const cvp_sum_args *args) {
    return reduce(CVP_REDUCE_SUM, args);
}

cvp_status cvp_ref_abs_sum(const cvp_abs_sum_args *args) {
    return reduce(CVP_REDUCE_ABS_SUM, args);
}

cvp_status cvp_ref_sqr_sum(const cvp_sqr_sum_args *args) {
    return reduce(CVP_REDUCE_SQR_SUM, args);
}

cvp_status cvp_ref_min_max(const cvp_min_max_args *args) {
    return reduce(CVP_REDUCE_MIN_MAX, args);
}

cvp_status cvp_ref_min_max_loc(const cvp_min_max_loc_args *args) {
    return reduce(CVP_REDUCE_MIN_MAX_LOC, args);
}

cvp_status cvp_ref_count_non_zero(const cvp_count_non_zero_args *args) {
    return reduce(CVP_REDUCE_COUNT_NON_ZERO, args);
}

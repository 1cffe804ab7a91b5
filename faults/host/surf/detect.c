/* Faults of surf_hessian, surf_maxima and surf_refine. */
#include <math.h>

#include "cvparity/surf_stages.h"
#include "faults/host/sets.h"

static const subject hessian = SUBJECT(surf_hessian, integral, responses);
static const subject maxima = MASKED_SUBJECT(surf_maxima, responses, candidates);
static const subject refine = MASKED_SUBJECT(surf_refine, responses, keypoints);

static double with_11_bits(double value) {
    return shortened(value, 11, rint);
}

static void includes_threshold(planted *p) {
    cvp_surf_settings *settings = &((cvp_surf_maxima_args *)p->args)->settings;
    settings->threshold = fmaxf(nextafterf(settings->threshold, -INFINITY), 0);
}

static void caps_candidate_count(planted *p) {
    int32_t *count = ((cvp_surf_maxima_args *)p->args)->count.data;
    *count = (int32_t)cvp_min(*count, p->output->rows);
}

static void swaps_neighbours(planted *p) {
    const int64_t used = cvp_min(*(const int32_t *)((cvp_surf_maxima_args *)p->args)->count.data, p->output->rows);
    for (int64_t i = 1; i < used; i++) {
        const cvp_surf_candidate *a = cvp_row(p->output, i - 1), *b = cvp_row(p->output, i);
        if (a->row == b->row && a->col / 32 != b->col / 32) {
            swap_rows(p->output, i - 1, i);
            return;
        }
    }
}

static int64_t refined_count(const planted *p) {
    return cvp_min(*(const int32_t *)((const cvp_surf_refine_args *)p->args)->count.data, p->output->rows);
}

static void swaps_equal_responses(planted *p) {
    for (int64_t i = 1; i < refined_count(p); i += 2) {
        const cvp_keypoint *a = cvp_row(p->output, i - 1), *b = cvp_row(p->output, i);
        if (a->response == b->response)
            swap_rows(p->output, i - 1, i);
    }
}

static void keeps_fixed_point(planted *p) {
    for (int64_t i = 0; i < refined_count(p); i++) {
        cvp_keypoint *point = cvp_row(p->output, i);
        point->x = rintf(point->x * 4096) / 4096;
    }
}

static void ignores_mask(planted *p) {
    *p->mask = (cvp_mat){0};
}

static void cuts_before_sorting(planted *p) {
    cvp_surf_refine_args *args = p->args;
    const int32_t count = *(const int32_t *)args->count.data;
    if (count <= args->keypoints.rows)
        return;
    args->candidates = rows_of(&args->candidates, 0, 2 * args->keypoints.rows);
    run_reference(p);
    *(int32_t *)args->count.data = count;
}

/* clang-format off */
const fault surf_detector_faults[] = {
    {"surf_hessian-margin", &hessian, STALE_STATE, "does not clear the last column", .unwritten = last_column},
    {"surf_hessian-f32-integral", &hessian, PRECISION, "reads the integral as f32", .input_map = through_f32},
    {"surf_hessian-short-floats", &hessian, PRECISION, "stores responses with 11 bits",
     .output_map = with_11_bits},
    {"surf_hessian-dense", &hessian, ROI_PITCH, "ignores the integral's pitch", .before = takes_input_as_dense},

    {"surf_maxima-inclusive", &maxima, CPU_DIVERGENCE, "takes a response at exactly the threshold",
     .before = includes_threshold},
    {"surf_maxima-capped-count", &maxima, SIZE_LIMIT, "counts no further than the capacity",
     .after = caps_candidate_count},
    {"surf_maxima-arrival-order", &maxima, ORDER_DEPENDENCE, "lists two candidates of one row as their warps arrive",
     .after = swaps_neighbours},
    {"surf_maxima-signed-mask", &maxima, MASK_EMPTY, "reads mask bytes as signed", .mask_map = as_signed_byte},

    {"surf_refine-ties", &refine, ORDER_DEPENDENCE, "sorts by response alone", .after = swaps_equal_responses},
    {"surf_refine-fixed-point", &refine, PRECISION, "keeps x to 1 / 4,096 of a pixel", .after = keeps_fixed_point},
    {"surf_refine-mask", &refine, MASK_EMPTY, "keeps a keypoint that moved onto a masked pixel",
     .before = ignores_mask},
    {"surf_refine-arrival-order", &refine, ORDER_DEPENDENCE, "fills a short capacity from the first candidates",
     .after = cuts_before_sorting},
    {0},
};
/* clang-format on */

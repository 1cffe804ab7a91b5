/* The steps that all searches share, and the detector's stage routines. */
#include "gpu/surf/detect.h"

#include "core/contracts/surf.h"

/* Strict maxima are never neighbours, so 2 x 2 x 2 grid points hold one at most. */
static int64_t most_maxima(const cvp_detect_job *job) {
    int64_t cells = 0;
    for (int32_t octave = 0; octave < job->settings.octaves; octave++)
        cells += cvp_ceil_div(job->rows >> octave, 2) * cvp_ceil_div(job->cols >> octave, 2);
    return cells * cvp_ceil_div(job->settings.layers, 2);
}

void cvp_lay_out_search(cvp_search *search, cvp_arena *scratch) {
    cvp_detect_job *job = &search->job;
    const bool has_candidates = cvp_is_given(&job->candidates);
    job->sort.most = has_candidates ? job->candidates.rows : most_maxima(job);
    job->sort.appended = cvp_take(scratch, 1, sizeof(uint32_t));
    job->sort.keys = cvp_take(scratch, job->sort.most, sizeof(cvp_sort_key));
    job->sort.spare = cvp_take(scratch, job->sort.most, sizeof(cvp_sort_key));
    if (job->mask.data && !has_candidates) {
        search->mask_counts = cvp_scratch_integral(&job->mask, true, scratch);
        job->mask_counts = search->mask_counts.dst;
    }
}

void cvp_enqueue_search(const cvp_gpu_context *context, cvp_chain chain, const cvp_search *search) {
    const cvp_detect_job *job = &search->job;
    if (job->mask_counts.data)
        cvp_launch_integral(context->stream, &search->mask_counts);
    cvp_launch_clear_keys(chain, &job->sort);
    search->launch(chain, job);
    cvp_launch_sort(chain, &job->sort, context->limits.multiprocessors);
}

typedef struct stage_request {
    cvp_features features;
    cvp_search search; /* the Hessian's has a job alone */
} stage_request;

static cvp_status shape_stage(cvp_gpu_context *context, const stage_request *asked, cvp_detect_job *job) {
    const cvp_detect_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, asked->features, (const void **)&shape));
    job->tile_rows = shape->tile_rows;
    job->threads = shape->threads;
    return cvp_ok();
}

static cvp_status enqueue_hessian(cvp_gpu_context *context, const void *unshaped) {
    cvp_detect_job job = ((const stage_request *)unshaped)->search.job;
    CVP_TRY(shape_stage(context, unshaped, &job));
    if (!context->reserving)
        cvp_launch_hessian(context->stream, &job);
    return cvp_ok();
}

static cvp_status enqueue_stage(cvp_gpu_context *context, const void *unshaped) {
    cvp_search search = ((const stage_request *)unshaped)->search;
    CVP_TRY(shape_stage(context, unshaped, &search.job));
    cvp_arena measured = {NULL, 0};
    cvp_lay_out_search(&search, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    cvp_lay_out_search(&search, &(cvp_arena){scratch, 0});
    const cvp_chain chain = cvp_gpu_chain(context);
    if (!context->reserving)
        cvp_enqueue_search(context, chain, &search);
    return cvp_ok();
}

cvp_status cvp_gpu_surf_hessian(cvp_gpu_context *context, const cvp_surf_hessian_args *args) {
    cvp_surf_hessian_args call;
    CVP_TRY(cvp_validate_surf_hessian(args, CVP_DEVICE, &call));
    const cvp_detect_job job = {.settings = call.settings,
                                .rows = (int32_t)call.integral.rows - 1,
                                .cols = (int32_t)call.integral.cols - 1,
                                .integral = call.integral,
                                .responses = call.responses,
                                .traces = call.traces};
    const stage_request asked = {cvp_features_of(&cvp_surf_hessian_contract, &call), {.job = job}};
    return cvp_gpu_enter(context, enqueue_hessian, &asked);
}

cvp_status cvp_gpu_surf_maxima(cvp_gpu_context *context, const cvp_surf_maxima_args *args) {
    cvp_surf_maxima_args call;
    CVP_TRY(cvp_validate_surf_maxima(args, CVP_DEVICE, &call));
    const cvp_search search = {.launch = cvp_launch_maxima,
                               .job = {.settings = call.settings,
                                       .rows = (int32_t)call.image_rows,
                                       .cols = (int32_t)call.responses.cols,
                                       .mask = call.mask,
                                       .responses = call.responses,
                                       .sort = {.list = call.candidates, .count = call.count}}};
    return cvp_gpu_enter(context, enqueue_stage,
                         &(stage_request){cvp_features_of(&cvp_surf_maxima_contract, &call), search});
}

cvp_status cvp_gpu_surf_refine(cvp_gpu_context *context, const cvp_surf_refine_args *args) {
    cvp_surf_refine_args call;
    CVP_TRY(cvp_validate_surf_refine(args, CVP_DEVICE, &call));
    const cvp_search search = {.launch = cvp_launch_refine,
                               .job = {.settings = call.settings,
                                       .rows = (int32_t)call.image_rows,
                                       .cols = (int32_t)call.responses.cols,
                                       .mask = call.mask,
                                       .responses = call.responses,
                                       .traces = call.traces,
                                       .candidates = call.candidates,
                                       .candidate_count = call.candidate_count,
                                       .sort = {.list = call.keypoints, .count = call.count}}};
    return cvp_gpu_enter(context, enqueue_stage,
                         &(stage_request){cvp_features_of(&cvp_surf_refine_contract, &call), search});
}

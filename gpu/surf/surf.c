/* SURF from image to descriptors, and from two images to matches. */
#include "core/contracts/surf.h"
#include "cvparity/match.h"
#include "gpu/surf/describe.h"
#include "gpu/surf/detect.h"

typedef struct plan {
    bool detects, integrates;
    cvp_integral_job integral;
    cvp_search search;
    cvp_describe_job description;
    void *description_scratch;
} plan;

static void lay_out(const cvp_gpu_limits *limits, plan *work, cvp_arena *scratch) {
    if (work->integrates) {
        work->integral = cvp_scratch_integral(&work->description.image, false, scratch);
        work->search.job.integral = work->description.integral = work->integral.dst;
    }
    if (work->detects)
        cvp_lay_out_search(&work->search, scratch);
    work->description_scratch = cvp_take(scratch, cvp_describe_scratch_bytes(limits, &work->description), 1);
}

static cvp_status enqueue_shaped(cvp_gpu_context *context, const cvp_surf_shape *shape, const cvp_surf_args *call) {
    const bool detects = !cvp_is_given(&call->given);
    plan work = {
        .detects = detects,
        .integrates = detects || !call->settings.upright,
        .search = {.launch = cvp_launch_detector,
                   .job = {.settings = call->settings,
                           .rows = (int32_t)call->image.rows,
                           .cols = (int32_t)call->image.cols,
                           .tile_rows = shape->detect->tile_rows,
                           .threads = shape->detect->threads,
                           .mask = call->mask,
                           .sort = {.list = call->found.keypoints, .count = call->found.count}}},
        .description = {.settings = call->settings,
                        .shape = shape->describe,
                        .image = call->image,
                        .given = call->given,
                        .found = call->found},
    };

    cvp_arena measured = {NULL, 0};
    lay_out(&context->limits, &work, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    const cvp_chain chain = cvp_gpu_chain(context);
    if (context->reserving)
        return cvp_ok();
    lay_out(&context->limits, &work, &(cvp_arena){scratch, 0});

    if (work.integrates)
        cvp_launch_integral(context->stream, &work.integral);
    if (work.detects)
        cvp_enqueue_search(context, chain, &work.search);
    cvp_enqueue_description(context, chain, &work.description, work.description_scratch);
    return cvp_ok();
}

static cvp_status enqueue_surf(cvp_gpu_context *context, const void *validated) {
    const cvp_surf_args *call = validated;
    const cvp_surf_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_surf_contract, call), (const void **)&shape));
    return enqueue_shaped(context, shape, call);
}

static cvp_status find_features(cvp_gpu_context *context, const cvp_surf_shape *shape, cvp_surf_settings settings,
                                const cvp_mat *image, const cvp_surf_features *found) {
    const cvp_surf_args part = {.size = sizeof part, .settings = settings, .image = *image, .found = *found};
    return enqueue_shaped(context, shape, &part);
}

/* The context's variant is one of SURF's, so it is hidden from the matcher. */
static cvp_status find_two_nearest(cvp_gpu_context *context, const cvp_surf_match_args *call) {
    cvp_knn_args part = CVP_KNN_DEFAULTS;
    part.query = call->query.descriptors;
    part.train = call->train.descriptors;
    part.index = call->index;
    part.distance = call->distance;
    const char initial = context->variant[0];
    context->variant[0] = '\0';
    const cvp_status status = cvp_gpu_knn(context, &part);
    context->variant[0] = initial;
    return status;
}

/* The parts run one after the other, so each has the whole scratch memory. */
static cvp_status enqueue_match(cvp_gpu_context *context, const void *validated) {
    const cvp_surf_match_args *call = validated;
    const cvp_surf_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_surf_match_contract, call), (const void **)&shape));
    CVP_TRY(find_features(context, shape, call->settings, &call->query_image, &call->query));
    CVP_TRY(find_features(context, shape, call->settings, &call->train_image, &call->train));
    /* The matcher begins by clearing the pending error. */
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), "launching a kernel"));
    CVP_TRY(find_two_nearest(context, call));
    if (!context->reserving)
        cvp_launch_ratio_test(context->stream, call);
    return cvp_ok();
}

cvp_status cvp_gpu_surf(cvp_gpu_context *context, const cvp_surf_args *args) {
    cvp_surf_args call;
    CVP_TRY(cvp_validate_surf(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_surf, &call);
}

cvp_status cvp_gpu_surf_match(cvp_gpu_context *context, const cvp_surf_match_args *args) {
    cvp_surf_match_args call;
    CVP_TRY(cvp_validate_surf_match(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_match, &call);
}

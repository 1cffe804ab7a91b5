/* Orientation and description: lay out the scratch memory, and enqueue the kernels. */
#include "gpu/surf/describe.h"

#include "core/contracts/surf.h"
#include "gpu/surf/describe_weights.h"

typedef struct plan {
    float *angles; /* of given keypoints */
    int32_t *block_counts;
    cvp_patch_job patch;
    int64_t bytes;
    bool is_stage;
} plan;

/* The next piece of scratch. Without a base it only measures. */
static void *piece_of(uint8_t *base, plan *work, int64_t count, int64_t size) {
    const int64_t offset = work->bytes;
    work->bytes += cvp_round_up(count * size, 256);
    return base ? base + offset : NULL;
}

static bool describes(const cvp_describe_job *job) {
    return !cvp_is_empty(&job->found.descriptors);
}

static cvp_keypoint_list found_list(const cvp_describe_job *job) {
    return (cvp_keypoint_list){job->found.keypoints, job->found.count.data};
}

static plan lay_out(const cvp_describe_job *job, uint8_t *base) {
    plan work = {.patch = {.image = job->image, .keypoints = found_list(job), .upright = job->settings.upright != 0}};
    if (cvp_is_given(&job->given)) {
        work.angles = piece_of(base, &work, job->given.rows, sizeof(float));
        work.block_counts = piece_of(base, &work, CVP_COMPACTION_BLOCKS, sizeof(int32_t));
    }
    if (!describes(job))
        return work;
    const int64_t capacity = job->found.keypoints.rows;
    work.patch.windows = piece_of(base, &work, capacity, sizeof(cvp_window));
    if (job->settings.sampling == CVP_SAMPLING_AREA && !cvp_is_empty(&job->image)) {
        const int64_t quads = cvp_round_up(job->image.cols, CVP_QUAD_STRIP) * job->image.rows;
        work.patch.quads = piece_of(base, &work, quads, sizeof(uint32_t));
        work.patch.queue = piece_of(base, &work, 1, sizeof(cvp_patch_queue));
        work.patch.members = piece_of(base, &work, capacity * CVP_WINDOW_CLASSES, sizeof(int32_t));
        work.patch.patches = piece_of(base, &work, capacity, CVP_PATCH_BYTES);
    }
    return work;
}

/* A warp for each task, up to what the device runs at once; at least one block. */
static cvp_describe_grid grid_for(const cvp_gpu_context *context, const cvp_describe_job *job, int64_t tasks) {
    const int32_t threads = job->shape->threads, warps = threads / 32;
    const int64_t resident = (int64_t)context->limits.multiprocessors * CVP_DESCRIBE_RESIDENT_THREADS / threads;
    return (cvp_describe_grid){(uint32_t)cvp_max(cvp_min(cvp_ceil_div(tasks, warps), resident), 1), (uint32_t)warps};
}

static void enqueue_angles(const cvp_gpu_context *context, cvp_chain chain, const cvp_describe_job *job,
                           const plan *work) {
    const bool given = cvp_is_given(&job->given), has_image = cvp_is_given(&job->image);
    cvp_orient_job orient = {.keypoints = given ? (cvp_keypoint_list){job->given, job->given_count} : found_list(job),
                             .integral = job->integral,
                             .width = (int32_t)(has_image ? job->image.cols : job->integral.cols - 1),
                             .height = (int32_t)(has_image ? job->image.rows : job->integral.rows - 1),
                             .upright = job->settings.upright != 0};
    const cvp_mat *list = &orient.keypoints.rows;
    if (list->rows > 0) {
        orient.angles = cvp_mat_view(work->angles, list->rows, 1, 1, CVP_F32, CVP_DEVICE);
        if (!given) {
            orient.angles.data = (uint8_t *)list->data + offsetof(cvp_keypoint, angle);
            orient.angles.pitch = list->pitch;
        }
        const cvp_disc disc = cvp_make_disc();
        cvp_launch_orient(chain, grid_for(context, job, list->rows), &orient, &disc);
    }
    if (given)
        cvp_launch_keep_oriented(context->stream, &orient, work->block_counts, &job->found);
}

static void enqueue_descriptors(const cvp_gpu_context *context, cvp_chain chain, const cvp_describe_job *job,
                                const plan *work) {
    if (!describes(job))
        return;
    const int64_t capacity = job->found.keypoints.rows;
    /* As a routine of its own, this may follow the kernel that writes the image. */
    const cvp_chain packing = {chain.stream, chain.overlaps && !work->is_stage};
    if (work->patch.patches)
        cvp_launch_pack_quads(packing, &work->patch);
    cvp_launch_place_windows(chain, &work->patch);
    if (work->patch.patches)
        cvp_launch_area_patches(chain, grid_for(context, job, capacity * CVP_PATCH_SIDE), &work->patch);
    const cvp_gradient_weights weights = cvp_make_gradient_weights();
    cvp_launch_descriptors(chain, grid_for(context, job, capacity), &work->patch, &weights, &job->found.descriptors);
}

int64_t cvp_describe_scratch_bytes(const cvp_gpu_limits *limits, const cvp_describe_job *job) {
    (void)limits;
    return lay_out(job, NULL).bytes;
}

void cvp_enqueue_description(const cvp_gpu_context *context, cvp_chain chain, const cvp_describe_job *job,
                             void *scratch) {
    const plan work = lay_out(job, scratch);
    enqueue_angles(context, chain, job, &work);
    enqueue_descriptors(context, chain, job, &work);
}

/* Runs one half of the work as a routine of its own. */
static cvp_status run_stage(cvp_gpu_context *context, cvp_features features, cvp_describe_job job,
                            void (*half)(const cvp_gpu_context *, cvp_chain, const cvp_describe_job *, const plan *)) {
    CVP_TRY(cvp_gpu_choose(context, features, (const void **)&job.shape));
    const int64_t bytes = cvp_describe_scratch_bytes(&context->limits, &job);
    void *scratch = NULL;
    if (bytes > 0)
        CVP_TRY(cvp_gpu_scratch(context, bytes, &scratch));
    const cvp_chain chain = cvp_gpu_chain(context);
    if (!context->reserving) {
        plan work = lay_out(&job, scratch);
        work.is_stage = true;
        half(context, chain, &job, &work);
    }
    return cvp_ok();
}

static cvp_status enqueue_orient(cvp_gpu_context *context, const void *validated) {
    const cvp_surf_orient_args *call = validated;
    const cvp_describe_job job = {.settings = call->settings,
                                  .integral = call->integral,
                                  .given = call->given,
                                  .given_count = call->given_count.data,
                                  .found = {.keypoints = call->keypoints, .count = call->count}};
    const cvp_features features = cvp_features_of(&cvp_surf_orient_contract, call);
    return run_stage(context, features, job, enqueue_angles);
}

static cvp_status enqueue_describe(cvp_gpu_context *context, const void *validated) {
    const cvp_surf_describe_args *call = validated;
    const cvp_describe_job job = {
        .settings = call->settings, .image = call->image, .found = {call->keypoints, call->descriptors, call->count}};
    const cvp_features features = cvp_features_of(&cvp_surf_describe_contract, call);
    return run_stage(context, features, job, enqueue_descriptors);
}

cvp_status cvp_gpu_surf_orient(cvp_gpu_context *context, const cvp_surf_orient_args *args) {
    cvp_surf_orient_args call;
    CVP_TRY(cvp_validate_surf_orient(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_orient, &call);
}

cvp_status cvp_gpu_surf_describe(cvp_gpu_context *context, const cvp_surf_describe_args *args) {
    cvp_surf_describe_args call;
    CVP_TRY(cvp_validate_surf_describe(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_describe, &call);
}

#include "gpu/reduce/plan.h"

static int64_t vector_elements(const cvp_reduce_job *job) {
    return CVP_REDUCE_VECTOR_BYTES / cvp_type_size(job->type);
}

static int64_t channel_period(const cvp_reduce_job *job) {
    return job->channels == 3 ? 3 : cvp_ceil_div(job->channels, vector_elements(job));
}

/* The width of a mask load, as MASK_WORDS in the kernels has it. */
static int64_t mask_load_bytes(const cvp_reduce_job *job) {
    return cvp_max(job->channels == 1 ? vector_elements(job) : cvp_min(vector_elements(job), 8), 4);
}

/* A misaligned piece comes from two aligned loads, which reach up to one load's width beyond it on either side. */
static void split_row(cvp_reduce_job *job) {
    const int64_t elements = vector_elements(job), period = channel_period(job), margin = job->aligned ? 0 : 1;
    int64_t first = margin, end = job->row_elements / elements - margin;
    if (job->mask) {
        const int64_t reach = mask_load_bytes(job) * job->channels;
        first = cvp_max(first, cvp_ceil_div(reach, elements));
        end = cvp_min(end, (job->row_elements - 2 * reach) / elements);
    }
    first = cvp_round_up(first, period);
    job->head_vectors = (uint32_t)first;
    job->body_vectors = cvp_max(end - first, 0) / period * period;
    job->edge_vectors = (uint32_t)cvp_round_up(cvp_ceil_div(job->row_elements, elements) - job->body_vectors, period);
}

cvp_reduce_job cvp_describe_reduction(const cvp_reduce_call *call) {
    const cvp_mat *src = &call->src, *mask = &call->mask;
    cvp_reduce_job job = {.src = src->data,
                          .mask = mask->data,
                          .rows = 1,
                          .image_cols = src->cols,
                          .type = src->type,
                          .channels = (uint32_t)src->channels,
                          .result = call->result.data,
                          .locations = call->locations.data,
                          .locations_pitch = call->locations.pitch};
    const bool contiguous = src->pitch == cvp_row_bytes(src) && (!job.mask || mask->pitch == src->cols);
    if (contiguous || src->rows <= 1 || src->cols == 0) {
        job.row_elements = src->rows * src->cols * src->channels;
    } else {
        job.rows = src->rows;
        job.row_elements = src->cols * src->channels;
        job.src_pitch = src->pitch;
        job.mask_pitch = mask->pitch;
    }
    job.aligned = !job.mask && ((uintptr_t)job.src | (uint64_t)job.src_pitch) % CVP_REDUCE_VECTOR_BYTES == 0;
    split_row(&job);
    return job;
}

int64_t cvp_reduction_vectors(const cvp_reduce_job *job) {
    return job->rows * (job->body_vectors + job->edge_vectors);
}

/* Returns the most vectors that a thread reads. */
static int64_t place_threads(cvp_reduce_job *job) {
    const int64_t threads = (int64_t)job->blocks * job->threads, period = channel_period(job);
    const int64_t across = cvp_max(cvp_min(job->body_vectors, threads / period * period), period);
    const int64_t down = cvp_min(threads / across, job->rows), elements = across * vector_elements(job);
    job->across = (cvp_reduce_axis){.threads = (uint32_t)across,
                                    .steps = (uint32_t)(job->body_vectors / across),
                                    .longer = (uint32_t)(job->body_vectors % across),
                                    .src_step = across * CVP_REDUCE_VECTOR_BYTES,
                                    .mask_step = elements / job->channels,
                                    .position_step = elements};
    job->down = (cvp_reduce_axis){.threads = (uint32_t)down,
                                  .steps = (uint32_t)(job->rows / down),
                                  .longer = (uint32_t)(job->rows % down),
                                  .src_step = down * job->src_pitch,
                                  .mask_step = down * job->mask_pitch,
                                  .position_step = down * job->row_elements};
    job->down_first = job->body_vectors > 0 && job->down.steps > job->across.steps;
    job->edge_rows = job->edge_vectors > 0 ? (uint32_t)(threads / job->edge_vectors) : 0;
    const int64_t edge_steps = job->edge_rows > 0 ? cvp_ceil_div(job->rows, job->edge_rows) : 0;
    return cvp_ceil_div(job->body_vectors, across) * cvp_ceil_div(job->rows, down) + edge_steps;
}

void cvp_spread_reduction(cvp_reduce_job *job, int32_t blocks, int32_t threads) {
    job->blocks = blocks;
    job->threads = threads;
    while (place_threads(job) > CVP_REDUCE_MOST_STEPS)
        job->blocks *= 2;
}

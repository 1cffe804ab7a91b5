/* The queue from which warps take the work of sampling=area. A task is some columns of one patch. */
#ifndef GPU_SURF_PATCH_QUEUE_CUH
#define GPU_SURF_PATCH_QUEUE_CUH

#include "gpu/surf/describe_common.cuh"

namespace {

struct window_class {
    int32_t least_side, cells; /* a task has up to that many */
};

/* Splitting a window costs work, so tasks are as long as the balance allows: up to about 18,000 samples. The classes
 * are served in this order, so that the shortest tasks come last. */
__device__ constexpr window_class class_at(int32_t index) {
    constexpr window_class CLASSES[] = {{435, 1},   {353, 2},   {233, 3},   {186, 7},    {135, 11},
                                        {97, SIDE}, {65, SIDE}, {49, SIDE}, {SIDE, SIDE}};
    static_assert(sizeof CLASSES / sizeof *CLASSES == CVP_WINDOW_CLASSES);
    return CLASSES[index];
}

__device__ inline int32_t *members_of(const cvp_patch_job &job, int32_t class_index) {
    return job.members + class_index * job.keypoints.rows.rows;
}

/* By a whole warp; a side of 0 joins nothing. The order within a class varies from run to run, and has no effect on any
 * result. */
__device__ inline void join_queue(const cvp_patch_job &job, int32_t keypoint, int32_t side) {
    int32_t own_class = 0;
#pragma unroll
    for (int32_t i = 0; i < CVP_WINDOW_CLASSES; i++)
        own_class += side < class_at(i).least_side;
    const uint32_t peers = __match_any_sync(ALL_LANES, own_class);
    const int32_t rank = __popc(peers & ((1u << lane_id()) - 1));
    uint32_t first = 0;
    if (side > 0 && rank == 0)
        first = atomicAdd(&job.queue->class_sizes[own_class], uint32_t(__popc(peers)));
    first = __shfl_sync(ALL_LANES, first, __ffs(peers) - 1);
    if (side > 0)
        members_of(job, own_class)[first + rank] = keypoint;
}

struct task {
    int32_t keypoint; /* -1 if the queue is empty */
    int32_t first_cell, cells;
};

/* Lane i knows the tickets of class i. They go through its members once for each part of a patch. */
class task_source {
  public:
    __device__ explicit task_source(const cvp_patch_job &job) {
        uint64_t tickets = 0;
#pragma unroll
        for (int32_t i = 0; i < CVP_WINDOW_CLASSES; i++) {
            const int32_t parts = (SIDE + class_at(i).cells - 1) / class_at(i).cells;
            if (lane_id() >= i) {
                first_ticket = tickets;
                members = job.queue->class_sizes[i];
                cells = class_at(i).cells;
            }
            tickets += uint64_t(job.queue->class_sizes[i]) * parts;
        }
        if (lane_id() >= CVP_WINDOW_CLASSES)
            first_ticket = tickets;
    }

    __device__ task next(const cvp_patch_job &job) const {
        unsigned long long ticket = 0;
        if (lane_id() == 0)
            ticket = atomicAdd(&job.queue->next_ticket, 1ull);
        ticket = __shfl_sync(ALL_LANES, ticket, 0);
        const int32_t own_class = __popc(__ballot_sync(ALL_LANES, first_ticket <= ticket)) - 1;
        if (own_class >= CVP_WINDOW_CLASSES)
            return {-1, 0, 0};
        const uint64_t rank = __shfl_sync(ALL_LANES, ticket - first_ticket, own_class);
        const uint32_t count = __shfl_sync(ALL_LANES, members, own_class);
        const int32_t width = __shfl_sync(ALL_LANES, cells, own_class);
        const int32_t part = __popc(__ballot_sync(ALL_LANES, uint64_t(count) * lane_id() <= rank)) - 1;
        const int32_t keypoint = members_of(job, own_class)[rank - uint64_t(count) * part];
        return {keypoint, part * width, min(width, SIDE - part * width)};
    }

  private:
    uint64_t first_ticket;
    uint32_t members;
    int32_t cells;
};

} // namespace

#endif

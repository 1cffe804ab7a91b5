/* Writes scores and positions in the form that the caller asked for. */
#ifndef GPU_MATCH_OUTPUT_CUH
#define GPU_MATCH_OUTPUT_CUH

#include "gpu/match/images.cuh"

/* The score of a pair that is masked or does not exist. No cutoff admits it, and no NaN that a sum gives equals it. */
template <typename Score>
constexpr Score NO_SCORE = ~Score(0);

constexpr uint32_t NO_POSITION = UINT32_MAX;

template <typename Value>
__device__ Value &output_at(const cvp_output_rows &output, int32_t query, int32_t column) {
    return reinterpret_cast<Value *>(output.data + query * output.pitch)[column];
}

template <typename Metric>
__device__ void write_distance(const cvp_match_job &job, int32_t query, int32_t position,
                               typename Metric::Score score) {
    output_at<float>(job.distance, query, position) =
        score == NO_SCORE<typename Metric::Score> ? INFINITY : cvp_reported_distance(Metric::id, score);
}

/* NO_POSITION writes an unfilled slot. */
__device__ inline void write_neighbour(const cvp_match_job &job, int32_t query, int32_t slot, uint64_t score,
                                       uint32_t position) {
    int32_t row = -1, number = -1;
    float distance = INFINITY;
    if (position != NO_POSITION) {
        const cvp_train_image image = image_at(job.images, int32_t(position));
        row = int32_t(position) - image.first_position;
        number = image.number;
        distance = cvp_reported_distance(job.metric, score);
    }
    output_at<int32_t>(job.index, query, slot) = row;
    output_at<float>(job.distance, query, slot) = distance;
    if (job.image.data)
        output_at<int32_t>(job.image, query, slot) = number;
}

#endif

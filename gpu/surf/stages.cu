/* The detector's stages as kernels of their own, with whole stacks between them. */
#include "gpu/common/warp.cuh"
#include "gpu/surf/peaks.cuh"

namespace {

__device__ int64_t stack_row(const cvp_detect_job &job, cvp_surf_candidate at) {
    int32_t row = at.layer * (job.rows >> at.octave) + at.row;
    for (int32_t octave = 0; octave < at.octave; octave++)
        row += (job.settings.layers + 2) * (job.rows >> octave);
    return row;
}

/* The responses around a grid point. */
struct surroundings {
    const float *centre;
    int64_t pitch, layer_pitch;

    __device__ surroundings(const cvp_detect_job &job, cvp_surf_candidate at)
        : centre(cells_of<float>(job.responses, stack_row(job, at)) + at.col),
          pitch(job.responses.pitch / int64_t(sizeof(float))), layer_pitch(pitch * (job.rows >> at.octave)) {}

    __device__ float operator()(int32_t p, int32_t q, int32_t r) const {
        return centre[r * layer_pitch + q * pitch + p];
    }
};

/* A launch covers one octave, and a block a tile of one layer. */
template <typename Visit>
__device__ __forceinline__ void for_tile(const cvp_detect_job &job, int32_t octave, int32_t layer, int32_t cols,
                                         Visit visit) {
    const int32_t col = blockIdx.x * WARP + lane_id(), top = blockIdx.y * job.tile_rows;
    const int32_t end = col < cols ? min(top + job.tile_rows, job.rows >> octave) : 0;
    for (int32_t row = top + threadIdx.x / WARP; row < end; row += blockDim.x / WARP)
        visit(cvp_surf_candidate{octave, layer, row, col});
}

dim3 tiles_of(const cvp_detect_job *job, int32_t rows, int32_t cols, int32_t layers) {
    return dim3(uint32_t(cvp_ceil_div(cols, WARP)), uint32_t(cvp_ceil_div(rows, job->tile_rows)), layers);
}

__global__ void __launch_bounds__(CVP_DETECT_MOST_THREADS)
    fill_stacks(const __grid_constant__ cvp_detect_job job, int32_t octave) {
    const int32_t layer = blockIdx.z, side = filter_side(octave, layer);
    const int64_t first_row = stack_row(job, {octave, layer, 0, 0});
    const box_weights weights = weights_of(side);
    for_tile(job, octave, layer, job.cols, [&](cvp_surf_candidate at) {
        hessian found = {0, 0};
        if (is_inside(job, at, half_width(layer)))
            found = hessian_walk<int64_t>(sums_at<int64_t>(job.integral, at), side, weights).next();
        cells_of<float>(job.responses, first_row + at.row)[at.col] = found.response;
        cells_of<float>(job.traces, first_row + at.row)[at.col] = found.trace;
    });
}

__global__ void __launch_bounds__(CVP_DETECT_MOST_THREADS)
    find_maxima(const __grid_constant__ cvp_detect_job job, int32_t octave) {
    for_tile(job, octave, blockIdx.z + 1, job.cols >> octave, [&](cvp_surf_candidate at) {
        if (!is_inside(job, at, search_border(at.layer)))
            return;
        const surroundings value(job, at);
        const float response = value(0, 0, 0);
        if (response > job.settings.threshold && tops_layer(response, value, 0) && tops_layer(response, value, -1) &&
            tops_layer(response, value, 1) && is_covered(job, at))
            append(job.sort, key_of(at));
    });
}

__global__ void __launch_bounds__(CVP_DETECT_MOST_THREADS)
    refine_candidates(const __grid_constant__ cvp_detect_job job) {
    const int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index >= job.candidates.rows || index >= *cells_of<int32_t>(job.candidate_count, 0))
        return;
    const cvp_surf_candidate at = *cells_of<cvp_surf_candidate>(job.candidates, index);
    if (at.octave >= 0 && at.octave < job.settings.octaves && at.layer >= 1 && at.layer <= job.settings.layers &&
        is_inside(job, at, search_border(at.layer)))
        refine(job, at, surroundings(job, at), cells_of<float>(job.traces, stack_row(job, at))[at.col]);
}

} // namespace

void cvp_launch_hessian(cudaStream_t stream, const cvp_detect_job *job) {
    for (int32_t octave = 0; octave < job->settings.octaves; octave++) {
        const dim3 tiles = tiles_of(job, job->rows >> octave, job->cols, job->settings.layers + 2);
        if (tiles.x > 0 && tiles.y > 0)
            fill_stacks<<<tiles, job->threads, 0, stream>>>(*job, octave);
    }
}

void cvp_launch_maxima(cvp_chain chain, const cvp_detect_job *job) {
    for (int32_t octave = 0; octave < job->settings.octaves; octave++) {
        const int32_t rows = job->rows >> octave, cols = job->cols >> octave;
        const dim3 tiles = tiles_of(job, rows, cols, job->settings.layers);
        if (cvp_min(rows, cols) > 2 * search_border(1))
            find_maxima<<<tiles, job->threads, 0, chain.stream>>>(*job, octave);
    }
}

void cvp_launch_refine(cvp_chain chain, const cvp_detect_job *job) {
    const uint32_t blocks = uint32_t(cvp_ceil_div(job->candidates.rows, job->threads));
    if (blocks > 0)
        refine_candidates<<<blocks, job->threads, 0, chain.stream>>>(*job);
}

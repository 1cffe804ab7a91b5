#include "tests/gpu/knn_job.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/context.h"

enum { LENGTH = 48, TRAIN_ROWS = 6000, NEIGHBOURS = 2, POISON = 0xa5 };

static size_t bytes_of(const cvp_mat *mat) {
    return (size_t)(mat->rows * mat->pitch);
}

static cvp_status allocate(cvp_mat *host, cvp_mat *device, int64_t rows, int64_t cols, cvp_type type) {
    *host = cvp_mat_view(NULL, rows, cols, 1, type, CVP_HOST);
    *device = cvp_mat_view(NULL, rows, cols, 1, type, CVP_DEVICE);
    host->data = malloc((size_t)cvp_max(rows * host->pitch, 1));
    if (!host->data)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a job");
    return cvp_cuda_status(cudaMalloc(&device->data, bytes_of(device)), "allocating a job");
}

static cvp_status fill(const cvp_mat *host, const cvp_mat *device, uint32_t state) {
    uint8_t *values = host->data;
    for (size_t i = 0; i < bytes_of(host); i++) {
        state = state * 1664525U + 1013904223U;
        values[i] = (uint8_t)(state >> 24);
    }
    return cvp_cuda_status(cudaMemcpy(device->data, values, bytes_of(host), cudaMemcpyHostToDevice), "uploading");
}

static cvp_status poison(const cvp_mat *device) {
    return cvp_cuda_status(cudaMemset(device->data, POISON, bytes_of(device)), "poisoning");
}

cvp_status knn_job_refill(knn_job *job, uint32_t seed) {
    CVP_TRY(fill(&job->host.query, &job->device.query, seed));
    CVP_TRY(poison(&job->device.index));
    CVP_TRY(poison(&job->device.distance));
    CVP_TRY(cvp_cuda_status(cudaStreamSynchronize(NULL), "refilling"));
    return cvp_ref_knn(&job->host);
}

cvp_status knn_job_create(knn_job *job, int64_t queries, uint32_t seed) {
    job->host = job->device = (cvp_knn_args){.size = sizeof(cvp_knn_args), .norm = CVP_NORM_L1, .k = NEIGHBOURS};
    CVP_TRY(allocate(&job->host.query, &job->device.query, queries, LENGTH, CVP_U8));
    CVP_TRY(allocate(&job->host.train, &job->device.train, TRAIN_ROWS, LENGTH, CVP_U8));
    CVP_TRY(allocate(&job->host.index, &job->device.index, queries, NEIGHBOURS, CVP_S32));
    CVP_TRY(allocate(&job->host.distance, &job->device.distance, queries, NEIGHBOURS, CVP_F32));
    CVP_TRY(fill(&job->host.train, &job->device.train, ~seed));
    return knn_job_refill(job, seed);
}

static void release(const cvp_mat *host, const cvp_mat *device) {
    free(host->data);
    (void)cudaFree(device->data);
}

void knn_job_free(knn_job *job) {
    release(&job->host.query, &job->device.query);
    release(&job->host.train, &job->device.train);
    release(&job->host.index, &job->device.index);
    release(&job->host.distance, &job->device.distance);
}

static bool same(const cvp_mat *host, const cvp_mat *device) {
    void *found = malloc(bytes_of(host));
    const bool equal = found &&
                       cudaMemcpy(found, device->data, bytes_of(host), cudaMemcpyDeviceToHost) == cudaSuccess &&
                       memcmp(found, host->data, bytes_of(host)) == 0;
    free(found);
    return equal;
}

bool knn_job_is_solved(const knn_job *job, void *stream) {
    return cudaStreamSynchronize(stream) == cudaSuccess && same(&job->host.index, &job->device.index) &&
           same(&job->host.distance, &job->device.distance);
}

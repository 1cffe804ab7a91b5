/* A seeded knn problem on the device, with the reference's answer. Nothing here asserts, so any thread may use it. */
#ifndef TESTS_GPU_KNN_JOB_H
#define TESTS_GPU_KNN_JOB_H

#include "core/base/base.h"
#include "cvparity/cvparity.h"

typedef struct knn_job {
    cvp_knn_args host, device;
} knn_job;

/* Few queries against many train rows, which takes scratch memory in proportion to `queries`. */
cvp_status knn_job_create(knn_job *job, int64_t queries, uint32_t seed);
void knn_job_free(knn_job *job);

/* Gives the queries new values and poisons the outputs, in the same device memory. Complete on return. */
cvp_status knn_job_refill(knn_job *job, uint32_t seed);

/* Waits for the stream, then compares bit for bit: the distances are integers. */
bool knn_job_is_solved(const knn_job *job, void *stream);

#endif

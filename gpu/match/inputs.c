#include "gpu/match/inputs.h"

static bool needs_packing(const cvp_match_job *job, cvp_input_rows rows, bool whole_vectors) {
    const uint64_t layout = (uintptr_t)rows.data | (uint64_t)rows.pitch | (uint64_t)job->row_bytes;
    return whole_vectors && layout % CVP_VECTOR_BYTES != 0;
}

cvp_packing cvp_lay_out_images(const cvp_match_call *call, cvp_match_job *job, cvp_arena *scratch) {
    if (job->images.count > 1)
        job->images.table = cvp_take(scratch, job->images.count, sizeof(cvp_train_image));
    return (cvp_packing){.pitch = (int32_t)cvp_round_up(job->row_bytes, CVP_VECTOR_BYTES),
                         .sign_bits = cvp_sign_bits(call),
                         .widens = call->query.type == CVP_F16};
}

cvp_packing cvp_lay_out_inputs(const cvp_match_call *call, cvp_match_job *job, bool whole_vectors, cvp_arena *scratch) {
    cvp_packing packing = cvp_lay_out_images(call, job, scratch);
    const bool converts = packing.sign_bits || packing.widens;
    if (converts || needs_packing(job, job->query, whole_vectors))
        packing.query = cvp_take(scratch, job->queries, packing.pitch);
    if (converts || job->images.count > 1 || needs_packing(job, job->train, whole_vectors))
        packing.train = cvp_take(scratch, job->train_rows, packing.pitch);
    return packing;
}

/* Kernel parameters are copied at launch, so unlike a memcpy this leaves a graph no host memory to depend on. */
static void store_image_table(cudaStream_t stream, const cvp_match_call *call, const cvp_train_images *images) {
    cvp_image_batch batch = {0};
    int32_t stored = 0;
    for (int64_t image = 0, position = 0; stored < images->count; image++) {
        const int64_t rows = cvp_image_train(call, image)->rows;
        if (rows == 0)
            continue;
        batch.images[batch.count++] = cvp_describe_image(call, image, position);
        position += rows;
        if (batch.count == CVP_IMAGE_BATCH || stored + batch.count == images->count) {
            cvp_launch_store_images(stream, &batch, images->table + stored);
            stored += batch.count;
            batch.count = 0;
        }
    }
}

void cvp_enqueue_inputs(cudaStream_t stream, const cvp_match_call *call, cvp_match_job *job, cvp_packing packing) {
    if (job->images.table)
        store_image_table(stream, call, &job->images);
    if (packing.query || packing.train)
        cvp_launch_pack(stream, job, packing);
    if (packing.query)
        job->query = (cvp_input_rows){packing.query, packing.pitch};
    if (packing.train)
        job->train = (cvp_input_rows){packing.train, packing.pitch};
}

/* The smallest plug-in: count_non_zero for bytes, on the host. It links cvparity::validate, and needs no GPU. */
#include <cvparity/cvparity.h>
#include <string.h>

static cvp_status count_bytes(const cvp_call *call, const void *untyped) {
    const cvp_count_non_zero_args *args = untyped;
    const cvp_status status = cvp_validate(call->routine, args, CVP_HOST);
    if (status.code != CVP_OK)
        return status;
    if (args->src.type != CVP_U8)
        return (cvp_status){.code = CVP_UNSUPPORTED, .message = "src: only u8 is counted"};

    const uint8_t *bytes = args->src.data;
    int64_t count = 0;
    for (int64_t row = 0; row < args->src.rows; row++)
        for (int64_t col = 0; col < args->src.cols; col++)
            count += bytes[row * args->src.pitch + col] != 0;
    memcpy(args->count.data, &count, sizeof count);
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine routine = {
        .name = "count_non_zero", .args_size = sizeof(cvp_count_non_zero_args), .run = count_bytes};
    static const cvp_backend backend = {.size = sizeof backend,
                                        .routine_size = sizeof routine,
                                        .name = "mine",
                                        .version = "1",
                                        .memory = CVP_HOST,
                                        .routine_count = 1,
                                        .routines = &routine};
    return &backend;
}

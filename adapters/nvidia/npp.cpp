#include "npp.hpp"

#include <algorithm>
#include <cstdio>

struct npp_context {
    NppStreamContext fields;
};

cvp_status npp_status(NppStatus status, const char *name) {
    if (status >= NPP_SUCCESS) // the positive ones are warnings
        return OK;
    char text[32];
    snprintf(text, sizeof text, "NppStatus %d", int32_t{status});
    return fail(status == NPP_CUDA_KERNEL_EXECUTION_ERROR ? CVP_DEVICE_ERROR : CVP_BAD_ARGUMENT, name, text);
}

static cvp_status describe_device(const job &j) {
    NppStreamContext c = {};
    int32_t shared_bytes = 0;
    const std::pair<int32_t *, cudaDeviceAttr> attributes[] = {
        {&c.nMultiProcessorCount, cudaDevAttrMultiProcessorCount},
        {&c.nMaxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
        {&c.nMaxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
        {&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock},
        {&c.nCudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMajor},
        {&c.nCudaDevAttrComputeCapabilityMinor, cudaDevAttrComputeCapabilityMinor},
    };
    for (const auto &[field, attribute] : attributes)
        TRY(cuda_status(cudaDeviceGetAttribute(field, attribute, j.device), "describing the device to NPP"));
    TRY(cuda_status(cudaStreamGetFlags(j.stream, &c.nStreamFlags), "describing the stream to NPP"));
    c.hStream = j.stream;
    c.nCudaDeviceId = j.device;
    c.nSharedMemPerBlock = size_t(shared_bytes);
    j.state.npp = std::make_shared<npp_context>(npp_context{c});
    return OK;
}

static cvp_status check_layout(const cvp_mat &mat) {
    constexpr int64_t MOST_ROWS = 65535 * 8; // the tallest grid, of NPP's usual block
    if (is_empty(mat))
        return OK;
    if (mat.rows > MOST_ROWS)
        return fail(CVP_UNSUPPORTED, "NPP", "fails to launch on more than 524280 rows");
    if (mat.rows * mat.pitch > INT32_MAX)
        return fail(CVP_UNSUPPORTED, "NPP", "its sizes are int, and an image has 2^31 bytes or more");
    const int64_t pixel = mat.channels * cvp_type_size(mat.type);
    if (mat.channels % 2 == 0 && (mat.pitch % pixel != 0 || reinterpret_cast<intptr_t>(mat.data) % pixel != 0))
        return fail(CVP_UNSUPPORTED, "NPP", "with 2 or 4 channels, address and pitch must be multiples of a pixel");
    return OK;
}

cvp_status npp_check_images(std::initializer_list<cvp_mat> images) {
    for (const cvp_mat &mat : images) {
        if (is_empty(mat))
            return fail(CVP_UNSUPPORTED, "NPP", "takes no empty image");
        TRY(check_layout(mat));
    }
    return OK;
}

cvp_status npp_check_same_type(const cvp_mat &src, const cvp_mat &dst) {
    return src.type == dst.type ? OK : fail(CVP_UNSUPPORTED, "NPP", "its output has the type of its input");
}

cvp_status npp_fill_operands(const job &j, const npp_images &images, const void *args, npp_operands &o) {
    const auto &[src, dst, mask] = images;
    if (!j.state.npp || j.state.npp->fields.hStream != j.stream)
        TRY(describe_device(j));
    o.src = {src.data}, o.dst = {dst.data}, o.mask = {mask.data};
    o.src_step = int32_t(src.pitch), o.dst_step = int32_t(dst.pitch), o.mask_step = int32_t(mask.pitch);
    o.size = size_of(src);
    o.args = args;
    o.context = j.state.npp->fields;
    return OK;
}

cvp_status npp_call(const job &j, npp_table table, const npp_images &images, const void *args) {
    const auto &[src, dst, mask] = images;
    if (is_empty(src))
        return fail(CVP_UNSUPPORTED, "NPP", "takes no empty image");
    const npp_row *row = std::find_if(table.begin(), table.end(), [&images](const npp_row &r) {
        return r.from == images.src.type && (r.to == CVP_TYPE_UNSET || r.to == images.dst.type) &&
               r.channels == images.src.channels && r.masked != is_empty(images.mask);
    });
    if (row == table.end())
        return fail(CVP_UNSUPPORTED, "NPP", "has no function for this type, channel count and mask");
    for (const cvp_mat *mat : {&src, &dst, &mask})
        TRY(check_layout(*mat));
    if (dst.data == src.data || (!is_empty(mask) && mask.data == dst.data))
        return fail(CVP_UNSUPPORTED, row->name, "is not one of NPP's in-place functions");

    npp_operands o = {};
    TRY(npp_fill_operands(j, images, args, o));
    if (row->buffer_size) {
        size_t bytes = 0;
        uint8_t *scratch = nullptr;
        TRY(npp_status(row->buffer_size(o.size, &bytes, o.context), row->name));
        TRY(reserve(j, RESULT_BYTES + bytes, scratch));
        o.results = {scratch};
        o.buffer = scratch + RESULT_BYTES;
    }
    return j.preparing ? OK : row->form(o, row->name);
}

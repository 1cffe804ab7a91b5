#include "python/host/dlpack.h"

#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"

static const dl_type types[] = {
    [CVP_U8] = {DL_UINT, 8, 1},    [CVP_S8] = {DL_INT, 8, 1},     [CVP_U16] = {DL_UINT, 16, 1},
    [CVP_S16] = {DL_INT, 16, 1},   [CVP_S32] = {DL_INT, 32, 1},   [CVP_F32] = {DL_FLOAT, 32, 1},
    [CVP_F64] = {DL_FLOAT, 64, 1}, [CVP_F16] = {DL_FLOAT, 16, 1}, [CVP_S64] = {DL_INT, 64, 1},
    [CVP_U32] = {DL_UINT, 32, 1},
};

cvp_type type_of_dlpack(dl_type type) {
    for (int32_t i = CVP_U8; i < CVP_COUNT(types); i++)
        if (types[i].code == type.code && types[i].bits == type.bits && type.lanes == 1)
            return (cvp_type)i;
    return CVP_TYPE_UNSET;
}

/* The borrower frees it, whenever its array dies. */
typedef struct loan {
    union {
        dl_managed managed;
        dl_versioned versioned;
    };
    int64_t shape[3], strides[3];
} loan;

static void release_managed(dl_managed *self) {
    free(self);
}

static void release_versioned(dl_versioned *self) {
    free(self);
}

void *cvp_python_lend(void *data, const char *type, int32_t dimensions, const int64_t *shape,
                      const int64_t *byte_strides, int32_t device, bool is_read_only, bool is_versioned) {
    loan *lent = allocate(1, sizeof *lent);
    const cvp_type values = cvp_type_named(type);
    for (int32_t i = 0; i < dimensions; i++) {
        lent->shape[i] = shape[i];
        lent->strides[i] = byte_strides[i] / cvp_type_size(values);
    }
    const dl_tensor tensor = {.data = data,
                              .device_kind = device < 0 ? DL_CPU : DL_CUDA,
                              .device = device < 0 ? 0 : device,
                              .dimensions = dimensions,
                              .type = types[values],
                              .shape = lent->shape,
                              .strides = lent->strides};
    if (is_versioned)
        lent->versioned = (dl_versioned){.major = DL_MAJOR_VERSION,
                                         .release = release_versioned,
                                         .flags = is_read_only ? DL_READ_ONLY : 0,
                                         .tensor = tensor};
    else
        lent->managed = (dl_managed){.tensor = tensor, .release = release_managed};
    return lent;
}

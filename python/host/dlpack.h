/* The binary layout of DLPack 1, by which array libraries lend each other their memory. */
#ifndef PYTHON_HOST_DLPACK_H
#define PYTHON_HOST_DLPACK_H

#include "core/base/view.h"

#define DL_CAPSULE "dltensor"
#define DL_VERSIONED_CAPSULE "dltensor_versioned"
#define DL_EXCHANGE_CAPSULE "dlpack_exchange_api"

enum { DL_CPU = 1, DL_CUDA = 2, DL_CUDA_PINNED = 3, DL_CUDA_MANAGED = 13 };
enum { DL_INT = 0, DL_UINT = 1, DL_FLOAT = 2, DL_BOOL = 6 };
enum { DL_MAJOR_VERSION = 1, DL_READ_ONLY = 1 };

typedef struct dl_type {
    uint8_t code, bits;
    uint16_t lanes;
} dl_type;

typedef struct dl_tensor {
    void *data;
    int32_t device_kind, device;
    int32_t dimensions;
    dl_type type;
    int64_t *shape, *strides; /* strides count values, and NULL means none are skipped */
    uint64_t byte_offset;
} dl_tensor;

typedef struct dl_managed {
    dl_tensor tensor;
    void *owner;
    void (*release)(struct dl_managed *self);
} dl_managed;

typedef struct dl_versioned {
    uint32_t major, minor;
    void *owner;
    void (*release)(struct dl_versioned *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

/* A library's table of C functions. They return 0, or else set an exception. */
typedef struct dl_exchange {
    uint32_t major, minor;
    const void *older;
    void (*unused[3])(void);
    int (*describe)(void *array, dl_tensor *tensor); /* may be NULL */
    int (*current_stream)(int32_t device_kind, int32_t device, void **stream);
} dl_exchange;

/* CVP_TYPE_UNSET if no matrix has such values. */
cvp_type type_of_dlpack(dl_type type);

/* For a capsule: a dl_versioned or a dl_managed on memory that stays the caller's. A negative device is the host. */
CVP_API void *cvp_python_lend(void *data, const char *type, int32_t dimensions, const int64_t *shape,
                              const int64_t *byte_strides, int32_t device, bool is_read_only, bool is_versioned);

#endif

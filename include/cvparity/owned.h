/* Matrices that own their memory and share it by reference count. The guide is docs/routines/owned-matrices.md.
 *
 * A call that fails leaves its matrices as they were. Handles that share memory may be used from different threads. */
#ifndef CVPARITY_OWNED_H
#define CVPARITY_OWNED_H

#include "cvparity/matrix.h"

/* A source of memory. The table is copied at each allocation, and `state` must outlive the memory. For device memory
 * both functions run with the matrix's device current. */
typedef struct cvp_allocator {
    uint32_t size; /* sizeof(cvp_allocator) */
    cvp_memory memory;
    void *state;
    cvp_status (*allocate)(void *state, int64_t bytes, void **data); /* aligned at least to the matrix's type */
    void (*release)(void *state, void *data, int64_t bytes);         /* on the thread that drops the last reference */
    int64_t release_is_ordered; /* nonzero: `release` itself respects queued work, so the library does not wait */
} cvp_allocator;

/* Where a sub-view lies, in pixels, in the matrix that was created or last reshaped. */
typedef struct cvp_place {
    int64_t row, col;
    int64_t parent_rows, parent_cols;
} cvp_place;

/* A handle. Start from all zero, and copy with cvp_owned_share: `=` only moves it. */
typedef struct cvp_owned {
    cvp_mat view;                   /* read only: what routines take */
    cvp_place place;                /* read only */
    const cvp_allocator *allocator; /* yours to set, for this handle's next allocations; NULL is the default */
    struct cvp_storage *storage;    /* private */
} cvp_owned;

/* These keep a matrix that already has the size, channels, type and device, even a shared one or a sub-view. Otherwise
 * it gets new memory with any contents: from its allocator or, if that fails, the default. Host rows have no padding;
 * device rows are pitched unless there is one row or one column. */
CVP_API cvp_status cvp_owned_create_host(cvp_owned *matrix, int64_t rows, int64_t cols, int32_t channels,
                                         cvp_type type);
CVP_API cvp_status cvp_owned_create_device(cvp_gpu_context *context, cvp_owned *matrix, int64_t rows, int64_t cols,
                                           int32_t channels, cvp_type type);

/* Empties the handle but for its allocator. The last reference frees the memory, after the device's queued work. */
CVP_API void cvp_owned_release(cvp_owned *matrix);

/* These make `dst` one more reference to the memory of `src`, and release what it held. `dst` may be `src`. */
CVP_API cvp_status cvp_owned_share(const cvp_owned *src, cvp_owned *dst);
CVP_API cvp_status cvp_owned_sub_view(const cvp_owned *src, int64_t row, int64_t col, int64_t rows, int64_t cols,
                                      cvp_owned *dst);
/* The same values in the same order. The number of rows can change only if there is no padding between them. */
CVP_API cvp_status cvp_owned_reshape(const cvp_owned *src, int64_t rows, int64_t cols, int32_t channels,
                                     cvp_owned *dst);

/* How many handles share the memory; 0 for an empty matrix. */
CVP_API int64_t cvp_owned_references(const cvp_owned *matrix);

/* Page-locked host memory, for transfers that do not wait. NULL, the default, in a build without CUDA. */
CVP_API const cvp_allocator *cvp_pinned_allocator(void);

/* The routines of matrix.h, with `dst` created as above in place of `args->dst`, which must be left zero. The source
 * and the mask may be views of `dst`. Under a mask, a newly made destination starts as zero. */
CVP_API cvp_status cvp_owned_upload(cvp_gpu_context *context, const cvp_upload_args *args, cvp_owned *dst);
CVP_API cvp_status cvp_owned_download(cvp_gpu_context *context, const cvp_download_args *args, cvp_owned *dst);
CVP_API cvp_status cvp_owned_copy_to(cvp_gpu_context *context, const cvp_copy_to_args *args, cvp_owned *dst);
CVP_API cvp_status cvp_owned_convert_to(cvp_gpu_context *context, const cvp_convert_to_args *args, cvp_type type,
                                        cvp_owned *dst);

#endif

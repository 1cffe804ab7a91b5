#include "core/owned/owned.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/contracts/validate.h"

typedef struct cvp_storage {
    _Atomic int64_t references;
    void *data;
    int64_t bytes;
    cvp_allocator allocator; /* the one that gave `data` */
    cvp_home home;
} cvp_storage;

static cvp_status allocate_on_host(void *state, int64_t bytes, void **data) {
    (void)state;
    *data = malloc((size_t)bytes);
    return *data ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a matrix of %" PRId64 " bytes", bytes);
}

static void release_on_host(void *state, void *data, int64_t bytes) {
    (void)state, (void)bytes;
    free(data);
}

cvp_home cvp_host_home(void) {
    const cvp_allocator heap = {
        .size = sizeof heap, .memory = CVP_HOST, .allocate = allocate_on_host, .release = release_on_host};
    return (cvp_home){.standard = heap, .pitch_multiple = 1};
}

cvp_status cvp_check_shape(const char *name, const cvp_mat *shape) {
    /* A stand-in address lets the check of views judge the rest. */
    int64_t aligned = 0;
    const cvp_mat packed = cvp_mat_view(&aligned, shape->rows, shape->cols, shape->channels, shape->type, CVP_HOST);
    return cvp_check_view(name, &packed, CVP_HOST);
}

static cvp_status load_allocator(const cvp_allocator *given, cvp_memory memory, cvp_allocator *allocator) {
    if (given->size != sizeof *allocator)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "allocator.size: is %u, and must be sizeof(cvp_allocator); rebuild with this library's headers",
                        given->size);
    *allocator = *given;
    if (!allocator->allocate || !allocator->release)
        return cvp_fail(CVP_BAD_ARGUMENT, "allocator.%s: is NULL", allocator->allocate ? "release" : "allocate");
    if (allocator->memory != memory)
        return cvp_fail(CVP_BAD_ARGUMENT, "allocator.memory: must be %s for this call",
                        memory == CVP_HOST ? "CVP_HOST" : "CVP_DEVICE");
    return cvp_ok();
}

static cvp_status allocate(cvp_storage *storage, const cvp_allocator *preferred) {
    cvp_allocator *allocator = &storage->allocator;
    if (preferred) {
        CVP_TRY(load_allocator(preferred, storage->home.standard.memory, allocator));
        if (allocator->allocate(allocator->state, storage->bytes, &storage->data).code == CVP_OK && storage->data)
            return cvp_ok();
    }
    *allocator = storage->home.standard;
    return allocator->allocate(allocator->state, storage->bytes, &storage->data);
}

static void free_storage(cvp_storage *storage) {
    if (storage->home.retire)
        storage->home.retire(storage->home.device, &storage->allocator, storage->data, storage->bytes);
    else
        storage->allocator.release(storage->allocator.state, storage->data, storage->bytes);
    free(storage);
}

static cvp_status add_storage(cvp_owned *matrix, const cvp_home *home, const cvp_allocator *preferred) {
    cvp_storage *storage = malloc(sizeof *storage);
    if (!storage)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory to record a matrix");
    *storage = (cvp_storage){.references = 1, .bytes = cvp_span_bytes(&matrix->view), .home = *home};
    const cvp_status status = allocate(storage, preferred);
    if (status.code != CVP_OK) {
        free(storage);
        return status;
    }
    const int32_t alignment = cvp_type_size(matrix->view.type);
    if ((uintptr_t)storage->data % (uintptr_t)alignment != 0) {
        free_storage(storage);
        return cvp_fail(CVP_BAD_ARGUMENT, "allocator: gave an address that is not a multiple of %d", alignment);
    }
    matrix->storage = storage;
    matrix->view.data = storage->data;
    return cvp_ok();
}

bool cvp_owned_fits(const cvp_owned *matrix, const cvp_home *home, const cvp_mat *shape) {
    const cvp_mat *view = &matrix->view;
    return matrix->storage && matrix->storage->home.device == home->device && view->memory == home->standard.memory &&
           view->rows == shape->rows && view->cols == shape->cols && view->channels == shape->channels &&
           view->type == shape->type;
}

cvp_status cvp_owned_draft(const cvp_owned *matrix, const cvp_home *home, const cvp_mat *shape, cvp_owned *draft) {
    *draft = (cvp_owned){0};
    if (cvp_owned_fits(matrix, home, shape))
        return cvp_owned_share(matrix, draft);
    CVP_TRY(cvp_check_shape("matrix", shape));

    cvp_mat view = cvp_mat_view(NULL, shape->rows, shape->cols, shape->channels, shape->type, home->standard.memory);
    if (view.rows > 1 && view.cols > 1)
        view.pitch = cvp_round_up(view.pitch, home->pitch_multiple);
    cvp_owned made = {.view = view, .place = {.parent_rows = view.rows, .parent_cols = view.cols}};
    if (!cvp_is_empty(&view))
        CVP_TRY(add_storage(&made, home, matrix->allocator));
    *draft = made;
    return cvp_ok();
}

void cvp_owned_move(cvp_owned *from, cvp_owned *to) {
    cvp_owned_release(to);
    *to = (cvp_owned){.view = from->view, .place = from->place, .allocator = to->allocator, .storage = from->storage};
    *from = (cvp_owned){.allocator = from->allocator};
}

cvp_status cvp_owned_create(cvp_owned *matrix, const cvp_home *home, cvp_mat shape) {
    if (!matrix)
        return cvp_fail(CVP_BAD_ARGUMENT, "matrix: is NULL");
    cvp_owned draft;
    CVP_TRY(cvp_owned_draft(matrix, home, &shape, &draft));
    cvp_owned_move(&draft, matrix);
    return cvp_ok();
}

cvp_status cvp_owned_create_host(cvp_owned *matrix, int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    const cvp_home home = cvp_host_home();
    return cvp_owned_create(matrix, &home, cvp_mat_view(NULL, rows, cols, channels, type, CVP_HOST));
}

void cvp_owned_release(cvp_owned *matrix) {
    if (!matrix)
        return;
    cvp_storage *storage = matrix->storage;
    *matrix = (cvp_owned){.allocator = matrix->allocator};
    /* Acquire and release, so that every other owner's writes precede the freeing. */
    if (storage && atomic_fetch_sub_explicit(&storage->references, 1, memory_order_acq_rel) == 1)
        free_storage(storage);
}

cvp_status cvp_owned_share(const cvp_owned *src, cvp_owned *dst) {
    if (!src || !dst)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is NULL", src ? "dst" : "src");
    cvp_owned copy = *src;
    if (copy.storage)
        atomic_fetch_add_explicit(&copy.storage->references, 1, memory_order_relaxed);
    cvp_owned_move(&copy, dst);
    return cvp_ok();
}

int64_t cvp_owned_references(const cvp_owned *matrix) {
    return matrix && matrix->storage ? atomic_load(&matrix->storage->references) : 0;
}

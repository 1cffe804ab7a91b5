#include "gpu/runtime/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "gpu/runtime/device.h"

/* Blocks are powers of two. A request beyond this share of the pool is served exactly, and not kept. */
enum { SIZE_CLASSES = 64, SMALLEST_CLASS = 12, LARGEST_SHARE = 16 };

typedef struct idle_block {
    struct idle_block *next;
    void *data;
} idle_block;

static struct {
    pthread_mutex_t lock;
    _Atomic int64_t most_idle_bytes;
    _Atomic int64_t lent_bytes; /* as they were asked for */
    int64_t idle_bytes;
    idle_block *idle[SIZE_CLASSES];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

void cvp_pool_enable(int64_t most_idle_bytes) {
    pool.most_idle_bytes = most_idle_bytes;
}

bool cvp_pool_takes(int64_t bytes) {
    return bytes <= pool.most_idle_bytes / LARGEST_SHARE;
}

static int64_t bytes_of(int32_t size_class) {
    return INT64_C(1) << size_class;
}

static int32_t class_of(int64_t bytes) {
    int32_t size_class = SMALLEST_CLASS;
    while (bytes_of(size_class) < bytes)
        size_class++;
    return size_class;
}

static void *take_idle(int32_t size_class) {
    pthread_mutex_lock(&pool.lock);
    idle_block *block = pool.idle[size_class];
    if (block) {
        pool.idle[size_class] = block->next;
        pool.idle_bytes -= bytes_of(size_class);
    }
    pthread_mutex_unlock(&pool.lock);
    void *data = block ? block->data : NULL;
    free(block);
    return data;
}

static bool keep_idle(void *data, int32_t size_class) {
    pthread_mutex_lock(&pool.lock);
    const bool has_room = pool.idle_bytes + bytes_of(size_class) <= pool.most_idle_bytes;
    idle_block *block = has_room ? malloc(sizeof *block) : NULL;
    if (block) {
        *block = (idle_block){pool.idle[size_class], data};
        pool.idle[size_class] = block;
        pool.idle_bytes += bytes_of(size_class);
    }
    pthread_mutex_unlock(&pool.lock);
    return block != NULL;
}

/* Freeing waits for the whole device, so a few large blocks go, and not the many small ones that keep coming back. */
static bool free_larger_idle(int32_t size_class) {
    for (int32_t larger = SIZE_CLASSES - 1; larger > size_class; larger--) {
        void *data = take_idle(larger);
        if (data)
            return cudaFree(data) == cudaSuccess;
    }
    return false;
}

static bool keep_or_make_room(void *data, int32_t size_class) {
    return keep_idle(data, size_class) || (free_larger_idle(size_class) && keep_idle(data, size_class));
}

/* Whether there was anything to free. */
static bool free_idle(void) {
    bool has_freed = false;
    for (int32_t size_class = SMALLEST_CLASS; size_class < SIZE_CLASSES; size_class++) {
        for (void *data; (data = take_idle(size_class));) {
            (void)cudaFree(data);
            has_freed = true;
        }
    }
    return has_freed;
}

static cudaError_t take(void **data, int64_t bytes) {
    if (cvp_pool_takes(bytes)) {
        *data = take_idle(class_of(bytes));
        if (*data)
            return cudaSuccess;
        bytes = bytes_of(class_of(bytes));
    }
    const cudaError_t error = cudaMalloc(data, (size_t)bytes);
    if (error != cudaErrorMemoryAllocation || !free_idle())
        return error;
    (void)cudaGetLastError();
    return cudaMalloc(data, (size_t)bytes);
}

cudaError_t cvp_pool_allocate(void **data, int64_t bytes) {
    const int64_t lent_before = atomic_fetch_add(&pool.lent_bytes, bytes);
    const cudaError_t error =
        bytes > cvp_device_memory_limit() - lent_before ? cudaErrorMemoryAllocation : take(data, bytes);
    if (error != cudaSuccess)
        pool.lent_bytes -= bytes;
    return error;
}

cudaError_t cvp_pool_free(void *data, int64_t bytes) {
    if (data)
        pool.lent_bytes -= bytes;
    return data && cvp_pool_takes(bytes) && keep_or_make_room(data, class_of(bytes)) ? cudaSuccess : cudaFree(data);
}

#include "harness/engine/devices/buffers.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "harness/base/memory.h"

typedef struct named_buffer {
    struct named_buffer *next;
    const cvp_device_table *owner;
    void *handle, *data;
    size_t bytes;
    bool is_located;
    int64_t located_offset; /* the latest */
} named_buffer;

static named_buffer *buffers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* An empty view may begin at a buffer's very end, so that address is the buffer's too. */
static size_t reserved_bytes(const named_buffer *b) {
    return b->bytes + 1;
}

/* The link to the buffer that holds the address, or else the list's end. */
static named_buffer **link_to(const void *data) {
    named_buffer **link = &buffers;
    while (*link && (uintptr_t)data - (uintptr_t)(*link)->data >= reserved_bytes(*link))
        link = &(*link)->next;
    return link;
}

cvp_status buffer_allocate(const plugin_device *d, int64_t bytes, void **data) {
    named_buffer made = {.owner = d->table, .bytes = (size_t)cvp_max(bytes, 1)};
    CVP_TRY(terminated(d->table->allocate(d->handle, (int64_t)made.bytes, &made.handle)));
    if (!made.handle)
        return cvp_fail(CVP_OUT_OF_MEMORY, "the plug-in gave no buffer of %" PRId64 " bytes", bytes);
    made.data = mmap(NULL, reserved_bytes(&made), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made.data == MAP_FAILED) {
        d->table->release(d->handle, made.handle);
        return cvp_fail(CVP_OUT_OF_MEMORY, "no addresses for %" PRId64 " bytes", bytes);
    }
    named_buffer *kept = allocate(1, sizeof *kept);
    pthread_mutex_lock(&lock);
    made.next = buffers;
    *kept = made;
    buffers = kept;
    pthread_mutex_unlock(&lock);
    *data = made.data;
    return cvp_ok();
}

void buffer_release(const plugin_device *d, void *data) {
    pthread_mutex_lock(&lock);
    named_buffer **link = link_to(data), *gone = *link;
    if (gone)
        *link = gone->next;
    pthread_mutex_unlock(&lock);
    if (!gone)
        return;
    d->table->release(d->handle, gone->handle);
    munmap(gone->data, reserved_bytes(gone));
    free(gone);
}

static cvp_device_place find(const void *data, bool is_for_plugin) {
    cvp_device_place place = {0};
    pthread_mutex_lock(&lock);
    named_buffer *found = *link_to(data);
    if (found)
        place = (cvp_device_place){found->handle, (const uint8_t *)data - (const uint8_t *)found->data};
    if (found && is_for_plugin) {
        found->is_located = true;
        found->located_offset = place.offset;
    }
    pthread_mutex_unlock(&lock);
    return place;
}

cvp_device_place buffer_place(const void *data) {
    return find(data, false);
}

cvp_device_place buffer_locate(const void *data) {
    return find(data, true);
}

/* The lock is not held over a read, which may wait for a thread of the plug-in that locates a view. */
cvp_status buffers_touch(const plugin_device *d) {
    cvp_device_place *places = NULL;
    int64_t count = 0;
    pthread_mutex_lock(&lock);
    for (const named_buffer *b = buffers; b; b = b->next) {
        if (b->owner != d->table || !b->is_located)
            continue;
        places = grow(places, count, sizeof *places);
        places[count++] = (cvp_device_place){b->handle, cvp_min(b->located_offset, (int64_t)b->bytes - 1)};
    }
    pthread_mutex_unlock(&lock);
    cvp_status status = cvp_ok();
    uint8_t byte;
    for (int64_t i = 0; i < count && status.code == CVP_OK; i++)
        status = terminated(d->table->read(d->handle, &byte, places[i], sizeof byte));
    free(places);
    return status;
}

#include "harness/engine/calls/device_platform.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/calls/device_clock.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/devices/buffers.h"

typedef struct device_platform {
    host_platform host;
    plugin_device device;
    device_clock clock;
    bool is_sibling; /* and so leaves the device open */
} device_platform;

static const plugin_device *device_of(const cvp_platform *self) {
    return &((const device_platform *)self)->device;
}

static cvp_status allocate_buffer(cvp_platform *self, int64_t bytes, void **data) {
    return buffer_allocate(device_of(self), bytes, data);
}

static cvp_status wait_for_device(cvp_platform *self) {
    const plugin_device *d = device_of(self);
    return terminated(d->table->wait(d->handle));
}

/* A call that was wrong may have left work behind. */
static void release_buffer(cvp_platform *self, void *data, int64_t bytes) {
    (void)bytes;
    wait_for_device(self);
    buffer_release(device_of(self), data);
}

static cvp_status read_bytes(const plugin_device *d, void *to, const void *from, int64_t bytes) {
    return terminated(d->table->read(d->handle, to, buffer_place(from), bytes));
}

static cvp_status write_bytes(const plugin_device *d, void *to, const void *from, int64_t bytes) {
    return terminated(d->table->write(d->handle, buffer_place(to), from, bytes));
}

/* Copies bytes of the device into new memory. Free that whatever this returns. */
static cvp_status fetch_bytes(cvp_platform *self, const void *data, int64_t bytes, cvp_mat *fetched) {
    *fetched = cvp_mat_view(NULL, 1, bytes, 1, CVP_U8, CVP_HOST);
    CVP_TRY(wait_for_device(self));
    CVP_TRY(host_matrix("a copy from the device", *fetched, fetched));
    return read_bytes(device_of(self), fetched->data, data, bytes);
}

static bool is_packed(const cvp_mat *view) {
    return cvp_span_bytes(view) == view->rows * cvp_row_bytes(view);
}

/* What lies between the rows on the device makes the round trip too. */
static cvp_status copy_through_host(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    const bool is_upload = to->memory == CVP_DEVICE;
    cvp_mat relay = is_upload ? *to : *from, span;
    cvp_status status = fetch_bytes(self, relay.data, cvp_span_bytes(&relay), &span);
    relay.data = span.data;
    if (status.code == CVP_OK)
        copy_rows(is_upload ? &relay : to, is_upload ? from : &relay);
    if (status.code == CVP_OK && is_upload)
        status = write_bytes(device_of(self), to->data, span.data, span.cols);
    free(span.data);
    return status;
}

static cvp_status copy(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    const int64_t bytes = cvp_span_bytes(from);
    if (bytes > 0 && !(is_packed(to) && is_packed(from)))
        return copy_through_host(self, to, from);
    CVP_TRY(wait_for_device(self));
    if (bytes == 0)
        return cvp_ok();
    return to->memory == CVP_DEVICE ? write_bytes(device_of(self), to->data, from->data, bytes)
                                    : read_bytes(device_of(self), to->data, from->data, bytes);
}

static cvp_status copy_bytes(cvp_platform *self, void *to, const void *from, int64_t bytes) {
    if (bytes == 0)
        return cvp_ok();
    cvp_mat relay = {0};
    cvp_status status = fetch_bytes(self, from, bytes, &relay);
    if (status.code == CVP_OK)
        status = write_bytes(device_of(self), to, relay.data, bytes);
    free(relay.data);
    return status;
}

/* `found` may lie on either side. */
static cvp_status store_difference(const plugin_device *d, cvp_difference difference, cvp_difference *found) {
    if (buffer_place(found).buffer)
        return write_bytes(d, found, &difference, sizeof difference);
    *found = difference;
    return cvp_ok();
}

static cvp_status compare_bytes(cvp_platform *self, const void *first, const void *second, int64_t bytes,
                                cvp_difference *found) {
    if (bytes == 0)
        return cvp_ok();
    cvp_mat a = {0}, b = {0};
    cvp_status status = fetch_bytes(self, first, bytes, &a);
    if (status.code == CVP_OK)
        status = fetch_bytes(self, second, bytes, &b);
    if (status.code == CVP_OK)
        status = store_difference(device_of(self), difference_between(a.data, b.data, bytes), found);
    free(a.data);
    free(b.data);
    return status;
}

static cvp_status start_sample(cvp_platform *self, bool cold, bool hold, const cvp_errand *ahead) {
    (void)cold;
    (void)hold;
    CVP_TRY(cvp_run_errand(ahead));
    return clock_start(&((device_platform *)self)->clock);
}

static cvp_status finish_sample(cvp_platform *self, const cvp_errand *behind, cvp_sample *sample) {
    CVP_TRY(clock_stop(&((device_platform *)self)->clock, sample));
    return cvp_run_errand(behind);
}

static cvp_status open_sibling(const cvp_platform *self, cvp_platform **sibling) {
    device_platform *made = allocate(1, sizeof *made);
    *made = (device_platform){.host.table = *self, .device = *device_of(self), .is_sibling = true};
    made->clock.device = &made->device;
    *sibling = &made->host.table;
    return cvp_ok();
}

static void close_platform(cvp_platform *self) {
    if (!((device_platform *)self)->is_sibling)
        device_close(device_of(self));
    free(self);
}

static const cvp_platform WITH_BUFFERS = {
    .memory = CVP_DEVICE,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .copy = copy,
    .enqueue_fetch = copy,
    .enqueue_copy = copy_bytes,
    .enqueue_compare = compare_bytes,
    .wait = wait_for_device,
    .start_sample = start_sample,
    .finish_sample = finish_sample,
};

static const char *timing_method(const cvp_device_table *table, cvp_memory memory) {
    if (memory == CVP_HOST)
        return "wall clock, with the plug-in's copies";
    return table->start_clock ? "the plug-in's clock, held to the wall clock, warm caches" : "wall clock, warm caches";
}

cvp_status open_device_platform(const cvp_device_table *table, cvp_memory memory, int32_t index,
                                cvp_platform **platform) {
    plugin_device device;
    CVP_TRY(device_open(&device, table, index, buffer_locate));
    device_platform *made = allocate(1, sizeof *made);
    made->device = device;
    made->clock.device = &made->device;
    cvp_platform *p = *platform = &made->host.table;
    *p = memory == CVP_DEVICE ? WITH_BUFFERS : host_functions();
    p->device = index;
    p->stream = device.handle;
    p->info = device.info;
    append_text(p->info.timing, sizeof p->info.timing, "%s", timing_method(table, memory));
    p->open_sibling = open_sibling;
    p->close = close_platform;
    return cvp_ok();
}

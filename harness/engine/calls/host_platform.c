#include "harness/engine/calls/host_platform.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/memory.h"

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void copy_rows(const cvp_mat *to, const cvp_mat *from) {
    const int64_t bytes = cvp_row_bytes(from), rows = bytes > 0 ? from->rows : 0;
#pragma omp parallel for if (rows * bytes > PARALLEL_BYTES)
    for (int64_t row = 0; row < rows; row++)
        memcpy(cvp_row(to, row), cvp_row(from, row), (size_t)bytes);
}

/* The memory ends exactly where a protected page begins, and another lies before its first page. */
static cvp_status map_fenced(cvp_platform *self, int64_t bytes, void **data) {
    (void)self;
    const int64_t page = sysconf(_SC_PAGESIZE), usable = cvp_round_up(bytes, page);
    uint8_t *mapped = mmap(NULL, (size_t)(usable + 2 * page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped != MAP_FAILED && mprotect(mapped + page, (size_t)usable, PROT_READ | PROT_WRITE) == 0) {
        madvise(mapped + page, (size_t)usable, MADV_HUGEPAGE);
        *data = mapped + page + usable - bytes;
        return cvp_ok();
    }
    if (mapped != MAP_FAILED)
        munmap(mapped, (size_t)(usable + 2 * page));
    return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for %" PRId64 " bytes", bytes);
}

static void unmap_fenced(cvp_platform *self, void *data, int64_t bytes) {
    (void)self;
    const int64_t page = sysconf(_SC_PAGESIZE), usable = cvp_round_up(bytes, page);
    munmap((uint8_t *)data + bytes - usable - page, (size_t)(usable + 2 * page));
}

static cvp_status copy(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    (void)self;
    copy_rows(to, from);
    return cvp_ok();
}

static cvp_status nothing_to_wait_for(cvp_platform *self) {
    (void)self;
    return cvp_ok();
}

static cvp_status copy_bytes(cvp_platform *self, void *to, const void *from, int64_t bytes) {
    (void)self;
    memcpy(to, from, (size_t)bytes);
    return cvp_ok();
}

cvp_difference difference_between(const uint8_t *a, const uint8_t *b, int64_t bytes) {
    cvp_difference found = {0};
    if (memcmp(a, b, (size_t)bytes) == 0)
        return found;
    for (int64_t at = 0; at < bytes; at++)
        if (a[at] != b[at])
            found = (cvp_difference){found.bytes + 1, (uint64_t)at << 8 | (uint64_t)(a[at] ^ b[at])};
    return found;
}

static cvp_status compare_bytes(cvp_platform *self, const void *first, const void *second, int64_t bytes,
                                cvp_difference *found) {
    (void)self;
    *found = difference_between(first, second, bytes);
    return cvp_ok();
}

/* CPU caches stay warm: that favours the reference, and so understates speed-ups. */
static cvp_status start_sample(cvp_platform *self, bool cold, bool hold, const cvp_errand *ahead) {
    (void)cold;
    (void)hold;
    CVP_TRY(cvp_run_errand(ahead));
    ((host_platform *)self)->started = monotonic_seconds();
    return cvp_ok();
}

static cvp_status finish_sample(cvp_platform *self, const cvp_errand *behind, cvp_sample *sample) {
    *sample = (cvp_sample){.ns = (monotonic_seconds() - ((host_platform *)self)->started) * 1e9};
    return cvp_run_errand(behind);
}

static cvp_status open_sibling(const cvp_platform *self, cvp_platform **sibling) {
    (void)self;
    *sibling = open_host_platform();
    return cvp_ok();
}

static void close_platform(cvp_platform *self) {
    free(self);
}

cvp_platform host_functions(void) {
    return (cvp_platform){
        .memory = CVP_HOST,
        .allocate = map_fenced,
        .release = unmap_fenced,
        .copy = copy,
        .enqueue_copy = copy_bytes,
        .enqueue_compare = compare_bytes,
        .enqueue_fetch = copy,
        .wait = nothing_to_wait_for,
        .start_sample = start_sample,
        .finish_sample = finish_sample,
        .open_sibling = open_sibling,
        .close = close_platform,
    };
}

cvp_platform *open_host_platform(void) {
    host_platform *host = allocate(1, sizeof *host);
    host->table = host_functions();
    return &host->table;
}

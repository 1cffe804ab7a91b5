#include "harness/base/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/memory_limit.h"

enum { LARGE_BYTES = 4 << 20 };

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("cvparity: out of memory\n", stderr);
        exit(3);
    }
    return memory;
}

void *allocate(int64_t count, size_t item_size) {
    return or_exit(calloc((size_t)cvp_max(count, 1), item_size));
}

void *grow(void *items, int64_t count, size_t item_size) {
    const bool is_full = (count & (count - 1)) == 0;
    return is_full ? or_exit(reallocarray(items, (size_t)cvp_max(2 * count, 1), item_size)) : items;
}

char *vformat_text(const char *format, va_list arguments) {
    char *text = NULL;
    const int32_t length = vasprintf(&text, format, arguments);
    return or_exit(length < 0 ? NULL : text);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}

FILE *text_stream(char **text, size_t *size) {
    return or_exit(open_memstream(text, size));
}

/* Faulting small pages in takes longer than filling and judging them. */
static void ask_for_huge_pages(uint8_t *data, size_t bytes) {
    const size_t into_page = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise(data - into_page, bytes + into_page, MADV_HUGEPAGE);
}

double matrix_bytes(const cvp_mat *shape) {
    return (double)shape->rows * (double)shape->cols * shape->channels * cvp_type_size(shape->type);
}

cvp_status host_matrix(const char *name, cvp_mat shape, cvp_mat *mat) {
    const double bytes = matrix_bytes(&shape);
    const cvp_status admitted = memory_admits("it", bytes);
    void *data = admitted.code == CVP_OK ? malloc((size_t)bytes + 1) : NULL;
    if (data && bytes > LARGE_BYTES)
        ask_for_huge_pages(data, (size_t)bytes);
    *mat = cvp_mat_view(data, shape.rows, shape.cols, shape.channels, shape.type, CVP_HOST);
    if (data)
        return cvp_ok();
    return cvp_fail(CVP_OUT_OF_MEMORY, "%s: %" PRId64 " x %" PRId64 ": %s", name, shape.rows, shape.cols,
                    admitted.code == CVP_OK ? "out of memory" : admitted.message);
}

/* Allocation for the harness's own bookkeeping, which cannot go on without it: these exit with code 3 and a message.
 * Matrices, whose size the user chooses, go through host_matrix instead. */
#ifndef HARNESS_BASE_MEMORY_H
#define HARNESS_BASE_MEMORY_H

#include <stdarg.h>
#include <stdio.h>

#include "core/base/view.h"

/* Zeroed; never NULL, even for no items. */
void *allocate(int64_t count, size_t item_size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown through this call. */
void *grow(void *items, int64_t count, size_t item_size) __attribute__((returns_nonnull));

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *vformat_text(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));

/* A stream that collects text; close it, then use and free `*text`. */
FILE *text_stream(char **text, size_t *size) __attribute__((returns_nonnull));

/* Of its values alone; a double, since the shape may be absurd. */
double matrix_bytes(const cvp_mat *shape);

/* A contiguous host matrix like `shape`, not filled; free its data. Refuses what memory_admits refuses. */
cvp_status host_matrix(const char *name, cvp_mat shape, cvp_mat *mat);

#endif

/* What the libFuzzer targets share. NAME_fuzz.c is a target, and seeds/NAME/ holds its first inputs. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "core/base/view.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define EXPECT(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))
_Noreturn void broken(const char *file, int32_t line, const char *condition);

/* Whether the status is CVP_OK. Any other must have a message. */
bool accepted(cvp_status status);

/* A folder that lasts until the program exits. */
const char *scratch_folder(void);

/* Writes a file there. The path lasts until the next call. */
const char *scratch_file(const char *name, const void *data, size_t size);

/* The input up to its first zero; free it. */
char *as_text(const uint8_t *data, size_t size);

/* In shape, type and bytes; both are contiguous. */
bool are_equal(const cvp_mat *a, const cvp_mat *b);

#endif

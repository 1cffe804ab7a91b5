/* The rows that were read, each behind its length, are the whole file. */
#include "harness/formats/input_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.bvecs", "a.fvecs", "a.ivecs"};
    for (int32_t i = 0; i < CVP_COUNT(names); i++) {
        array a;
        if (!accepted(input_file_read(scratch_file(names[i], data, size), &(reading){0}, &a)))
            continue;
        const int32_t length = (int32_t)a.mat.cols;
        const size_t bytes = (size_t)cvp_row_bytes(&a.mat), record = sizeof length + bytes;
        EXPECT((size_t)a.mat.rows * record == size);
        for (int64_t row = 0; row < a.mat.rows; row++) {
            const uint8_t *stored = data + (size_t)row * record;
            EXPECT(memcmp(stored, &length, sizeof length) == 0);
            EXPECT(memcmp(stored + sizeof length, cvp_row(&a.mat, row), bytes) == 0);
        }
        free(a.mat.data);
    }
    return 0;
}

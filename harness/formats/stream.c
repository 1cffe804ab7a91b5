#include "harness/formats/stream.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "harness/base/memory_limit.h"
#include "harness/base/paths.h"

enum { BLOCK_BYTES = 1 << 16, BLOCKS_BETWEEN_CHECKS = 1024 };

cvp_status stream_open(const char *path, FILE **file) {
    *file = fopen(path, "rbe");
    return *file ? cvp_ok() : cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read", path));
}

int64_t stream_bytes_left(FILE *file) {
    struct stat found;
    return fstat(fileno(file), &found) == 0 && S_ISREG(found.st_mode) ? found.st_size - ftello(file) : -1;
}

bool stream_lacks(FILE *file, double bytes) {
    const int64_t left = stream_bytes_left(file);
    return left >= 0 && bytes > (double)left;
}

cvp_status stream_copy(FILE *file, FILE **copy) {
    *copy = fdopen(memfd_create("input", MFD_CLOEXEC), "w+b");
    if (!*copy)
        return io_failure("copy", "a pipe");
    uint8_t block[BLOCK_BYTES];
    for (int64_t blocks = 1; !feof(file) && !ferror(file) && !ferror(*copy); blocks++) {
        if (blocks % BLOCKS_BETWEEN_CHECKS == 0)
            CVP_TRY(memory_admits("what has come so far", (double)blocks * BLOCK_BYTES));
        fwrite(block, 1, fread(block, 1, sizeof block, file), *copy);
    }
    return ferror(file) || ferror(*copy) || fseeko(*copy, 0, SEEK_SET) != 0 ? io_failure("copy", "a pipe") : cvp_ok();
}

cvp_status name_read_failure(cvp_status status, FILE *file, const char *path) {
    if (status.code == CVP_OK)
        return status;
    return ferror(file) ? cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read", path))
                        : cvp_fail(status.code, "cannot read '%s': %s", path, status.message);
}

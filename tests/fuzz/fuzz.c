#include "tests/fuzz/fuzz.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/base/memory.h"

static char *folder, *last_path;

void broken(const char *file, int32_t line, const char *condition) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

bool accepted(cvp_status status) {
    EXPECT(status.code == CVP_OK || status.message[0] != '\0');
    return status.code == CVP_OK;
}

static void remove_folder(void) {
    DIR *listing = opendir(folder);
    EXPECT(listing);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

const char *scratch_folder(void) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = format_text("%s/cvparity-fuzz-XXXXXX", parent ? parent : "/tmp");
        EXPECT(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *scratch_file(const char *name, const void *data, size_t size) {
    free(last_path);
    last_path = format_text("%s/%s", scratch_folder(), name);
    unlink(last_path); /* ext4 would write a truncated file through to the disk */
    FILE *file = fopen(last_path, "wbe");
    EXPECT(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return last_path;
}

char *as_text(const uint8_t *data, size_t size) {
    return memcpy(allocate((int64_t)size + 1, 1), data, size);
}

bool are_equal(const cvp_mat *a, const cvp_mat *b) {
    return a->rows == b->rows && a->cols == b->cols && a->channels == b->channels && a->type == b->type &&
           (cvp_is_empty(a) || memcmp(a->data, b->data, (size_t)cvp_span_bytes(a)) == 0);
}

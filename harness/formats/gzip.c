#include "harness/formats/gzip.h"

#include <stdlib.h>
#include <zlib.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"

static cvp_status unpack(gzFile packed, const char *path, int32_t most_mib, FILE *unpacked) {
    char block[1 << 16];
    int64_t total = 0;
    for (int32_t count; (count = gzread(packed, block, sizeof block)) > 0;) {
        total += count;
        if (total > (int64_t)most_mib << 20)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is too large: the limit for such a file is %d MiB", path, most_mib);
        if (fwrite(block, (size_t)count, 1, unpacked) != 1)
            return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the text of '%s'", path);
    }
    int error = Z_OK;
    const char *cause = gzerror(packed, &error); /* it names the file */
    return error == Z_OK ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "cannot unpack %s", cause);
}

cvp_status gzip_text_read(const char *path, int32_t most_mib, char **text) {
    *text = NULL;
    gzFile packed = gzopen(path, "rbe");
    if (!packed)
        return cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read", path));
    char *bytes = NULL;
    size_t size = 0;
    FILE *unpacked = text_stream(&bytes, &size);
    cvp_status status = unpack(packed, path, most_mib, unpacked);
    fclose(unpacked);
    gzclose(packed);
    if (status.code == CVP_OK)
        status = cvp_text_decode(path, bytes, size, text);
    free(bytes);
    return status;
}

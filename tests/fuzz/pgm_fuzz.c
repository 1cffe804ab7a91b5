/* A PGM has no more pixels than bytes, and as a mask differs only where a faint pixel would vanish. */
#include <stdio.h>
#include <string.h>

#include "harness/formats/picture.h"
#include "tests/fuzz/fuzz.h"

/* None for all 16 bits. Otherwise it names the range that the reading as bytes scaled. */
static bool has_only_its_range_remarked(const array *deep, const array *narrow) {
    const char *range = narrow->remarks.text, *end = strstr(range, " are scaled to 8 bits");
    short_text wanted = {""};
    if (end)
        snprintf(wanted.text, sizeof wanted.text, "%.*s are kept unscaled in 16 bits", (int)(end - range), range);
    return strcmp(deep->remarks.text, wanted.text) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || data[0] != 'P')
        return 0;
    const char *path = scratch_file("a.pgm", data, size);
    cvp_mat grey;
    if (!accepted(picture_read_grey(path, &grey)))
        return 0;
    EXPECT(!cvp_is_empty(&grey) && cvp_span_bytes(&grey) < (int64_t)size);
    array as_mask, deep;
    EXPECT(accepted(picture_read(path, PICTURE_MASK, &as_mask)) &&
           accepted(picture_read(path, PICTURE_ANY_DEPTH, &deep)));
    const cvp_mat mask = as_mask.mat;
    EXPECT(mask.rows == grey.rows && mask.cols == grey.cols);
    EXPECT(deep.mat.type == CVP_U16 ? has_only_its_range_remarked(&deep, &as_mask) : are_equal(&deep.mat, &grey));
    free(deep.mat.data);
    for (int64_t i = 0; i < cvp_span_bytes(&grey); i++) {
        const uint8_t pixel = ((const uint8_t *)grey.data)[i], allowed = ((const uint8_t *)mask.data)[i];
        EXPECT(allowed == pixel || (pixel == 0 && allowed == 1));
    }
    free(grey.data);
    free(mask.data);
    return 0;
}

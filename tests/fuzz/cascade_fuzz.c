/* A cascade that compiles passes validation, and runs on a small image without being found corrupt. */
#include "cvparity/cascade.h"
#include "harness/base/random.h"
#include "tests/fuzz/fuzz.h"

enum { MARGIN = 5, MOST_SIDE = CVP_CASCADE_MAX_WINDOW + MARGIN, CAPACITY = 4 };

static void detect(const cvp_cascade *cascade) {
    const int64_t rows = cascade->shape.height + MARGIN, cols = cascade->shape.width + MARGIN;
    uint8_t pixels[MOST_SIDE * MOST_SIDE];
    for (int64_t i = 0; i < rows * cols; i++)
        pixels[i] = (uint8_t)random_bits(0, (uint64_t)i);
    cvp_cascade_object objects[CAPACITY];
    int32_t count = 0;
    cvp_cascade_detect_args args = CVP_CASCADE_DETECT_DEFAULTS;
    args.src = cvp_mat_view(pixels, rows, cols, 1, CVP_U8, CVP_HOST);
    args.cascade = *cascade;
    args.dst = cvp_mat_view(objects, CAPACITY, CVP_CASCADE_OBJECT_COLUMNS, 1, CVP_S32, CVP_HOST);
    args.count = cvp_mat_view(&count, 1, 1, 1, CVP_S32, CVP_HOST);
    EXPECT(accepted(cvp_ref_cascade_detect(&args)) && count >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cvp_cascade cascade;
    if (accepted(cvp_cascade_parse((const char *)data, (int64_t)size, &cascade))) {
        detect(&cascade);
        cvp_cascade_free(&cascade);
    }
    return 0;
}

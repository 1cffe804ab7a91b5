/* One level of the detector's pyramid: the image at a scale, as integrals. */
#ifndef REF_CPU_CASCADE_LEVEL_H
#define REF_CPU_CASCADE_LEVEL_H

#include "core/base/view.h"

/* Each integral has rows + 1 rows of cols + 1 sums, which may wrap. The arrays suit every level of one image. */
typedef struct cvp_level {
    int64_t rows, cols;
    uint8_t *pixels;
    uint32_t *sums, *squares;
    uint32_t *tilted; /* optional: at (x, y), the triangle that opens upwards from the pixel (x - 1, y - 1) */
    struct cvp_level_tap *taps;
} cvp_level;

/* Close it whatever this returns. */
cvp_status cvp_level_open(cvp_level *level, const cvp_mat *src, bool with_tilted);
void cvp_level_fill(cvp_level *level, const cvp_mat *src, float scale);
void cvp_level_close(cvp_level *level);

#endif

#include "harness/routines/surf/borderline.h"

#include <string.h>

#include "core/base/view.h"
#include "cvparity/surf_stages.h"
#include "harness/base/random.h"

typedef enum peak_kind { AT_THRESHOLD, PLATEAU, SYMMETRIC, TIED_SIZE, PEAK_KINDS } peak_kind;

/* Peaks this far apart share no neighbour. */
enum { SPACING = 4 };

/* `down` and `up` are the strides to the next row and to the next layer. */
static void plant(float *at, int64_t down, int64_t up, float threshold, uint64_t key) {
    const peak_kind kind = (peak_kind)random_below(key, 0, PEAK_KINDS);
    const float peak = kind == AT_THRESHOLD ? threshold : 6 * (threshold + 1);
    if (kind == PLATEAU)
        at[(random_below(key, 1, 3) - 1) * up + (random_below(key, 2, 3) - 1) * down + random_below(key, 3, 3) - 1] =
            peak;
    if (kind == AT_THRESHOLD)
        at[1] = peak / 2;
    if (kind == TIED_SIZE) /* a step of a quarter of a layer, which in the first octave is 1.5 pixels */
        at[random_below(key, 1, 2) ? up : -up] = 4 * (threshold + 1);
    *at = peak;
}

void make_borderline_stacks(cvp_surf_settings settings, int64_t image_rows, uint64_t key, const cvp_mat *responses,
                            const cvp_mat *traces) {
    const int64_t cols = responses->cols;
    memset(responses->data, 0, (size_t)cvp_span_bytes(responses));
    for (int64_t i = 0; i < traces->rows * cols; i++)
        ((float *)traces->data)[i] = (float)(random_below(key, (uint64_t)i, 3) - 1);

    for (int32_t octave = 0; octave < settings.octaves; octave++) {
        const int64_t rows = image_rows >> octave;
        for (int64_t row = 1; row + 1 < rows; row += SPACING) {
            for (int64_t col = 1; col + 1 < cols >> octave; col += SPACING) {
                key = random_bits(key, 0);
                const int32_t layer = 1 + (int32_t)random_below(key, 4, settings.layers);
                float *line = cvp_row(responses, cvp_surf_stack_row(image_rows, settings.layers, octave, layer) + row);
                plant(line + col, cols, rows * cols, settings.threshold, key);
            }
        }
    }
}

/* The judges' own rounding, and the reading of outputs as doubles. It shares no rounding with any backend. */
#ifndef HARNESS_JUDGES_VALUES_H
#define HARNESS_JUDGES_VALUES_H

#include "core/base/pieces.h"

/* Reads the piece's values, exactly, and returns their number. */
int64_t read_piece(const cvp_mat *mat, cvp_piece piece, double *values);

/* The same, but those that `mask` (one channel; may be NULL or not given) leaves out read as `unselected`. */
int64_t read_selected(const cvp_mat *mat, const cvp_mat *mask, double unselected, cvp_piece piece, double *values);

/* One value of u8, u16, s16 or f32, for judges that read here and there. `index` counts through all channels. */
static inline double read_value(const cvp_mat *mat, int64_t row, int64_t index) {
    const void *values = cvp_row(mat, row);
    if (mat->type == CVP_F32)
        return (double)((const float *)values)[index];
    return mat->type == CVP_U8    ? ((const uint8_t *)values)[index]
           : mat->type == CVP_U16 ? ((const uint16_t *)values)[index]
                                  : ((const int16_t *)values)[index];
}

/* Whether arithmetic on the type is done in f64, since f32 does not hold its values. */
static inline bool needs_f64(cvp_type type) {
    return type == CVP_S32 || type == CVP_F64;
}

/* Replaces each value by the nearest of the type, ties to even. Integers saturate and take 0 for NaN; floats overflow
 * to infinity. */
void round_values(cvp_type type, double *values, int64_t count);
double round_value(cvp_type type, double value);

/* -0 is not 0, and NaN matches any NaN. */
bool same_values(const double *a, const double *b, int64_t count);

/* Value `index` of a piece, for messages: "dst: row 3, column 5, channel 1". */
typedef struct value_place {
    char text[96];
} value_place;
value_place place_of(const char *name, const cvp_mat *mat, cvp_piece piece, int64_t index);

#endif

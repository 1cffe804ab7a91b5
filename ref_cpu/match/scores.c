#include "ref_cpu/match/scores.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hot.h"

#define SQUARE(difference) ((difference) * (difference))

#define NAME l1_u8
#define ELEMENT uint8_t
#define WIDE uint8_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM abs
#include "ref_cpu/match/scores_template.h"

#define NAME l1_s8
#define ELEMENT int8_t
#define WIDE int16_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM abs
#include "ref_cpu/match/scores_template.h"

#define NAME l1_u16
#define ELEMENT uint16_t
#define WIDE int32_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM abs
#include "ref_cpu/match/scores_template.h"

#define NAME l1_s16
#define ELEMENT int16_t
#define WIDE int32_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM abs
#include "ref_cpu/match/scores_template.h"

#define NAME l1_s32
#define ELEMENT int32_t
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM fabs
#include "ref_cpu/match/scores_template.h"

#define NAME l1_f32
#define ELEMENT float
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM fabs
#include "ref_cpu/match/scores_template.h"

#define NAME l2_u8
#define ELEMENT uint8_t
#define WIDE uint8_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

#define NAME l2_s8
#define ELEMENT int8_t
#define WIDE int8_t
#define SUM int32_t
#define SUM_IS_FLOAT 0
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

#define NAME l2_u16
#define ELEMENT uint16_t
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

#define NAME l2_s16
#define ELEMENT int16_t
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

#define NAME l2_s32
#define ELEMENT int32_t
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

#define NAME l2_f32
#define ELEMENT float
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

/* Moves the fields into those of an f32, with no branch, so that it vectorises. A subnormal first takes the lowest
 * exponent of the normals, and then loses the leading 1 that came with it. */
static inline float f32_of_f16(uint16_t half) {
    enum { SIGN = 0x8000, EXPONENT = 0x7c00, MORE_FRACTION_BITS = 13, FRACTION_BITS = 23, MORE_BIAS = 127 - 15 };
    const uint32_t is_subnormal = (half & EXPONENT) == 0, is_special = (half & EXPONENT) == EXPONENT;
    const uint32_t raise = MORE_BIAS + is_subnormal + MORE_BIAS * is_special;
    const uint32_t sign = (uint32_t)(half & SIGN) << 16, fields = (uint32_t)(half & ~SIGN) << MORE_FRACTION_BITS;
    const uint32_t bits[] = {sign | (fields + (raise << FRACTION_BITS)),
                             sign | is_subnormal * (raise << FRACTION_BITS)};
    float value, leading_one;
    memcpy(&value, &bits[0], sizeof value);
    memcpy(&leading_one, &bits[1], sizeof leading_one);
    return value - leading_one;
}

#define NAME l2_f16
#define ELEMENT uint16_t
#define VALUE f32_of_f16
#define WIDE double
#define SUM double
#define SUM_IS_FLOAT 1
#define TERM SQUARE
#include "ref_cpu/match/scores_template.h"

/* Differing bits do not depend on the element type. */
CVP_HOT static void hamming(cvp_score_block *block) {
    const int64_t bytes = cvp_row_bytes(&block->train);
    for (int32_t member = 0; member < CVP_SCORE_GROUP; member++) {
        const uint8_t *query = block->queries[member];
        for (int64_t row = 0; row < block->train.rows; row++) {
            const uint8_t *train = cvp_row(&block->train, row);
            int32_t bits = 0;
            int64_t i = 0;
            for (; i + 8 <= bytes; i += 8) {
                uint64_t q, t;
                memcpy(&q, query + i, sizeof q);
                memcpy(&t, train + i, sizeof t);
                bits += __builtin_popcountll(q ^ t);
            }
            for (; i < bytes; i++)
                bits += __builtin_popcount((uint32_t)(query[i] ^ train[i]));
            block->scores[member][row] = bits;
        }
    }
}

cvp_scorer cvp_scorer_for(cvp_type type, cvp_norm norm) {
    static const cvp_scorer scorers[][2] = {
        [CVP_U8] = {l1_u8, l2_u8},    [CVP_S8] = {l1_s8, l2_s8},    [CVP_U16] = {l1_u16, l2_u16},
        [CVP_S16] = {l1_s16, l2_s16}, [CVP_S32] = {l1_s32, l2_s32}, [CVP_F32] = {l1_f32, l2_f32},
        [CVP_F16] = {NULL, l2_f16},
    };
    return norm == CVP_NORM_HAMMING ? hamming : scorers[type][norm == CVP_NORM_L2];
}

/* A score is a distance before its root and its rounding, held as unsigned bits that order as the distances do: an
 * integer sum, or the bits of a float sum, which is never negative and whose NaN lies above its infinity. */
#ifndef GPU_MATCH_SCORE_H
#define GPU_MATCH_SCORE_H

#include <math.h>
#include <string.h>

#include "core/base/base.h"
#include "cvparity/match.h"

#ifdef __CUDACC__
#define CVP_HOST_DEVICE __host__ __device__
#else
#define CVP_HOST_DEVICE
#endif

/* s8 and s16 are packed as u8 and u16, which keeps their differences, and f16 as f32. */
typedef enum cvp_metric {
    CVP_L1_U8,
    CVP_L2_U8,
    CVP_L1_U16,
    CVP_L2_U16,
    CVP_L1_S32,
    CVP_L2_S32,
    CVP_L1_F32,
    CVP_L2_F32,
    CVP_HAMMING
} cvp_metric;

static inline cvp_metric cvp_metric_of(cvp_type type, cvp_norm norm) {
    if (norm == CVP_NORM_HAMMING)
        return CVP_HAMMING;
    const bool squares = norm == CVP_NORM_L2;
    if (type == CVP_F32 || type == CVP_F16)
        return squares ? CVP_L2_F32 : CVP_L1_F32;
    if (type == CVP_S32)
        return squares ? CVP_L2_S32 : CVP_L1_S32;
    if (type == CVP_U16 || type == CVP_S16)
        return squares ? CVP_L2_U16 : CVP_L1_U16;
    return squares ? CVP_L2_U8 : CVP_L1_U8;
}

/* Of an element as the kernels read it. */
static inline int32_t cvp_packed_size(cvp_type type) {
    return cvp_type_size(type == CVP_F16 ? CVP_F32 : type);
}

static inline int32_t cvp_score_bytes(cvp_metric metric) {
    return metric == CVP_L2_U16 || metric == CVP_L1_S32 || metric == CVP_L2_S32 ? 8 : 4;
}

/* The distance that the caller sees. Host and device round alike, so the host can turn a radius into a score. */
static inline CVP_HOST_DEVICE float cvp_reported_distance(cvp_metric metric, uint64_t score) {
    if (metric == CVP_L1_F32 || metric == CVP_L2_F32) {
        const uint32_t bits = (uint32_t)score;
        float sum;
        memcpy(&sum, &bits, sizeof sum);
        return metric == CVP_L2_F32 ? sqrtf(sum) : sum;
    }
    if (metric == CVP_L2_S32) {
        double sum;
        memcpy(&sum, &score, sizeof sum);
        return (float)sqrt(sum);
    }
    return metric == CVP_L2_U8 || metric == CVP_L2_U16 ? (float)sqrt((double)score) : (float)score;
}

#endif

#include "harness/routines/common/image_masks.h"

#include "core/base/pieces.h"
#include "harness/base/random.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/operands.h"

typedef enum mask_kind {
    NO_MASK,
    RANDOM_MASK,
    SPARSE_MASK,
    LAST_MASK,
    ZERO_MASK,
    FULL_MASK,
    CHANNEL_MASK,
    EMPTY_MASK
} mask_kind;

enum { SPARSE_ONE_IN = 64 };

const char *const image_mask_names[] = {"none", "random", "sparse", "last", "zero", "full", "channels", "empty", NULL};

static mask_kind mask_of(const test_case *c) {
    return case_has(c, "mask") ? (mask_kind)case_integer(c, "mask") : NO_MASK;
}

bool case_has_mask(const test_case *c) {
    return mask_of(c) != NO_MASK && mask_of(c) != EMPTY_MASK;
}

static cvp_mat mask_shape(const test_case *c) {
    const cvp_mat image = image_shape(c, CVP_U8);
    return shape_of(image.rows, image.cols, mask_of(c) == CHANNEL_MASK ? image.channels : 1, CVP_U8);
}

cvp_status add_image_mask(problem *p) {
    const mask_kind kind = mask_of(&p->c);
    if (kind == EMPTY_MASK)
        add_empty_mask(p);
    if (!case_has_mask(&p->c))
        return cvp_ok();
    cvp_mat mask;
    CVP_TRY(problem_add(p, "mask", ROLE_INPUT, mask_shape(&p->c), &mask));
    const uint64_t key = random_key(case_data_key(&p->c), "mask");
    const uint64_t chances = kind == FULL_MASK                        ? SPARSE_ONE_IN
                             : kind == SPARSE_MASK                    ? 1
                             : kind == LAST_MASK || kind == ZERO_MASK ? 0
                                                                      : SPARSE_ONE_IN / 2;
    const int64_t count = cvp_span_bytes(&mask);
    uint8_t *bytes = mask.data;
#pragma omp parallel for if (count > CVP_PARALLEL_PIECES * CVP_PIECE_VALUES)
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits(key, (uint64_t)i), non_zero = 1 + ((bits >> 32) * 255 >> 32);
        bytes[i] = (uint8_t)(non_zero * (bits % SPARSE_ONE_IN < chances));
    }
    if (kind == LAST_MASK && count > 0)
        bytes[count - 1] = 0x80;
    return cvp_ok();
}

cvp_status refuse_mask_per_channel(const test_case *c) {
    if (mask_of(c) == CHANNEL_MASK)
        return cvp_fail(CVP_BAD_ARGUMENT, "mask=channels: the mask of %s has one channel", c->suite->name);
    return cvp_ok();
}

double mask_share(const test_case *c) {
    const mask_kind kind = mask_of(c);
    return kind == LAST_MASK || kind == ZERO_MASK ? 0 : kind == SPARSE_MASK ? 1.0 / SPARSE_ONE_IN : 1;
}

double mask_bytes(const test_case *c) {
    const cvp_mat mask = mask_shape(c);
    return case_has_mask(c) ? (double)mask.rows * (double)mask.cols * mask.channels : 0;
}

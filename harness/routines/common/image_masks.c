#include "harness/routines/common/image_masks.h"

#include <string.h>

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
    EMPTY_MASK,
    FIRST_MASK,
    BLOCK_MASK,
    ROW_MASK
} mask_kind;

enum { SPARSE_ONE_IN = 64, BLOCKS_A_SIDE = 4, LONGEST_BLOCK = 150 };

const char *const image_mask_names[] = {"none",     "random", "sparse", "last",   "zero", "full",
                                        "channels", "empty",  "first",  "blocks", "rows", NULL};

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

/* Of SPARSE_ONE_IN pixels, how many are selected at random. */
static uint64_t chances_of(mask_kind kind) {
    if (kind == RANDOM_MASK || kind == CHANNEL_MASK)
        return SPARSE_ONE_IN / 2;
    return kind == FULL_MASK ? SPARSE_ONE_IN : kind == SPARSE_MASK;
}

static void fill_scattered(const cvp_mat *mask, mask_kind kind, uint64_t key) {
    const uint64_t chances = chances_of(kind);
    const int64_t count = cvp_span_bytes(mask);
    uint8_t *bytes = mask->data;
#pragma omp parallel for if (count > CVP_PARALLEL_PIECES * CVP_PIECE_VALUES)
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits(key, (uint64_t)i), non_zero = 1 + ((bits >> 32) * 255 >> 32);
        bytes[i] = (uint8_t)(non_zero * (bits % SPARSE_ONE_IN < chances));
    }
    if (kind == LAST_MASK)
        bytes[count - 1] = 0x80;
    if (kind == FIRST_MASK)
        bytes[0] = 1;
}

/* Half of the blocks are selected: never the first, and always the second. */
static void fill_blocks(const cvp_mat *mask, int64_t height, int64_t width, uint8_t value, uint64_t key) {
    const int64_t across = cvp_ceil_div(mask->cols, width);
    for (int64_t row = 0; row < mask->rows; row++) {
        int64_t block = row / height * across;
        for (int64_t col = 0; col < mask->cols; col += width, block++) {
            const bool is_selected = block < 2 ? block : random_below(key, (uint64_t)block, 2);
            memset((uint8_t *)cvp_row(mask, row) + col, is_selected ? value : 0,
                   (size_t)cvp_min(width, mask->cols - col));
        }
    }
}

static int64_t block_side(int64_t side) {
    return cvp_min(cvp_ceil_div(side, BLOCKS_A_SIDE), LONGEST_BLOCK);
}

cvp_status add_image_mask(problem *p) {
    const mask_kind kind = mask_of(&p->c);
    if (kind == EMPTY_MASK)
        add_empty_mask(p);
    if (!case_has_mask(&p->c))
        return cvp_ok();
    cvp_mat mask;
    CVP_TRY(problem_add(p, "mask", ROLE_INPUT, mask_shape(&p->c), &mask));
    if (cvp_is_empty(&mask))
        return cvp_ok();
    const uint64_t key = random_key(case_data_key(&p->c), "mask");
    if (kind == BLOCK_MASK)
        fill_blocks(&mask, block_side(mask.rows), block_side(mask.cols), UINT8_MAX, key);
    else if (kind == ROW_MASK)
        fill_blocks(&mask, 1, mask.cols, 1, key);
    else
        fill_scattered(&mask, kind, key);
    return cvp_ok();
}

cvp_status refuse_mask_per_channel(const test_case *c) {
    if (mask_of(c) == CHANNEL_MASK)
        return cvp_fail(CVP_BAD_ARGUMENT, "mask=channels: the mask of %s has one channel", c->suite->name);
    return cvp_ok();
}

double mask_share(const test_case *c) {
    const mask_kind kind = mask_of(c);
    if (kind == LAST_MASK || kind == ZERO_MASK || kind >= FIRST_MASK)
        return 0;
    return kind == SPARSE_MASK ? 1.0 / SPARSE_ONE_IN : 1;
}

double mask_bytes(const test_case *c) {
    const cvp_mat mask = mask_shape(c);
    return case_has_mask(c) ? (double)mask.rows * (double)mask.cols * mask.channels : 0;
}

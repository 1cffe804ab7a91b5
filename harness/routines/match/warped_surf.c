#include "harness/routines/match/warped_surf.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/surf.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/problem.h"
#include "harness/judges/lists.h"
#include "harness/routines/common/photographs.h"

enum { PHOTOGRAPHS = 6, ROWS_PER_WARP = 1024 };

typedef struct described_warp {
    cvp_status status;
    int32_t count; /* of keypoints; the strongest are described */
    float rows[ROWS_PER_WARP][WARPED_SURF_LENGTH];
} described_warp;

/* The hashes of the rows taken so far, by open addressing; 0 is a free slot. */
typedef struct row_set {
    uint64_t *hashes;
    uint64_t slots;
} row_set;

static uint8_t interpolate(const cvp_mat *image, double x, double y) {
    const double left = floor(x), top = floor(y);
    const int64_t first = mirrored((int64_t)left, image->cols), second = mirrored((int64_t)left + 1, image->cols);
    double across[2];
    for (int32_t i = 0; i < 2; i++) {
        const uint8_t *row = cvp_row(image, mirrored((int64_t)top + i, image->rows));
        across[i] = row[first] + (x - left) * (row[second] - row[first]);
    }
    return (uint8_t)lrint(across[0] + (y - top) * (across[1] - across[0]));
}

/* Turns by up to a right angle, stretches each axis and shifts. The turn comes from the tangent of its half, since
 * maths libraries differ in their sines. */
static void warp(const cvp_mat *photograph, uint64_t key, const cvp_mat *warped) {
    const double tangent = 2 * random_unit(key, 0) - 1, norm = 1 + tangent * tangent;
    const double cosine = (1 - tangent * tangent) / norm, sine = 2 * tangent / norm;
    const double x_step = 0.7 + 0.5 * random_unit(key, 1), y_step = x_step * (0.8 + 0.4 * random_unit(key, 2));
    const double x_centre = (double)photograph->cols * (0.4 + 0.2 * random_unit(key, 3));
    const double y_centre = (double)photograph->rows * (0.4 + 0.2 * random_unit(key, 4));
    for (int64_t row = 0; row < warped->rows; row++) {
        uint8_t *pixels = cvp_row(warped, row);
        const double y = y_step * ((double)row - (double)warped->rows / 2);
        for (int64_t col = 0; col < warped->cols; col++) {
            const double x = x_step * ((double)col - (double)warped->cols / 2);
            pixels[col] = interpolate(photograph, x_centre + cosine * x - sine * y, y_centre + sine * x + cosine * y);
        }
    }
}

static cvp_status describe_warp(const cvp_mat *photograph, uint64_t key, described_warp *out) {
    cvp_keypoint keypoints[ROWS_PER_WARP];
    cvp_surf_args args = CVP_SURF_DEFAULTS;
    CVP_TRY(host_matrix("a warped photograph", *photograph, &args.image));
    warp(photograph, key, &args.image);
    args.found.keypoints = cvp_mat_view(keypoints, ROWS_PER_WARP, CVP_KEYPOINT_COLUMNS, 1, CVP_F32, CVP_HOST);
    args.found.descriptors = cvp_mat_view(out->rows, ROWS_PER_WARP, WARPED_SURF_LENGTH, 1, CVP_F32, CVP_HOST);
    args.found.count = count_view(&out->count);
    const cvp_status status = cvp_ref_surf(&args);
    free(args.image.data);
    return status;
}

/* False if the row was there already. */
static bool insert(const row_set *taken, const float *row) {
    uint32_t words[WARPED_SURF_LENGTH];
    memcpy(words, row, sizeof words);
    uint64_t hash = 0;
    for (int32_t i = 0; i < WARPED_SURF_LENGTH; i++)
        hash = random_bits(hash, words[i]);
    hash |= 1;
    uint64_t slot = hash % taken->slots;
    for (; taken->hashes[slot] != 0; slot = (slot + 1) % taken->slots)
        if (taken->hashes[slot] == hash)
            return false;
    taken->hashes[slot] = hash;
    return true;
}

static cvp_status take_rows(const described_warp *from, const row_set *taken, const cvp_mat *to, int64_t *filled) {
    CVP_TRY(from->status);
    if (from->count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "fill=warped_surf: a photograph in the data sets has no keypoints");
    for (int64_t i = 0; i < cvp_min(from->count, ROWS_PER_WARP) && *filled < to->rows; i++)
        if (insert(taken, from->rows[i]))
            memcpy(cvp_row(to, (*filled)++), from->rows[i], sizeof from->rows[i]);
    return cvp_ok();
}

/* Warps are described in batches but taken in order, so the size of a batch leaves no trace. */
static cvp_status fill_side(const cvp_mat *photographs, uint64_t key, const row_set *taken, const cvp_mat *mat) {
    const int64_t threads = omp_get_max_threads();
    described_warp *batch = allocate(threads, sizeof *batch);
    cvp_status status = cvp_ok();
    for (int64_t first = 0, filled = 0; filled < mat->rows && status.code == CVP_OK;) {
        const int64_t warps = cvp_min(threads, 1 + 2 * (mat->rows - filled) / ROWS_PER_WARP);
#pragma omp parallel for if (warps > 1)
        for (int64_t i = 0; i < warps; i++) {
            const int64_t number = first + i;
            batch[i].status =
                describe_warp(&photographs[number % PHOTOGRAPHS], random_bits(key, (uint64_t)number), &batch[i]);
        }
        for (int64_t i = 0; i < warps && filled < mat->rows && status.code == CVP_OK; i++)
            status = take_rows(&batch[i], taken, mat, &filled);
        first += warps;
    }
    free(batch);
    return status;
}

static cvp_status read_photographs(cvp_mat photographs[PHOTOGRAPHS]) {
    static const char *const names[PHOTOGRAPHS] = {"astronaut", "camera", "coffee", "chelsea", "brick", "text"};
    for (int32_t i = 0; i < PHOTOGRAPHS; i++)
        CVP_TRY(grey_photograph(names[i], &photographs[i]));
    return cvp_ok();
}

cvp_status warped_surf_make(const match_recipe *recipe, cvp_mat *query, cvp_mat *train) {
    *query = *train = (cvp_mat){0};
    CVP_TRY(host_matrix("query", shape_of(recipe->queries, WARPED_SURF_LENGTH, 1, CVP_F32), query));
    CVP_TRY(host_matrix("train", shape_of(recipe->train_rows, WARPED_SURF_LENGTH, 1, CVP_F32), train));
    const int64_t slots = 2 * (query->rows + train->rows) + 1;
    const row_set taken = {allocate(slots, sizeof *taken.hashes), (uint64_t)slots};
    cvp_mat photographs[PHOTOGRAPHS] = {0};
    cvp_status status = read_photographs(photographs);
    if (status.code == CVP_OK)
        status = fill_side(photographs, random_key(recipe->key, "query"), &taken, query);
    if (status.code == CVP_OK)
        status = fill_side(photographs, random_key(recipe->key, "train"), &taken, train);
    free(taken.hashes);
    return status;
}

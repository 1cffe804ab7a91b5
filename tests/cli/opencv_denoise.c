/* The reference non-local means against OpenCV's, within what OpenCV's approximate weights can move a mean. The bound
 * is derived in docs/peers/opencv.md. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/backend.h"
#include "cvparity/denoise.h"
#include "harness/base/random.h"
#include "harness/judges/border.h"
#include "tests/testing.h"

enum { ROWS = 19, COLS = 23, MOST_SEARCH = 21 };

static uint8_t image[ROWS * COLS * 3], ours[sizeof image], theirs[sizeof image];

static const cvp_backend_routine *opencv_routine(void) {
    void *plugin = dlopen(OPENCV_PLUGIN, RTLD_NOW);
    assert_non_null(plugin);
    const void *symbol = dlsym(plugin, "cvp_backend_entry");
    assert_non_null(symbol);
    const cvp_backend *(*entry)(void) = NULL;
    memcpy((void *)&entry, (const void *)&symbol, sizeof entry);
    const cvp_backend *backend = entry();
    for (int32_t i = 0; i < backend->routine_count; i++)
        if (strcmp(backend->routines[i].name, "nl_means") == 0)
            return &backend->routines[i];
    return NULL;
}

static int32_t sample(int32_t cn, int32_t y, int32_t x, int32_t channel) {
    const int64_t row = border_source(y, ROWS, CVP_BORDER_REFLECT101);
    return image[(row * COLS + border_source(x, COLS, CVP_BORDER_REFLECT101)) * cn + channel];
}

static double block_squares(const cvp_nl_means_args *args, int32_t y, int32_t x, int32_t dy, int32_t dx) {
    const int32_t cn = args->src.channels, radius = args->block / 2;
    int32_t squares = 0;
    for (int32_t row = y - radius; row <= y + radius; row++)
        for (int32_t col = x - radius; col <= x + radius; col++)
            for (int32_t c = 0; c < cn; c++) {
                const int32_t difference = sample(cn, row, col, c) - sample(cn, row + dy, col + dx, c);
                squares += difference * difference;
            }
    return squares;
}

/* How far OpenCV's mean, before rounding, can be from the true one. */
static double approximation_bound(const cvp_nl_means_args *args, int32_t y, int32_t x, int32_t channel) {
    const int32_t cn = args->src.channels, search = args->search, terms = search * search;
    const double area = args->block * args->block, rate = 1 / (args->h * args->h * area * cn);
    const double bin = exp2(ceil(log2(area))), step = 1 / floor(INT32_MAX / (255.0 * terms));
    double squares[MOST_SEARCH * MOST_SEARCH] = {0}, values[MOST_SEARCH * MOST_SEARCH] = {0}, weights = 0, sum = 0;
    for (int32_t i = 0; i < terms; i++) {
        const int32_t dy = i / search - search / 2, dx = i % search - search / 2;
        squares[i] = block_squares(args, y, x, dy, dx);
        values[i] = sample(cn, y + dy, x + dx, channel);
        weights += exp(-squares[i] * rate);
        sum += exp(-squares[i] * rate) * values[i];
    }
    double up = 0, down = 0, least_weights = 0;
    for (int32_t i = 0; i < terms; i++) {
        const double weight = exp(-squares[i] * rate), pull = values[i] - sum / weights;
        const double binned = exp(-floor(squares[i] / bin) * bin * rate);
        const double low = binned - step < 0.001 ? 0 : binned - step, high = binned + step < 0.001 ? 0 : binned + step;
        up += fmax((low - weight) * pull, (high - weight) * pull);
        down += fmin((low - weight) * pull, (high - weight) * pull);
        least_weights += low;
    }
    return fmax(fabs(up), fabs(down)) / least_weights;
}

static void compare(const cvp_backend_routine *opencv, int32_t cn, int32_t search, int32_t block, double h) {
    const int32_t count = ROWS * COLS * cn;
    for (int32_t i = 0; i < count; i++)
        image[i] = (uint8_t)(i / cn % COLS / 8 * 70 + i / cn / COLS * 2 + random_below(1, (uint64_t)i, 30));
    cvp_nl_means_args args = {.size = sizeof args, .h = h, .search = search, .block = block};
    args.src = cvp_mat_view(image, ROWS, COLS, cn, CVP_U8, CVP_HOST);
    args.dst = cvp_mat_view(ours, ROWS, COLS, cn, CVP_U8, CVP_HOST);
    assert_int_equal(cvp_ref_nl_means(&args).code, CVP_OK);
    args.dst.data = theirs;
    const cvp_call call = {.size = sizeof call, .routine = "nl_means"};
    assert_int_equal(opencv->run(&call, &args).code, CVP_OK);
    int32_t equal = 0, changed = 0;
    for (int32_t i = 0; i < count; i++) {
        equal += ours[i] == theirs[i];
        changed += ours[i] != image[i];
        if (ours[i] != theirs[i]) /* each side rounds by up to a half */
            assert_true(abs(ours[i] - theirs[i]) <=
                        1 + approximation_bound(&args, i / cn / COLS, i / cn % COLS, i % cn));
    }
    assert_true(equal > count * 9 / 10 && changed > count / 2);
}

TEST(the_reference_is_within_opencvs_approximation) {
    const cvp_backend_routine *opencv = opencv_routine();
    for (int32_t cn = 1; cn <= 3; cn++) {
        compare(opencv, cn, MOST_SEARCH, 7, 10);
        compare(opencv, cn, 7, 3, 25);
        compare(opencv, cn, 5, 31, 15);
    }
}

int main(void) {
    if (!opencv_routine()) /* it was built without the module photo */
        return 77;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_reference_is_within_opencvs_approximation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The references and judges of resize, warp and convert_color, against values worked out by hand or published. */
#include "tests/testing.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/routines/color/judge.h"
#include "harness/routines/remap/judge.h"
#include "harness/routines/resize/judge.h"

#define PASSES(judge, args, rules) (found = (finding){0}, judge(args, rules, &found), !found.wrong)
static finding found;

static cvp_mat host(void *data, int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    return cvp_mat_view(data, rows, cols, channels, type, CVP_HOST);
}

/* As a row and as a column. The judge must object to each value's neighbour. */
static void expect_resized(cvp_interpolation interpolation, const uint8_t *wanted, int64_t count) {
    uint8_t line[] = {10, 40, 160, 91, 0, 201}, got[12];
    for (int32_t is_row = 0; is_row < 2; is_row++) {
        cvp_resize_args args = CVP_RESIZE_DEFAULTS;
        args.interpolation = interpolation;
        args.src = host(line, is_row ? 1 : CVP_COUNT(line), is_row ? CVP_COUNT(line) : 1, 1, CVP_U8);
        args.dst = host(got, is_row ? 1 : count, is_row ? count : 1, 1, CVP_U8);
        assert_ok(cvp_ref_resize(&args));
        assert_memory_equal(got, wanted, (size_t)count);
        assert_true(PASSES(judge_resize, &args, PROFILE_STRICT));
        for (int64_t i = 0; i < count; got[i] = wanted[i], i++) {
            got[i] ^= 1;
            assert_false(PASSES(judge_resize, &args, PROFILE_STRICT));
            got[i] ^= 4;
            assert_false(PASSES(judge_resize, &args, PROFILE_PORTABLE));
        }
    }
}

TEST(resize_has_its_centres_and_its_ties) {
    expect_resized(CVP_INTERPOLATION_NEAREST, (uint8_t[]){10, 40, 91, 0}, 4);
    expect_resized(CVP_INTERPOLATION_LINEAR, (uint8_t[]){25, 126, 100}, 3);
    expect_resized(CVP_INTERPOLATION_LINEAR, (uint8_t[]){10, 18, 32, 70, 130, 143, 108, 68, 23, 50, 151, 201}, 12);
    expect_resized(CVP_INTERPOLATION_CUBIC, (uint8_t[]){14, 145, 92}, 3); /* (-3, 19, 19, -3) / 32 */
    expect_resized(CVP_INTERPOLATION_AREA, (uint8_t[]){20, 120, 61, 134}, 4);
}

enum { SIDE = 48 };

static cvp_warp_args warp_of(double *matrix, int64_t matrix_rows) {
    static float src[SIDE][SIDE], dst[SIDE][SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        src[i / SIDE][i % SIDE] = (float)random_unit(1, (uint64_t)i);
    cvp_warp_args args = CVP_WARP_DEFAULTS;
    args.src = host(src, SIDE, SIDE, 1, CVP_F32), args.dst = host(dst, SIDE, SIDE, 1, CVP_F32);
    args.matrix = host(matrix, matrix_rows, 3, 1, CVP_F64);
    args.border_value[0] = 7;
    return args;
}

TEST(a_matrix_takes_the_source_to_the_destination) {
    cvp_warp_args args = warp_of((double[]){1, 0, 3, 0, 1, 2}, 2);
    const float *src = args.src.data;
    float *dst = args.dst.data;
    assert_ok(cvp_ref_warp(&args));
    assert_true(dst[0] == 7 && dst[2 * SIDE + 3] == src[0]);
    dst[2 * SIDE + 3] = nextafterf(src[0], 2);
    assert_false(PASSES(judge_warp, &args, PROFILE_STRICT));
    args.inverse = 1;
    assert_ok(cvp_ref_warp(&args));
    assert_true(dst[0] == src[2 * SIDE + 3]);

    args = warp_of((double[]){1, 2, 0, 2, 4, 0}, 2);
    assert_ok(cvp_ref_warp(&args));
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        assert_true(dst[i] == 7);
}

/* What a plain kernel does, with its positions moved by `error`. */
static void warp_in_f32(const cvp_warp_args *args, float error) {
    static float maps[2][SIDE][SIDE];
    const double *m = args->matrix.data;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t row = i / SIDE, col = i % SIDE;
        float place[3];
        for (int64_t axis = 0; axis < 3; axis++)
            place[axis] =
                (float)m[3 * axis] * (float)col + (float)m[3 * axis + 1] * (float)row + (float)m[3 * axis + 2];
        maps[0][row][col] = place[0] / place[2] + error, maps[1][row][col] = place[1] / place[2];
    }
    cvp_remap_args remap = CVP_REMAP_DEFAULTS;
    remap.src = args->src, remap.dst = args->dst, remap.interpolation = args->interpolation,
    remap.border = args->border;
    remap.map_x = host(maps[0], SIDE, SIDE, 1, CVP_F32), remap.map_y = host(maps[1], SIDE, SIDE, 1, CVP_F32);
    remap.border_value[0] = args->border_value[0];
    assert_ok(cvp_ref_remap(&remap));
}

TEST(positions_in_f32_pass_and_those_a_thousandth_off_do_not) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        double m[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        const int64_t rows = 2 + (int64_t)(seed % 2);
        for (int64_t i = 0; i < 3 * rows; i++)
            m[i] += (random_unit(seed, (uint64_t)i) - 0.5) / (i < 6 ? 1.1 : 110);
        cvp_warp_args args = warp_of(m, rows);
        args.inverse = 1;
        args.interpolation = (cvp_interpolation)(CVP_INTERPOLATION_NEAREST + seed % 3);
        args.border = (cvp_border)(CVP_BORDER_CONSTANT + seed % 5);
        warp_in_f32(&args, 0);
        assert_true(PASSES(judge_warp, &args, PROFILE_STRICT));
        warp_in_f32(&args, args.interpolation == CVP_INTERPOLATION_NEAREST ? 0.02F : 0.001F);
        assert_false(PASSES(judge_warp, &args, PROFILE_STRICT));
        warp_in_f32(&args, 0.04F);
        assert_false(PASSES(judge_warp, &args, PROFILE_PORTABLE));
    }
}

TEST(a_position_that_f32_loses_must_still_give_a_value_of_the_source) {
    for (int32_t way = CVP_INTERPOLATION_NEAREST; way <= CVP_INTERPOLATION_CUBIC; way++) {
        cvp_warp_args args = warp_of((double[]){1, 0, 5e9 + 0.5, 0, 1, 0.5, 0, 0, 1}, 3);
        args.inverse = 1, args.border = CVP_BORDER_WRAP, args.interpolation = (cvp_interpolation)way;
        warp_in_f32(&args, 0);
        assert_true(PASSES(judge_warp, &args, PROFILE_STRICT));
        assert_ok(cvp_ref_warp(&args));
        assert_true(PASSES(judge_warp, &args, PROFILE_STRICT));
        const float strays[] = {NAN, -0.5F, (float)args.border_value[0]};
        for (int32_t i = 0; i < CVP_COUNT(strays); i++) {
            ((float *)args.dst.data)[SIDE] = strays[i];
            assert_false(PASSES(judge_warp, &args, PROFILE_PORTABLE));
        }
    }
}

/* The codes are rounded, so a bar comes back within one level. */
static void expect_bar(cvp_encoding encoding, uint8_t y, uint8_t cb, uint8_t cr, const uint8_t rgb[3]) {
    uint8_t frame[] = {y, y, y, y, cb, cr}, got[4][3];
    cvp_convert_color_args args = CVP_CONVERT_COLOR_DEFAULTS;
    args.from = CVP_COLOR_NV12, args.to = CVP_COLOR_BGR, args.encoding = encoding;
    args.src = host(frame, 3, 2, 1, CVP_U8), args.dst = host(got, 2, 2, 3, CVP_U8);
    assert_ok(cvp_ref_convert_color(&args));
    for (int32_t channel = 0; channel < 3; channel++)
        assert_true(abs(got[3][2 - channel] - rgb[channel]) <= 1);
    assert_true(PASSES(judge_color, &args, PROFILE_STRICT));
    got[3][1] ^= 1;
    assert_false(PASSES(judge_color, &args, PROFILE_STRICT));
}

TEST(colour_bars_are_decoded) {
    const uint8_t yellow[] = {191, 191, 0}, magenta[] = {191, 0, 191}, red[] = {255, 0, 0};
    expect_bar(CVP_ENCODING_BT601_LIMITED, 162, 44, 142, yellow);
    expect_bar(CVP_ENCODING_BT601_LIMITED, 84, 184, 198, magenta);
    expect_bar(CVP_ENCODING_BT709_LIMITED, 168, 44, 136, yellow);
    expect_bar(CVP_ENCODING_BT709_LIMITED, 63, 193, 204, magenta);
    expect_bar(CVP_ENCODING_BT601_FULL, 76, 85, 255, red);
    expect_bar(CVP_ENCODING_BT709_FULL, 54, 99, 255, red);
}

TEST(grey_weighs_the_channel_that_is_red) {
    uint16_t pixel[] = {1000, 0, 0}, grey = 0;
    cvp_convert_color_args args = CVP_CONVERT_COLOR_DEFAULTS;
    args.src = host(pixel, 1, 1, 3, CVP_U16), args.dst = host(&grey, 1, 1, 1, CVP_U16);
    assert_ok(cvp_ref_convert_color(&args));
    assert_int_equal(grey, 114);
    args.from = CVP_COLOR_RGB;
    assert_false(PASSES(judge_color, &args, PROFILE_PORTABLE));
    assert_ok(cvp_ref_convert_color(&args));
    assert_int_equal(grey, 299);
    args.from = CVP_COLOR_RGBA;
    assert_refused(cvp_ref_convert_color(&args), "has 3 channels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resize_has_its_centres_and_its_ties),
        cmocka_unit_test(a_matrix_takes_the_source_to_the_destination),
        cmocka_unit_test(positions_in_f32_pass_and_those_a_thousandth_off_do_not),
        cmocka_unit_test(a_position_that_f32_loses_must_still_give_a_value_of_the_source),
        cmocka_unit_test(colour_bars_are_decoded),
        cmocka_unit_test(grey_weighs_the_channel_that_is_red)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The judges of copies, fills and conversions, fed right and wrong answers that were worked out by hand. */
#include <float.h>
#include <math.h>

#include "core/base/types.h"
#include "harness/judges/exact.h"
#include "harness/routines/matrix/judge.h"
#include "tests/testing.h"

typedef struct example {
    cvp_type from, to;
    double alpha, beta, x, right, wrong;
} example;

static cvp_mat row_of(void *data, int64_t cols, int32_t channels, cvp_type type) {
    return cvp_mat_view(data, 1, cols, channels, type, CVP_HOST);
}

static bool accepts(const example *e, double answer) {
    uint64_t source = 0, result = 0;
    cvp_traits_of(e->from)->store(&e->x, 1, &source);
    cvp_traits_of(e->to)->store(&answer, 1, &result);
    const cvp_mat src = row_of(&source, 1, 1, e->from), dst = row_of(&result, 1, 1, e->to);
    finding f = {0};
    judge_conversion(&src, &dst, e->alpha, e->beta, PROFILE_STRICT, &f);
    return !f.wrong;
}

TEST(each_usual_mistake_in_a_conversion_is_caught) {
    const example examples[] = {
        {CVP_U8, CVP_S16, 1, 0, 200, 200, 201},              /* off by one */
        {CVP_F32, CVP_U8, 1, 0, 2.5, 2, 3},                  /* ties away from zero */
        {CVP_F64, CVP_S32, 1, 0, -2.5, -2, -3},              /* the same, below zero */
        {CVP_U8, CVP_U8, 0.5, 1, 3, 2, 3},                   /* the same, where the bound is 0 */
        {CVP_F32, CVP_S8, 1, 0, 3.75, 4, 3},                 /* truncation */
        {CVP_U8, CVP_U8, 0.3, 0, 9, 3, 2},                   /* truncation, where the bound is not 0 */
        {CVP_S16, CVP_U8, 1, 0, 300, 255, 44},               /* no saturation */
        {CVP_F32, CVP_S32, 1, 0, 3e9, INT32_MAX, INT32_MIN}, /* 32-bit overflow */
        {CVP_F32, CVP_S32, 2, 0, NAN, 0, INT32_MIN},         /* NaN to an integer */
        {CVP_F64, CVP_F32, 1, 0, NAN, -NAN, 0},              /* lost NaN */
        {CVP_U8, CVP_F32, 0.3, 0, 0, 0, NAN},                /* NaN from nowhere */
        {CVP_F32, CVP_F64, 1, 0, -0.0, -0.0, 0},             /* lost -0 */
        {CVP_F64, CVP_F32, 1, 0, 0x1.8p-149, 0x1p-148, 0},   /* flushed subnormal */
        {CVP_F32, CVP_F32, 0.5, 0, 0x1p-140, 0x1p-141, 0},   /* the same, scaled */
        {CVP_F64, CVP_F32, 1, 0, 0x1.ffffffp127, INFINITY, FLT_MAX},
        {CVP_F64, CVP_F32, 1, 0, 0x1.fffffefp127, FLT_MAX, INFINITY},
        {CVP_F32, CVP_F32, 3, 0, FLT_MAX, INFINITY, FLT_MAX},
        {CVP_S32, CVP_F32, 1, 0, 0x1p24 + 1, 0x1p24, 0x1p24 + 2},
        {CVP_S32, CVP_S32, 1, 2, 0x1p24 + 1, 0x1p24 + 3, 0x1p24 + 2}, /* f32 where f64 is due */
        {CVP_U8, CVP_F64, 0.1, 0, 1, 0.1, 0.1F},
        {CVP_U8, CVP_F32, 0.1, 0, 10, 1, 1 + 0x1p-22},
        {CVP_F32, CVP_F16, 1, 0, 2049, 2048, 2050},
        {CVP_F32, CVP_F16, 1, 0, 65520, INFINITY, 65504},
        {CVP_F16, CVP_F32, 1, 0, 0x1p-24, 0x1p-24, 0},
    };
    for (int32_t i = 0; i < CVP_COUNT(examples); i++)
        if (!accepts(&examples[i], examples[i].right) || accepts(&examples[i], examples[i].wrong))
            fail_msg("example %d", i);
}

TEST(either_neighbour_passes_at_an_inexact_boundary) {
    const example e = {.from = CVP_U8, .to = CVP_U8, .alpha = 0.1, .x = 25};
    for (int32_t answer = 1; answer <= 4; answer++)
        assert_int_equal(accepts(&e, answer), answer == 2 || answer == 3);
}

TEST(fused_unfused_and_more_precise_arithmetic_all_pass) {
    float x[1000], y[1000];
    const cvp_mat src = row_of(x, 1000, 1, CVP_F32), dst = row_of(y, 1000, 1, CVP_F32);
    for (int32_t i = 0; i < 1000; i++) {
        x[i] = 0.67F * (float)i;
        y[i] = i % 3 == 0   ? fmaf(-0.3F, x[i], 100.7F)
               : i % 3 == 1 ? -0.3F * x[i] + 100.7F
                            : (float)(-0.3 * x[i] + 100.7);
    }
    finding f = {0};
    judge_conversion(&src, &dst, -0.3, 100.7, PROFILE_STRICT, &f);
    assert_false(f.wrong);
    y[999] = 0;
    judge_conversion(&src, &dst, -0.3, 100.7, PROFILE_STRICT, &f);
    assert_contains(f.detail, "column 999");
}

TEST(a_copy_keeps_every_bit_and_what_the_mask_leaves_out) {
    uint32_t source[] = {0x7fa00001, 0x80000000, 1, 2, 3, 4}, before[] = {9, 9, 9, 9, 9, 9};
    uint8_t mask[] = {0x80, 0, 1};
    struct {
        uint32_t got[6];
        const char *complaint;
    } answers[] = {{{0x7fa00001, 0x80000000, 9, 9, 3, 4}, ""},
                   {{0x7fe00001, 0x80000000, 9, 9, 3, 4}, "column 0, channel 0"},
                   {{0x7fa00001, 0, 9, 9, 3, 4}, "column 0, channel 1"},
                   {{0x7fa00001, 0x80000000, 9, 2, 3, 4}, "masked out"},
                   {{0x7fa00001, 0x80000000, 9, 9, 3, 9}, "column 2, channel 1"},
                   {{9, 9, 9, 9, 9, 9}, "column 0, channel 0"}};
    const cvp_mat src = row_of(source, 3, 2, CVP_F32);
    for (int32_t i = 0; i < CVP_COUNT(answers); i++) {
        const exact_trial trial = {"dst", row_of(answers[i].got, 3, 2, CVP_F32), row_of(mask, 3, 1, CVP_U8),
                                   row_of(before, 3, 2, CVP_F32)};
        finding f = {0};
        judge_copy(&trial, &src, &f);
        assert_int_equal(f.wrong, i > 0);
        assert_contains(f.detail, answers[i].complaint);
    }
}

static bool accepts_pixel(void *pixel, cvp_type type) {
    const double value[] = {2.5, -0.0, NAN, 300};
    finding f = {0};
    judge_constant(&(exact_trial){.name = "dst", .got = row_of(pixel, 1, 4, type)}, value, PROFILE_STRICT, &f);
    return !f.wrong;
}

TEST(a_constant_is_rounded_per_channel) {
    assert_true(accepts_pixel((uint8_t[]){2, 0, 0, 255}, CVP_U8));
    assert_false(accepts_pixel((uint8_t[]){3, 0, 0, 255}, CVP_U8));
    assert_false(accepts_pixel((uint8_t[]){2, 0, 0, 44}, CVP_U8));
    assert_true(accepts_pixel((float[]){2.5F, -0.0F, -NAN, 300}, CVP_F32));
    assert_false(accepts_pixel((float[]){2.5F, 0, NAN, 300}, CVP_F32));
    assert_false(accepts_pixel((float[]){2.5F, -0.0F, 0, 300}, CVP_F32));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_usual_mistake_in_a_conversion_is_caught),
        cmocka_unit_test(either_neighbour_passes_at_an_inexact_boundary),
        cmocka_unit_test(fused_unfused_and_more_precise_arithmetic_all_pass),
        cmocka_unit_test(a_copy_keeps_every_bit_and_what_the_mask_leaves_out),
        cmocka_unit_test(a_constant_is_rounded_per_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

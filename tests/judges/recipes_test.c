/* Each recipe for data has the property that it is named for, at every seed tried. */
#include <math.h>
#include <stdio.h>

#include "core/base/types.h"
#include "harness/engine/cases/suite.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/photographs.h"
#include "harness/routines/match/real_sets.h"
#include "tests/testing.h"

enum { SEEDS = 12, MOST_VALUES = 1 << 15 };

typedef struct values {
    double at[MOST_VALUES];
    int64_t count;
    double least, most, sum;
} values;

static values a, b;

/* Loads one input of the case that the format names. */
__attribute__((format(printf, 4, 5))) static void load(values *v, const char *name, int32_t seed, const char *format,
                                                       ...) {
    char stem[200], id[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stem, sizeof stem, format, arguments);
    va_end(arguments);
    snprintf(id, sizeof id, "%s/seed=%d", stem, seed);
    problem p = {0};
    assert_ok(case_parse(id, &p.c));
    assert_ok(p.c.suite->generate(&p));
    const cvp_mat mat = view_of(&p, NULL, name);
    v->count = mat.rows * mat.cols * mat.channels;
    assert_in_range(v->count, 1, MOST_VALUES);
    cvp_traits_of(mat.type)->load(mat.data, v->count, v->at);
    problem_free(&p);
    v->least = HUGE_VAL, v->most = -HUGE_VAL, v->sum = 0;
    for (int64_t i = 0; i < v->count; i++)
        v->least = fmin(v->least, v->at[i]), v->most = fmax(v->most, v->at[i]), v->sum += v->at[i];
}

static int64_t count_of(const values *v, double wanted) {
    int64_t count = 0;
    for (int64_t i = 0; i < v->count; i++)
        count += v->at[i] == wanted;
    return count;
}

static int64_t longest_run(const values *v, double wanted) {
    int64_t longest = 0;
    for (int64_t i = 0, run = 0; i < v->count; i++) {
        run = v->at[i] == wanted ? run + 1 : 0;
        longest = cvp_max(longest, run);
    }
    return longest;
}

/* With its reverse times `sign`. */
static bool agrees_reversed(const values *v, double sign) {
    for (int64_t i = 0; i < v->count; i++)
        if (v->at[i] != sign * v->at[v->count - 1 - i])
            return false;
    return true;
}

static bool are_equal(const values *first, const values *second) {
    return memcmp(first->at, second->at, (size_t)first->count * sizeof(double)) == 0;
}

static void check_pictures(cvp_type type, const char *shape, int32_t seed) {
    const cvp_traits *traits = cvp_traits_of(type);
    char stem[100];
    snprintf(stem, sizeof stem, "transpose/type=%s/%s", traits->name, shape);
    load(&a, "src", seed, "%s/fill=areas", stem);
    const double white = a.most, lowest = traits->is_float ? -white : traits->lowest;
    assert_true(traits->is_float ? a.least == 0 : a.least == lowest && white == traits->highest);
    assert_true(longest_run(&a, 0) > 1 && longest_run(&a, white) > 1);
    load(&a, "src", seed, "%s/fill=specks", stem);
    assert_in_range(count_of(&a, 0), a.count * 9 / 10, a.count - 1);
    load(&a, "src", seed, "%s/fill=bright", stem);
    assert_true(a.least < a.most && a.least > 0.96 * a.most && count_of(&a, a.most) > a.count / 2);
    load(&a, "src", seed, "%s/fill=negative", stem);
    assert_true(traits->lowest < 0 ? a.most < 0 : a.least > traits->highest / 2);
    load(&a, "src", seed, "%s/fill=ramp", stem);
    for (int64_t i = 1; i < a.count; i++)
        assert_true(fabs(a.at[i] - a.at[i - 1]) < 0.6 * (a.most - a.least));
    assert_true(traits->is_float || (a.least == lowest && a.most == white));
    load(&a, "src", seed, "%s/fill=peak", stem);
    assert_true(count_of(&a, a.least) == 1 && count_of(&a, a.most) == 1 && (a.at[0] == a.least || a.at[0] == a.most));
    load(&a, "src", seed, "%s/fill=peaks", stem);
    assert_in_range(count_of(&a, a.least), 2, 6);
    assert_in_range(count_of(&a, a.most), 2, 6);
}

TEST(pictures_suit_every_type_and_shape) {
    const char *const shapes[] = {"rows=31/cols=33", "rows=1/cols=2500", "rows=2500/cols=1"};
    for (cvp_type type = CVP_U8; type <= CVP_F64; type++)
        for (int32_t seed = 0; seed < SEEDS; seed++)
            check_pictures(type, shapes[seed % CVP_COUNT(shapes)], seed);
}

TEST(areas_leave_a_residue_in_running_sums) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load(&a, "src", seed, "box_filter/type=f32/rows=1/cols=4000/fill=areas");
        float sum = (float)a.at[0] + (float)a.at[1];
        int64_t residues = 0;
        for (int64_t i = 2; i < a.count; i++) {
            sum += (float)a.at[i];
            residues += a.at[i - 2] + a.at[i - 1] + a.at[i] == 0 && sum != 0;
            sum -= (float)a.at[i - 2];
        }
        assert_true(residues > 0);
    }
}

TEST(a_photograph_is_smooth_and_in_colour) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load(&a, "src", seed, "transpose/type=u16/cn=4/rows=2/cols=1000/fill=photo");
        double steps = 0, red_over_blue = 0;
        for (int64_t i = 4; i < a.count; i += 4) {
            steps += fabs(a.at[i] - a.at[i - 4]);
            red_over_blue += a.at[i] - a.at[i + 2];
            assert_true(a.at[i + 3] == UINT16_MAX);
        }
        assert_true(steps > 0 && steps / 2000 < 0.05 * UINT16_MAX && red_over_blue / 2000 > 0.05 * UINT16_MAX);
    }
}

TEST(threads_share_one_decoded_photograph) {
    cvp_mat copies[4];
#pragma omp parallel for num_threads(4)
    for (int32_t i = 0; i < CVP_COUNT(copies); i++)
        grey_photograph("camera_warp", &copies[i]);
    for (int32_t i = 0; i < CVP_COUNT(copies); i++)
        assert_true(copies[i].data && copies[i].data == copies[0].data);
    assert_int_not_equal(grey_photograph("absent", copies).code, CVP_OK);
}

static void check_taps(const char *routine, const char *name, int32_t size, int32_t seed) {
    char stem[100];
    snprintf(stem, sizeof stem, "%s/rows=1/cols=1/size=%d", routine, size);
    load(&a, name, seed, "%s/taps=symmetric", stem);
    assert_true(agrees_reversed(&a, 1));
    load(&a, name, seed, "%s/taps=skewed", stem);
    assert_false(agrees_reversed(&a, 1));
    load(&a, name, seed, "%s/taps=whole", stem);
    for (int64_t i = 0; i < a.count; i++)
        assert_true(a.at[i] == floor(a.at[i]) && fabs(a.at[i]) <= 3);
    load(&a, name, seed, "%s/taps=laplacian", stem);
    assert_true(a.sum == 0 && a.least < 0);
    load(&a, name, seed, "%s/taps=sharpen", stem);
    assert_true(a.sum == 1 && a.least < 0);
    load(&a, name, seed, "%s/taps=smooth", stem);
    assert_true(fabs(a.sum - 1) < 1e-6 && a.least > 0 && agrees_reversed(&a, 1));
    load(&a, name, seed, "%s/taps=equal", stem);
    assert_true(a.least == a.most && a.least > 0);
    load(&a, name, seed, "%s/taps=unit", stem);
    assert_true(count_of(&a, 1) == 1 && count_of(&a, 0) == a.count - 1);
}

TEST(taps_are_of_their_kind) {
    const int32_t sizes[] = {2, 3, 4, 5, 9, 31};
    for (int32_t seed = 0; seed < SEEDS * CVP_COUNT(sizes); seed++) {
        const int32_t size = sizes[seed % CVP_COUNT(sizes)];
        check_taps("filter2d", "kernel", size, seed);
        check_taps("sep_filter2d", "kernel_y", size, seed);
        load(&a, "kernel", seed, "filter2d/rows=1/cols=1/size=%d/taps=derivative", size);
        assert_true(agrees_reversed(&a, -1) && a.most > 0);
    }
}

TEST(separable_axes_are_equal_or_mixed) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        const char *taps = seed % 2 ? "smooth" : "mixed";
        load(&a, "kernel_x", seed, "sep_filter2d/rows=1/cols=1/size=7/taps=%s", taps);
        load(&b, "kernel_y", seed, "sep_filter2d/rows=1/cols=1/size=7/taps=%s", taps);
        assert_int_equal(are_equal(&a, &b), seed % 2);
    }
}

TEST(weights_add_up_to_one_or_are_binary) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load(&a, "src_weight", seed, "blend_linear/rows=5/cols=9/weights=feather");
        load(&b, "other_weight", seed, "blend_linear/rows=5/cols=9/weights=feather");
        assert_true(a.least == 0 && a.most == 1);
        for (int64_t i = 0; i < a.count; i++)
            assert_true(a.at[i] + b.at[i] == 1);
        load(&a, "src_weight", seed, "blend_linear/rows=5/cols=9/weights=binary");
        load(&b, "other_weight", seed, "blend_linear/rows=5/cols=9/weights=binary");
        uint32_t pairs = 0;
        for (int64_t i = 0; i < a.count; i++)
            pairs |= 1U << (uint32_t)(a.at[i] + 2 * b.at[i]);
        assert_int_equal(pairs, 0xf);
    }
}

TEST(masks_select_their_parts) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load(&a, "mask", seed, "sum/rows=20/cols=40/mask=first");
        assert_true(a.at[0] == 1 && a.sum == 1);
        load(&a, "mask", seed, "sum/rows=20/cols=40/mask=rows");
        for (int64_t i = 0; i < a.count; i++)
            assert_true(a.at[i] == a.at[i / 40 * 40] && a.at[0] == 0 && a.at[40] == 1);
        load(&a, "mask", seed, "sum/rows=20/cols=40/mask=blocks");
        for (int64_t i = 0; i < a.count; i++)
            assert_true(a.at[i] == a.at[i / 200 * 200 + i % 40 / 10 * 10] && a.at[0] == 0 && a.at[10] == UINT8_MAX);
    }
    load(&a, "mask", 0, "knn/len=1/nq=10/nt=80/mask=band");
    assert_true(count_of(&a, UINT8_MAX) == 100 && longest_run(&a, UINT8_MAX) == 10 && a.at[a.count - 1] > 0);
    load(&a, "mask", 0, "knn/len=1/nq=10/nt=80/mask=others");
    assert_true(count_of(&a, 0) == 10 && a.at[0] == 0 && a.at[81] == 0);
}

TEST(maps_are_straight_or_at_the_edges) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load(&a, "map_x", seed, "remap/rows=1/cols=50/map=shift");
        assert_true(a.at[49] - a.at[0] == 49 && 2 * a.at[0] == floor(2 * a.at[0]));
        load(&a, "map_x", seed, "remap/rows=1/cols=50/map=scale/map_cols=21");
        assert_true(fabs(a.at[20] + a.at[0] - 2 * a.at[10]) < 1e-4 && a.at[20] - a.at[0] != 20);
        load(&a, "map_x", seed, "remap/rows=9/cols=9/map=mirror");
        load(&b, "map_y", seed, "remap/rows=9/cols=9/map=mirror");
        assert_true(count_of(&a, 0) == 9 && count_of(&b, 8) == 9 && (a.at[1] != 1 || b.at[1] != 0));
        load(&a, "map_x", seed, "remap/rows=30/cols=50/map=edges");
        assert_true(count_of(&a, -0.5) && count_of(&a, 49) && count_of(&a, (double)nextafterf(49, 50)));
        load(&a, "map_y", seed, "remap/rows=30/cols=50/map=gaps");
        assert_true(fabs(a.at[0]) <= 4 && (a.at[10] == -1 || fabs(a.at[10]) > INT16_MAX));
    }
}

TEST(templates_are_windows_of_their_scene) {
    const char *const scenes[] = {"white", "photo", "areas"};
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        const char *scene = scenes[seed % CVP_COUNT(scenes)];
        load(&a, "src", seed, "match_template/rows=9/cols=90/size=25/height=1/fill=%s", scene);
        load(&b, "templ", seed, "match_template/rows=9/cols=90/size=25/height=1/fill=%s", scene);
        bool is_found = false;
        for (int64_t i = 0; i + b.count <= a.count; i++)
            is_found |= memcmp(a.at + i, b.at, (size_t)b.count * sizeof(double)) == 0;
        assert_true(is_found && (scene != scenes[0] || (a.least == 254 && a.sum > 254.9 * (double)a.count)));
    }
}

static void load_sides(int32_t seed, const char *keys) {
    load(&a, "query", seed, "knn/%s", keys);
    load(&b, "train", seed, "knn/%s", keys);
}

static int64_t differing(int64_t query, int64_t row, int64_t length) {
    int64_t count = 0;
    for (int64_t i = 0; i < length; i++)
        count += a.at[query * length + i] != b.at[row * length + i];
    return count;
}

TEST(descriptors_are_of_their_kind) {
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        load_sides(seed, "type=s8/norm=hamming/len=8192/nq=1/nt=2/fill=opposite");
        assert_true(differing(0, 1, 8192) >= 8186 && count_of(&b, INT8_MIN) + count_of(&b, INT8_MAX) == b.count);
        load_sides(seed, "len=64/nq=4/nt=4/fill=unit");
        double squares = 0;
        for (int64_t i = 0; i < a.count; i++)
            squares += a.at[i] * a.at[i];
        assert_true(fabs(squares - 4) < 1e-5);
        load_sides(seed, "len=64/nq=4/nt=40/fill=sparse");
        assert_true(longest_run(&a, 0) >= 64 && count_of(&b, 0) > b.count * 7 / 8 && b.most > 0);
        load_sides(seed, "len=8/nq=1/nt=30/fill=twins");
        int64_t copies = 0;
        for (int64_t row = 0; row < 30; row++)
            copies += differing(0, row, 8) == 0;
        assert_int_equal(copies, 3);
        load_sides(seed, "len=32/nq=4/nt=600/fill=bunched");
        int64_t near_ends = 0;
        for (int64_t query = 0; query < 4; query++)
            near_ends += (differing(query, 0, 32) <= 8 && differing(query, 47, 32) <= 8) +
                         (differing(query, 552, 32) <= 8 && differing(query, 599, 32) <= 8);
        assert_int_equal(near_ends, 2);
    }
}

TEST(video_rows_are_landmarks_under_noise) {
    enum { LENGTH = 8, ROWS = 4000, LANDMARKS = 200 };
    load_sides(0, "len=8/nq=1/nt=4000/fill=video");
    int64_t views = 0;
    double squares = 0;
    for (int64_t row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int64_t i = 0; i < LENGTH; i++)
            sum += pow(a.at[i] - b.at[row * LENGTH + i], 2);
        views += sum < 0.01;
        squares += sum < 0.01 ? sum : 0;
    }
    assert_in_range(views, ROWS / LANDMARKS / 2, 2 * ROWS / LANDMARKS);
    const double deviation = sqrt(squares / (2 * LENGTH * (double)views));
    assert_true(deviation > 0.0015 && deviation < 0.0025);
}

TEST(real_rows_come_from_the_sets) {
    cvp_mat query, train;
    assert_ok(real_set_share(FILL_ORB, &query, &train));
    load_sides(0, "type=u8/norm=hamming/len=32/nq=3/nt=70/fill=real");
    int64_t found = 0;
    for (int64_t row = 0; row < train.rows; row++) {
        cvp_traits_of(CVP_U8)->load(cvp_row(&train, row), 32, a.at);
        found += differing(0, 69, 32) == 0;
    }
    assert_true(found > 0);
}

TEST(stored_neighbours_do_not_answer_a_set_matched_with_itself) {
    test_case c;
    assert_ok(case_parse("knn/nq=1000/nt=1003/fill=sift_f32/self=1", &c));
    assert_false(real_set_answers(&c));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_suit_every_type_and_shape),
        cmocka_unit_test(areas_leave_a_residue_in_running_sums),
        cmocka_unit_test(a_photograph_is_smooth_and_in_colour),
        cmocka_unit_test(threads_share_one_decoded_photograph),
        cmocka_unit_test(taps_are_of_their_kind),
        cmocka_unit_test(separable_axes_are_equal_or_mixed),
        cmocka_unit_test(weights_add_up_to_one_or_are_binary),
        cmocka_unit_test(masks_select_their_parts),
        cmocka_unit_test(maps_are_straight_or_at_the_edges),
        cmocka_unit_test(templates_are_windows_of_their_scene),
        cmocka_unit_test(descriptors_are_of_their_kind),
        cmocka_unit_test(video_rows_are_landmarks_under_noise),
        cmocka_unit_test(real_rows_come_from_the_sets),
        cmocka_unit_test(stored_neighbours_do_not_answer_a_set_matched_with_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/testing.h"

#include <stdlib.h>

#include "gpu/dispatch/variants.h"
#include "gpu/match/sample.h"
#include "gpu/match/variants.h"

static cvp_match_limits device(int32_t architecture, int32_t compiled_architecture) {
    return (cvp_match_limits){132, 227 << 10, architecture, compiled_architecture,
                              architecture == 90 && compiled_architecture == 90};
}

static cvp_match_problem nearest(cvp_match_unit unit, int64_t queries, int64_t train_rows, int64_t row_bytes) {
    static const cvp_metric metrics[] = {[CVP_UNIT_NONE] = CVP_L1_U8,
                                         [CVP_UNIT_BITS] = CVP_HAMMING,
                                         [CVP_UNIT_BYTES] = CVP_L2_U8,
                                         [CVP_UNIT_HALVES] = CVP_L2_F32};
    const int64_t length = unit == CVP_UNIT_HALVES ? row_bytes / 4 : row_bytes;
    return (cvp_match_problem){.queries = queries,
                               .train_rows = train_rows,
                               .row_bytes = row_bytes,
                               .nearest_two = true,
                               .keep = 2,
                               .unit = unit,
                               .metric = metrics[unit],
                               .length = length,
                               .ranks = true};
}

static cvp_match_problem keeping(int64_t keep, cvp_match_problem problem) {
    problem.keep = keep;
    problem.nearest_two = keep <= 2;
    return problem;
}

static bool takes(const char *name_part, cvp_match_problem problem, cvp_match_limits limits) {
    cvp_features features = {.routine = problem.counts ? "radius" : "knn", .is_masked = problem.is_masked};
    const char *const norms[] = {
        [CVP_UNIT_NONE] = "l1", [CVP_UNIT_BITS] = "hamming", [CVP_UNIT_BYTES] = "l2", [CVP_UNIT_HALVES] = "l2"};
    cvp_add_word(&features, "type", problem.unit == CVP_UNIT_HALVES ? "f32" : "u8");
    cvp_add_word(&features, "norm", norms[problem.unit]);
    cvp_add_number(&features, "len", problem.length);
    cvp_add_number(&features, "nq", problem.queries);
    cvp_add_number(&features, "nt", problem.train_rows);
    cvp_add_number(&features, "k", problem.keep);
    cvp_derive_features(&features);
    cvp_table *table = NULL;
    assert_ok(cvp_built_in_table(limits.architecture, &table));
    const char *variant = cvp_choose(&(cvp_dispatch){.built_in = table, .card = limits}, &features, NULL).variant;
    const bool is_taken = strstr(variant, name_part) != NULL;
    cvp_table_free(table);
    return is_taken;
}

static bool takes_tensor(cvp_match_problem problem, cvp_match_limits limits) {
    return takes("tensor", problem, limits);
}

TEST(only_machine_code_for_sm_90_takes_warpgroups) {
    const cvp_match_problem large = nearest(CVP_UNIT_HALVES, 16384, 16384, 2048);
    cvp_match_limits from_ptx = device(90, 90);
    from_ptx.has_warpgroups = false;
    assert_true(takes("tensor-warpgroups", large, device(90, 90)));
    assert_true(takes("tensor-256x64", large, from_ptx));
    assert_true(takes("tensor-256x64", large, device(100, 100)));
}

TEST(few_binary_queries_among_many_rows_take_thin) {
    const cvp_match_problem few = nearest(CVP_UNIT_BITS, 16, 1000000, 32);
    assert_true(takes("thin", few, device(90, 90)));
    assert_false(takes("thin", keeping(3, few), device(90, 90)));
    assert_false(takes("thin", nearest(CVP_UNIT_BITS, 16, 1000000, 65), device(90, 90)));
    assert_false(takes("thin", nearest(CVP_UNIT_BITS, 16384, 16384, 32), device(90, 90)));
    assert_false(takes("thin", few, device(120, 120)));
}

TEST(masked_integers_take_heaps_where_those_can_rank_them) {
    cvp_match_problem masked = nearest(CVP_UNIT_BYTES, 16384, 16384, 128);
    assert_true(takes("tensor-warpgroups", masked, device(90, 90)));
    masked.is_masked = true;
    assert_true(takes("tensor-256x64", masked, device(90, 90)));
    assert_true(takes("tensor-warpgroups", keeping(33, masked), device(90, 90)));
}

TEST(rows_that_tie_are_filtered_only_for_long_lists) {
    const cvp_match_problem single_bytes = nearest(CVP_UNIT_BITS, 200000, 100000, 1);
    assert_false(takes("tensor-warpgroups", keeping(8, single_bytes), device(90, 90)));
    assert_true(takes("tensor-warpgroups", keeping(500, single_bytes), device(90, 90)));
}

TEST(a_radius_among_rows_that_tie_is_not_filtered) {
    cvp_match_problem radius = keeping(1, nearest(CVP_UNIT_BITS, 3466, 50411, 1));
    radius.counts = true;
    assert_false(takes("tensor-warpgroups", radius, device(90, 90)));
    radius.row_bytes = radius.length = 32;
    assert_true(takes("tensor-warpgroups", radius, device(90, 90)));
}

TEST(many_queries_do_not_take_a_kernel_that_would_score_them_a_few_at_a_time) {
    for (int64_t rows = 1000000; rows <= 100000000; rows *= 10) {
        assert_true(takes("tiled", keeping(1024, nearest(CVP_UNIT_NONE, 1024, 4 * rows, 128)), device(90, 90)));
        assert_true(takes("tiled", keeping(1024, nearest(CVP_UNIT_HALVES, 1024, 4 * rows, 512)), device(75, 75)));
    }
}

TEST(large_problems_take_tensor_and_small_ones_do_not) {
    const cvp_match_limits limits = device(90, 90);
    assert_true(takes_tensor(nearest(CVP_UNIT_BITS, 8192, 8192, 32), limits));
    assert_true(takes_tensor(nearest(CVP_UNIT_BYTES, 2048, 2048, 128), limits));
    assert_true(takes_tensor(nearest(CVP_UNIT_HALVES, 2048, 2048, 512), limits));
    assert_false(takes_tensor(nearest(CVP_UNIT_HALVES, 512, 1024, 512), limits));
    assert_false(takes_tensor(nearest(CVP_UNIT_HALVES, 40000000, 512, 64), limits));
    assert_true(takes_tensor(nearest(CVP_UNIT_HALVES, 100000, 1000000, 512), limits));
    assert_false(takes_tensor(nearest(CVP_UNIT_HALVES, 1024, 1024, 512), limits));
    assert_false(takes_tensor(nearest(CVP_UNIT_BITS, 16, 1000000, 32), limits));
    assert_false(takes_tensor(nearest(CVP_UNIT_BYTES, 1000, 16, 128), limits));
}

TEST(a_million_queries_take_large_blocks) {
    const cvp_match_limits limits = device(90, 90);
    assert_true(takes("tiled-64x128", nearest(CVP_UNIT_HALVES, 1000000, 256, 12), limits));
    assert_true(takes("tiled-64x128", nearest(CVP_UNIT_HALVES, 1000000, 16, 64), limits));
    assert_true(takes("tensor-256x64", nearest(CVP_UNIT_BITS, 1000000, 128, 32), limits));
    assert_true(takes("tensor-256x64", nearest(CVP_UNIT_BYTES, 1000000, 512, 128), limits));
}

TEST(long_rows_and_long_lists_take_tensor) {
    const cvp_match_limits limits = device(90, 90);
    for (int64_t length = 512; length <= 8192; length += length == 512 ? 1 : 1097) {
        assert_true(takes_tensor(nearest(CVP_UNIT_BYTES, 16384, 16384, length), limits));
        assert_true(takes_tensor(nearest(CVP_UNIT_HALVES, 16384, 16384, 4 * length), limits));
    }
    for (int64_t keep = 32; keep <= 1024; keep += keep == 32 ? 1 : 99) {
        assert_true(takes_tensor(keeping(keep, nearest(CVP_UNIT_BITS, 16384, 16384, 32)), limits));
        assert_true(takes_tensor(keeping(keep, nearest(CVP_UNIT_HALVES, 1024, 1 << 20, 512)), limits));
    }
}

TEST(what_tensor_does_not_cover_goes_elsewhere) {
    const cvp_match_limits limits = device(90, 90);
    assert_false(takes_tensor(nearest(CVP_UNIT_NONE, 16384, 16384, 128), limits));
    const cvp_match_problem many = nearest(CVP_UNIT_BITS, 16384, 16384, 32);
    assert_true(takes_tensor(keeping(1024, many), limits));
    assert_false(takes_tensor(keeping(1025, many), limits));
    assert_contains(cvp_tensor_obstacle(keeping(1025, many), limits), "1024 neighbours");
}

/* A call looks for the warpgroups only if the matrix units cover its norm, so their absence then says nothing. */
TEST(a_refusal_blames_the_device_only_for_what_another_could_do) {
    const cvp_match_shape *warpgroups = cvp_shape_named("match", "tensor-warpgroups");
    const cvp_match_problem l1 = nearest(CVP_UNIT_NONE, 64, 64, 32), l2 = nearest(CVP_UNIT_BYTES, 64, 64, 32);
    assert_contains(cvp_shape_obstacle(warpgroups, l1, device(80, 80)), "only serves");
    assert_contains(cvp_shape_obstacle(warpgroups, l2, device(80, 80)), "sm_90");
}

/* The kernels select the k-th best class. With few classes to spare, or none, they may have to store every row. */
TEST(the_filter_has_a_class_and_a_hit_for_each_neighbour) {
    for (int64_t keep = 1; keep <= 1024; keep++) {
        for (int64_t rows = keep; rows < 100000000; rows += rows / 2 + 1) {
            const cvp_match_problem problem =
                keeping(keep, nearest(CVP_UNIT_HALVES, 100, rows, keep % 2 ? 4 * 8192 : 4 * (1 + rows % 8192)));
            const cvp_filter_sizes sizes = cvp_filter_sizes_of(problem);
            const bool has_few_classes = keep > CVP_SHORT_LIST && rows < 5 * keep;
            assert_in_range(sizes.capacity, sizes.stride > 0 && !has_few_classes ? keep : rows, 32768);
            if (keep <= CVP_SHORT_LIST || sizes.stride > 0)
                assert_true(sizes.stride > 0 && sizes.classes >= keep);
            if (keep > CVP_SHORT_LIST && sizes.stride > 0)
                assert_true(cvp_ceil_div(rows / sizes.stride, CVP_TILE_ROWS) * CVP_MANY_CLASSES >=
                            (has_few_classes ? keep : keep + keep / 4));
        }
    }
}

TEST(near_duplicates_have_room_until_it_takes_too_much_memory) {
    assert_true(cvp_filter_sizes_of(nearest(CVP_UNIT_HALVES, 16384, 65536, 512)).capacity >= 2 * 65536 / 200);
    assert_true(cvp_filter_sizes_of(nearest(CVP_UNIT_HALVES, 100000, 1000000, 512)).capacity * 100000 <= 1 << 25);
}

static int32_t sampled(cvp_sample_order order, int32_t row) {
    return cvp_sample_position(order, cvp_sampled_run(order, (uint32_t)row / CVP_SAMPLE_RUN), row);
}

/* The bound needs k different rows. */
TEST(no_train_row_is_sampled_twice) {
    for (int32_t rows = 0; rows < 200000; rows += 1 + rows / 40) {
        const int32_t stride = 1 + rows % 8;
        const cvp_sample_order order = cvp_sample_order_of(rows, stride);
        bool *seen = calloc((size_t)rows + 1, sizeof *seen);
        for (int32_t row = 0; row < rows / stride; row++) {
            const int32_t position = sampled(order, row);
            assert_in_range(position, 0, rows - 1);
            assert_false(seen[position]);
            seen[position] = true;
        }
        free(seen);
    }
}

/* A query has room for four times the hits that it would get if no two shared a class. */
TEST(rows_that_follow_each_other_or_recur_fall_in_many_classes) {
    enum { SLICES = 96, ALIKE = 1024, STRIDE = 2 };
    for (int32_t rows = 300000; rows < 1200000; rows += rows / 7) {
        const cvp_sample_order order = cvp_sample_order_of(rows, STRIDE);
        const int32_t period = rows / ALIKE / 64 * 64 / STRIDE;
        bool of_stretch[SLICES * CVP_MANY_CLASSES] = {0}, of_period[SLICES * CVP_MANY_CLASSES] = {0};
        int32_t stretch_classes = 0, period_classes = 0;
        for (int32_t row = 0; row < rows / STRIDE; row++) {
            const int32_t slot = sampled(order, row) / STRIDE;
            const int32_t class = row / (rows / STRIDE / SLICES + 1) * CVP_MANY_CLASSES + row % CVP_MANY_CLASSES;
            if (slot / ALIKE == 5 && !of_stretch[class])
                of_stretch[class] = ++stretch_classes;
            if (slot % period == 5 && slot / period < ALIKE && !of_period[class])
                of_period[class] = ++period_classes;
        }
        assert_in_range(stretch_classes, ALIKE / 2, ALIKE);
        assert_in_range(period_classes, ALIKE / 4, ALIKE);
    }
}

TEST(the_device_and_the_build_must_both_have_the_instruction) {
    static const struct {
        int32_t device, build;
        bool bits, others;
    } cases[] = {{75, 75, false, false}, {90, 75, false, false}, {80, 80, true, true},    {89, 86, true, true},
                 {90, 90, true, true},   {100, 90, false, true}, {100, 100, false, true}, {120, 120, false, true}};
    for (int32_t i = 0; i < CVP_COUNT(cases); i++) {
        const cvp_match_limits limits = device(cases[i].device, cases[i].build);
        assert_int_equal(takes_tensor(nearest(CVP_UNIT_BITS, 16384, 16384, 32), limits), cases[i].bits);
        assert_int_equal(takes_tensor(nearest(CVP_UNIT_BYTES, 16384, 16384, 128), limits), cases[i].others);
        assert_int_equal(takes_tensor(nearest(CVP_UNIT_HALVES, 16384, 16384, 512), limits), cases[i].others);
    }
}

TEST(slices_are_never_empty_and_their_lists_do_not_grow_with_the_train_rows) {
    const cvp_tensor_grid grid = {256, 528};
    for (int64_t queries = 1; queries < 1000000; queries *= 7) {
        for (int64_t rows = 1; rows < 100000000; rows *= 5) {
            const int64_t slices = cvp_tensor_slices(nearest(CVP_UNIT_BITS, queries, rows, 32), grid);
            assert_in_range(slices, 1, cvp_ceil_div(rows, CVP_TILE_ROWS));
            assert_true(slices == 1 || slices * queries <= 8 * grid.resident_blocks * grid.block_queries);
        }
    }
    assert_true(cvp_tensor_slices(nearest(CVP_UNIT_BITS, 256, 1000000, 32), grid) >= 132);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_machine_code_for_sm_90_takes_warpgroups),
        cmocka_unit_test(few_binary_queries_among_many_rows_take_thin),
        cmocka_unit_test(masked_integers_take_heaps_where_those_can_rank_them),
        cmocka_unit_test(rows_that_tie_are_filtered_only_for_long_lists),
        cmocka_unit_test(a_radius_among_rows_that_tie_is_not_filtered),
        cmocka_unit_test(many_queries_do_not_take_a_kernel_that_would_score_them_a_few_at_a_time),
        cmocka_unit_test(large_problems_take_tensor_and_small_ones_do_not),
        cmocka_unit_test(a_million_queries_take_large_blocks),
        cmocka_unit_test(long_rows_and_long_lists_take_tensor),
        cmocka_unit_test(what_tensor_does_not_cover_goes_elsewhere),
        cmocka_unit_test(a_refusal_blames_the_device_only_for_what_another_could_do),
        cmocka_unit_test(the_filter_has_a_class_and_a_hit_for_each_neighbour),
        cmocka_unit_test(near_duplicates_have_room_until_it_takes_too_much_memory),
        cmocka_unit_test(no_train_row_is_sampled_twice),
        cmocka_unit_test(rows_that_follow_each_other_or_recur_fall_in_many_classes),
        cmocka_unit_test(the_device_and_the_build_must_both_have_the_instruction),
        cmocka_unit_test(slices_are_never_empty_and_their_lists_do_not_grow_with_the_train_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

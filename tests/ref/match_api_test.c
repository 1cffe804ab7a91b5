#include "tests/testing.h"

#include <math.h>
#include <omp.h>

#include "core/base/types.h"
#include "cvparity/cvparity.h"
#include "harness/base/random.h"

static float query[2] = {0, 0}, train[3][2] = {{3, 4}, {0, 1}, {1, 0}}, distance[4];
static int32_t row[4], image[4], count;

static cvp_mat host(void *data, int64_t rows, int64_t cols, cvp_type type) {
    return cvp_mat_view(data, rows, cols, 1, type, CVP_HOST);
}

static cvp_knn_args valid_knn(void) {
    cvp_knn_args args = CVP_KNN_DEFAULTS;
    args.query = host(query, 1, 2, CVP_F32);
    args.train = host(train, 3, 2, CVP_F32);
    args.k = 4;
    args.index = host(row, 1, 4, CVP_S32);
    args.distance = host(distance, 1, 4, CVP_F32);
    return args;
}

TEST(knn_orders_ties_and_marks_unfilled_slots) {
    const cvp_knn_args args = valid_knn();
    assert_ok(cvp_ref_knn(&args));
    assert_memory_equal(row, ((int32_t[]){1, 2, 0, -1}), sizeof row);
    assert_memory_equal(distance, ((float[]){1, 1, 5, INFINITY}), sizeof distance);
}

TEST(a_collection_reports_images_and_honours_its_masks) {
    uint8_t allowed[2] = {0, 9};
    const cvp_mat trains[] = {host(train[2], 1, 2, CVP_F32), {0}, host(train, 2, 2, CVP_F32)};
    const cvp_mat masks[] = {{0}, {0}, host(allowed, 1, 2, CVP_U8)};
    cvp_knn_args args = valid_knn();
    args.collection = (cvp_collection){trains, masks, 3};
    assert_refused(cvp_ref_knn(&args), "collection: cannot be given together");
    args.train = (cvp_mat){0};
    assert_refused(cvp_ref_knn(&args), "image: is not given");
    args.image = host(image, 1, 4, CVP_S32);
    assert_ok(cvp_ref_knn(&args));
    assert_memory_equal(image, ((int32_t[]){0, 2, -1, -1}), sizeof image);
    assert_memory_equal(row, ((int32_t[]){0, 1, -1, -1}), sizeof row);
}

TEST(radius_excludes_its_limit_and_keeps_the_nearest) {
    cvp_radius_args args = CVP_RADIUS_DEFAULTS;
    args.query = valid_knn().query;
    args.train = valid_knn().train;
    args.index = host(row, 1, 1, CVP_S32);
    args.distance = host(distance, 1, 1, CVP_F32);
    args.count = host(&count, 1, 1, CVP_S32);
    args.limit = 5;
    assert_ok(cvp_ref_radius(&args));
    assert_true(count == 2 && row[0] == 1);
    args.limit = 5.001;
    assert_ok(cvp_ref_radius(&args));
    assert_true(count == 3 && row[0] == 1);
    args.limit = NAN;
    assert_refused(cvp_ref_radius(&args), "limit");
}

#define ASSERT_REFUSED_UNWRITTEN(change, part)                                                                         \
    do {                                                                                                               \
        cvp_knn_args args = valid_knn();                                                                               \
        change;                                                                                                        \
        row[0] = 77;                                                                                                   \
        assert_refused(cvp_ref_knn(&args), part);                                                                      \
        assert_int_equal(row[0], 77);                                                                                  \
    } while (0)

TEST(wrong_calls_are_refused_by_name_before_any_write) {
    ASSERT_REFUSED_UNWRITTEN(args.k = 0, "k: is 0");
    ASSERT_REFUSED_UNWRITTEN(args.k = 3, "index: is 1 x 4, and must be 1 x 3");
    ASSERT_REFUSED_UNWRITTEN(args.norm = CVP_NORM_UNSET, "norm");
    ASSERT_REFUSED_UNWRITTEN(args.norm = CVP_NORM_HAMMING, "hamming needs integer");
    ASSERT_REFUSED_UNWRITTEN(args.train = (cvp_mat){0}, "train: is not given");
    ASSERT_REFUSED_UNWRITTEN(args.train.type = CVP_S32, "train: is s32, and must be f32");
    ASSERT_REFUSED_UNWRITTEN(args.train.pitch = 4, "train: a pitch of 4");
    ASSERT_REFUSED_UNWRITTEN(args.train.pitch = 9, "multiples of 4");
    ASSERT_REFUSED_UNWRITTEN(args.train.rows = -1, "train: -1 x 2");
    ASSERT_REFUSED_UNWRITTEN(args.query.data = NULL, "query: its data is NULL");
    ASSERT_REFUSED_UNWRITTEN(args.query.memory = CVP_DEVICE, "query: its memory is device");
    ASSERT_REFUSED_UNWRITTEN(args.mask = host(image, 1, 2, CVP_U8), "mask: is 1 x 2, and must be 1 x 3");
    ASSERT_REFUSED_UNWRITTEN(args.distance.data = train[1], "distance: overlaps train");
    ASSERT_REFUSED_UNWRITTEN(args.distance.data = row, "distance: overlaps index");
    assert_refused(cvp_ref_knn(NULL), "args");
}

TEST(every_f16_is_as_far_from_another_as_its_f32_is) {
    enum { HALVES = 1 << 16 };
    static uint16_t halves[HALVES];
    static double values[HALVES];
    static float found[HALVES];
    for (int32_t i = 0; i < HALVES; i++)
        halves[i] = (uint16_t)i;
    cvp_traits_of(CVP_F16)->load(halves, HALVES, values);
    assert_true(values[1] == 0x1p-24 && values[0x3c00] == 1 && values[0xfbff] == -65504 && isinf(values[0x7c00]));
    const int32_t least_subnormal = 1;
    cvp_distances_args args = CVP_DISTANCES_DEFAULTS;
    args.query = host(&halves[least_subnormal], 1, 1, CVP_F16);
    args.train = host(halves, HALVES, 1, CVP_F16);
    args.distance = host(found, 1, HALVES, CVP_F32);
    assert_ok(cvp_ref_distances(&args));
    for (int32_t i = 0; i < HALVES; i++)
        assert_true(isnan(values[i]) ? isnan(found[i]) : found[i] == (float)fabs(values[i] - 0x1p-24));
    args.norm = CVP_NORM_L1;
    assert_refused(cvp_ref_distances(&args), "f16 descriptors need l2, not l1");
    args.norm = CVP_NORM_HAMMING;
    assert_refused(cvp_ref_distances(&args), "f16 descriptors need l2, not hamming");
}

TEST(the_result_does_not_depend_on_the_thread_count) {
    static uint8_t rows[3000][4];
    static int32_t found[2][5][40];
    static float distances[5][40];
    for (int i = 0; i < 3000 * 4; i++)
        rows[i / 4][i % 4] = random_below(3, i, 4);
    cvp_knn_args args = CVP_KNN_DEFAULTS;
    args.query = host(rows, 5, 4, CVP_U8);
    args.train = host(rows, 3000, 4, CVP_U8);
    args.k = 40;
    args.distance = host(distances, 5, 40, CVP_F32);
    for (int run = 0; run < 2; run++) {
        omp_set_num_threads(run ? 7 : 1);
        args.index = host(found[run], 5, 40, CVP_S32);
        assert_ok(cvp_ref_knn(&args));
    }
    assert_memory_equal(found[0], found[1], sizeof found[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(knn_orders_ties_and_marks_unfilled_slots),
                                       cmocka_unit_test(a_collection_reports_images_and_honours_its_masks),
                                       cmocka_unit_test(radius_excludes_its_limit_and_keeps_the_nearest),
                                       cmocka_unit_test(wrong_calls_are_refused_by_name_before_any_write),
                                       cmocka_unit_test(every_f16_is_as_far_from_another_as_its_f32_is),
                                       cmocka_unit_test(the_result_does_not_depend_on_the_thread_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
